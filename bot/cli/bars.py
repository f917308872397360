"""Bar charts in a terminal. Each series has its own pattern, so they can be read without colour."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from bot.cli.console import harmless
from bot.report.charts import TOO_FEW, Bar, Bars, percent

_LENGTH = 30
_PATTERNS = "█▓▒░"


def drawn(chart: Bars) -> Group:
    patterns = _PATTERNS if len(chart.series) == len(_PATTERNS) else _PATTERNS.replace("▓", "")
    marks = [Text(pattern, paint.fill) for pattern, paint in zip(patterns, chart.series.values(), strict=False)]
    table = Table.grid(padding=(0, 2))
    table.add_column(max_width=20, no_wrap=True)
    table.add_column(no_wrap=True)
    for bar in chart.bars:
        if bar.counts:
            shares = " ".join(f"{percent(count, bar.total):>4}" for count in bar.counts)
            table.add_row(harmless(bar.label), _bar(chart, bar, marks), shares, Text(f"of {chart.note(bar)}", "dim"))
        else:
            table.add_row(harmless(bar.label), Text(TOO_FEW, "dim"))
    legend = Text("  ").join(Text.assemble(mark, " ", name) for mark, name in zip(marks, chart.series, strict=True))
    return Group(Text.assemble((chart.title, "bold"), "  ", (chart.subtitle, "dim")), legend, table)


def _bar(chart: Bars, bar: Bar, marks: list[Text]) -> Text:
    text = Text()
    for mark, segment in zip(marks, chart.segments(bar), strict=True):
        text.append(mark.plain * (round((segment.start + segment.width) * _LENGTH) - len(text)), mark.style)
    return text
