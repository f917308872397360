"""An audit, for a person at a terminal: a few of its alerts, then a report."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from bot.cards.card import counted
from bot.cli.bars import drawn
from bot.cli.console import harmless, out
from bot.excerpts import Excerpt, without_spoilers
from bot.report.charts import Bars
from bot.report.report import Report
from bot.report.review import LIMITS, Fired, Review
from storage.rows import AlertKind

_WIDEST = 100
_REPLIES_SHOWN = 3
_SHEETS_SHOWN = ("helped", "gaps")
_EDGES = {AlertKind.URGENT: "red", AlertKind.POSSIBLE: "yellow"}


def show(review: Review, page: Path) -> None:
    _print(Text.assemble(harmless(review.server), ": ", review.scope, style="bold"))
    if review.invented:
        _print(review.invented)
    _heading(f"{counted(review.alert_counts.total(), 'alert')} would have fired")
    examples = _examples(review)
    if examples:
        _print(" · ".join(f"{headline}: {count:,}" for headline, count in review.alert_counts.items()))
        _print(Text("The clearest of each kind, as moderators would have been told of it:", "dim"))
    for fired in examples:
        _print(_alert(fired))
    if week := review.main_week:
        _show_report(week.report)
    else:
        _print("Heard saw no posts that asked for support.")
    _print("")
    _print(Text(LIMITS, "dim"))
    _print(f"Every alert, and {'each week’s' if len(review.weeks) > 1 else 'the'} full report, is in:")
    out.print(harmless(str(page.absolute())), style="bold", soft_wrap=True)


def _print(shown: RenderableType) -> None:
    out.print(shown, width=min(out.width, _WIDEST))


def _heading(title: str) -> None:
    _print("")
    _print(Rule(Text(title, "bold"), align="left", style="dim"))


def _examples(review: Review) -> list[Fired]:
    by_headline: dict[str, list[Fired]] = {}
    for week in review.weeks:
        for headline, alerts in week.alerts.items():
            by_headline.setdefault(headline, []).extend(alerts)
    return [max(alerts, key=_telling) for alerts in by_headline.values()]


def _telling(fired: Fired) -> tuple[bool, float, int, int]:
    """The best example can be read in full, is the plainest case of its risk, and shows replies with their evidence."""
    view = fired.view
    is_readable = bool(view.words) and not any(piece.hidden for piece in view.words)
    with_cues = sum(any(quote.cues for quote in response.quotes) for response in view.responses)
    return is_readable, fired.certainty, min(with_cues, 2), min(len(without_spoilers(view.words)), 160)


def _alert(fired: Fired) -> Panel:
    view = fired.view
    lines = [
        harmless(fired.origin),
        _quoted(view.words, "bold") if view.words else Text(view.why_no_words, "italic"),
        Text(fired.context, "dim"),
    ]
    replies = Table.grid(padding=(0, 2))
    replies.add_column(no_wrap=True)
    replies.add_column(overflow="fold")
    if view.in_reply_to:
        replies.add_row("In reply to", _quoted(view.in_reply_to))
    for number, response in enumerate(view.responses[:_REPLIES_SHOWN], 1):
        replies.add_row(f"Reply {number}", Text(response.verdict, "cyan"))
        for quote in response.quotes:
            replies.add_row("", Text.assemble(_quoted(quote.words), " ", (quote.cue_names, "dim")))
    if (more := len(view.responses) - _REPLIES_SHOWN) > 0:
        replies.add_row("", Text(f"and {counted(more, 'more reply', 'more replies')}", "dim"))
    edge = _EDGES.get(view.alert.kind, "blue")
    return Panel(Group(*lines, replies), title=Text(view.headline, "bold"), title_align="left", border_style=edge)


def _quoted(words: Excerpt, style: str = "") -> Text:
    return Text.assemble("“", harmless(without_spoilers(words)), "”", style=style)


def _show_report(report: Report) -> None:
    _heading(f"Support report, {report.dates}")
    _print(Text.assemble((f"{report.headline}. ", "bold"), report.context))
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    facts.add_row()
    for heading, lines in {"Takeaways": report.takeaways, **report.facts}.items():
        if lines:
            facts.add_row(heading, "\n".join(lines))
    _print(facts)
    for name in _SHEETS_SHOWN:
        for chart in report.sheets.get(name, ()):
            if isinstance(chart, Bars):
                _print("")
                _print(drawn(chart))
