"""A score, for a person at a terminal."""

from rich.table import Table
from rich.text import Text

from bot.batch import Pair
from bot.cards.meter import dots
from bot.cli.console import harmless, out
from model import Grade, Kind, Level, Risk, Score

LEVEL_STYLES = {Level.WEAK: "yellow", Level.MODERATE: "cyan", Level.STRONG: "bold green"}
_KIND_COLOURS = {Kind.INFORMATIONAL: "bright_blue", Kind.EMOTIONAL: "magenta"}
_WIDEST = 110


def show(pair: Pair, score: Score, *, numbered: bool) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True, min_width=len(Kind.INFORMATIONAL))
    table.add_column(overflow="fold")
    if numbered:
        table.add_row("Id", harmless(pair.id))
    if pair.post.strip() or pair.reply is None:
        table.add_row("Post", harmless(pair.post))
        table.add_row("Need", score.post.need)
        table.add_row("Risk", Text(score.post.risk, "" if score.post.risk is Risk.NONE else "bold red"))
    if pair.reply is not None:
        _add_reply(table, pair.reply, score)
    out.print(table, width=min(out.width, _WIDEST))
    if numbered:
        out.print()


def _add_reply(table: Table, reply: str, score: Score) -> None:
    highlighted = harmless(reply)
    for kind, colour in _KIND_COLOURS.items():
        for quote in score.evidence_for(kind):
            highlighted.stylize(f"underline {colour}", quote.start, quote.end)
    table.add_row("Reply", highlighted)
    for kind, colour in _KIND_COLOURS.items():
        table.add_row(Text(kind.capitalize(), colour), _verdict(score.grade(kind)))
    for number, quote in enumerate(score.evidence):
        words = Text.assemble("“", highlighted[quote.start : quote.end], "”")
        table.add_row("" if number else "Evidence", words)
        table.add_row("", Text(f"  ↳ {', '.join(cue.label for cue in quote.cues)}", "dim"))
    if score.extractor != "local":
        table.add_row("Extractor", score.extractor)


def _verdict(grade: Grade) -> Text:
    chances = " · ".join(f"{level} {chance:.0%}" for level, chance in zip(Level, grade.probabilities, strict=True))
    return Text.assemble((f"{dots(grade.level)} {grade.level:8}", LEVEL_STYLES[grade.level]), (f"  {chances}", "dim"))
