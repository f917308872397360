"""`heard audit` and `heard demo`."""

from pathlib import Path
from typing import Annotated

import typer

_DEMO = Path(__file__).parents[1] / "demo"
_PAGE = Path("heard-report.html")
Out = Annotated[Path, typer.Option(help="Where to write the page of reports and alerts.")]
TimeZone = Annotated[str, typer.Option(help="For weeks and times of day, such as Europe/London.")]
LeaveOut = Annotated[
    list[str] | None,
    typer.Option(metavar="ID_OR_NAME", help="Treat a member as having opted out. Repeat it for each one."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON a case, and write no page.")]


def audit(
    path: Annotated[Path, typer.Argument(help="A DiscordChatExporter JSON file, or a folder of them.")],
    out: Out = _PAGE,
    time_zone: TimeZone = "UTC",
    leave_out: LeaveOut = None,
    as_json: AsJson = False,
) -> None:
    """Replay an export of your server, to see what Heard would have told its moderators."""
    import asyncio

    from bot.cli.auditing import run_audit

    asyncio.run(run_audit(path, None if as_json else out, time_zone, leave_out or [], is_invented=path == _DEMO))


def demo(out: Out = _PAGE, time_zone: TimeZone = "UTC", leave_out: LeaveOut = None, as_json: AsJson = False) -> None:
    """Replay a week of an invented server, and show its alerts and report. Needs no token."""
    audit(_DEMO, out, time_zone, leave_out, as_json)
