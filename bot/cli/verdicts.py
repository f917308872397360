"""A score, for a person at a terminal."""

import re

from rich.table import Table
from rich.text import Text

from bot.batch import Pair
from bot.cli.console import out
from model import Kind, Level, Risk, Score

LEVEL_STYLES = {Level.WEAK: "yellow", Level.MODERATE: "cyan", Level.STRONG: "bold green"}
_HIGHLIGHTS = {Kind.INFORMATIONAL: "underline blue", Kind.EMOTIONAL: "underline magenta"}
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def harmless(text: str) -> Text:
    """Members' text cannot drive the terminal. Offsets stay as they were."""
    return Text(_CONTROL.sub(" ", text))


def show(pair: Pair, score: Score, *, numbered: bool) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    if numbered:
        table.add_row("Row", harmless(pair.id))
    if pair.post.strip():
        risk = (score.post.risk, "" if score.post.risk is Risk.NONE else "bold red")
        table.add_row("Post", harmless(pair.post))
        table.add_row("", Text.assemble(("need: ", "dim"), score.post.need, ("  risk: ", "dim"), risk))
    if pair.reply is not None:
        _add_reply(table, pair.reply, score)
    out.print(table)
    if numbered:
        out.print()


def _add_reply(table: Table, reply: str, score: Score) -> None:
    highlighted = harmless(reply)
    for kind, style in _HIGHLIGHTS.items():
        for quote in score.evidence_for(kind):
            highlighted.stylize(style, quote.start, quote.end)
    table.add_row("Reply", highlighted)
    for kind in Kind:
        grade = score.grade(kind)
        verdict = Text.assemble((grade.level, LEVEL_STYLES[grade.level]), (f" ({grade.confidence:.0%})", "dim"))
        table.add_row(kind.capitalize(), verdict)
    for number, quote in enumerate(score.evidence):
        cues = ", ".join(cue.label for cue in quote.cues)
        line = Text.assemble("“", highlighted[quote.start : quote.end], "” ", (cues, "dim"))
        table.add_row("" if number else "Evidence", line)
    if score.extractor != "local":
        table.add_row("Extractor", score.extractor)
