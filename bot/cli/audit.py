"""`heard audit` and `heard demo`."""

from pathlib import Path
from typing import Annotated

import typer

_DEMO = Path(__file__).parents[1] / "demo"
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON a case, and write no page.")]


def audit(
    path: Annotated[Path, typer.Argument(help="A DiscordChatExporter JSON file, or a folder of them.")],
    as_json: AsJson = False,
) -> None:
    """Replay an export of your server, to see what Heard would have told its moderators."""
    import asyncio

    from bot.cli.auditing import run_audit

    asyncio.run(run_audit(path, as_json=as_json))


def demo(as_json: AsJson = False) -> None:
    """Replay a week of an invented server, and show its alerts and report. Needs no token."""
    audit(_DEMO, as_json)
