"""A report's figures as CSV, one to a row."""

import csv
from collections.abc import Iterator
from io import StringIO

from bot.report import weeks
from bot.report.charts import Bars, Chart
from bot.report.figures import Figures
from bot.report.report import Report
from bot.report.tally import JUDGED, SMALLEST_GROUP, Fate, percentile
from storage.rows import AlertKind

_HEADER = ("first_day", "last_day", "table", "group", "measure", "value", "out_of")
_Row = tuple[str, str, str, int | None, int | None]


def as_csv(report: Report) -> bytes:
    """A value is empty where its group is too small. Channels begin with "#", so no cell can start a formula."""
    text = StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_HEADER)
    charted = (row for charts in report.sheets.values() for chart in charts for row in _chart_rows(chart))
    for table, group, *rest in (*_summary(report.figures), *charted):
        writer.writerow((*weeks.days(report.figures.week), table, _inert(group), *rest))
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert(label: str) -> str:
    """Where lists are separated by semicolons, a spreadsheet would start a new cell inside a channel's name."""
    return " ".join(label.replace(";", " ").replace(",", " ").split())


def _summary(figures: Figures) -> Iterator[_Row]:
    tally, raised = figures.tally, figures.tally.alerts.total()
    posts = tally.fates.total()
    yield "Summary", "Posts", "all", posts, None
    for fate in Fate:
        if tally.judged >= SMALLEST_GROUP:
            yield "Summary", "Posts", fate, tally.fates[fate], tally.judged if fate in JUDGED else posts
    yield "Summary", "Posts", "still_waiting", figures.still_waiting, None
    yield "Summary", "Minutes until support", "median", percentile(tally.waits, 50), None
    yield "Summary", "Minutes until support", "90th_percentile", percentile(tally.waits, 90), None
    yield "Summary", "Replies", "scored", tally.scored_replies if tally.judged >= SMALLEST_GROUP else None, None
    yield "Summary", "Replies", "unscored", tally.unscored_replies if tally.judged >= SMALLEST_GROUP else None, None
    yield "Summary", "Alerts", "raised", raised, None
    if raised >= SMALLEST_GROUP:
        yield from (("Summary", "Alerts", kind, tally.alerts[kind], raised) for kind in AlertKind)
        yield "Summary", "Alerts", "claimed", tally.claims.total(), raised
        yield "Summary", "Alerts", "not_needed", tally.not_needed, raised
    yield "Summary", "Minutes until claimed", "median", percentile(tally.claims, 50), None
    yield "Summary", "Minutes offline", "total", figures.minutes_offline, None


def _chart_rows(chart: Chart) -> Iterator[_Row]:
    if isinstance(chart, Bars):
        for bar in chart.bars:
            for index, name in enumerate(chart.series):
                yield chart.title, bar.label, name, bar.counts[index] if bar.counts else None, bar.total
        return
    for day, cells in chart.rows.items():
        for part, cell in zip(chart.columns, cells, strict=True):
            unhelped, posts = (cell.unhelped, cell.posts) if cell else (None, None)
            yield chart.title, f"{day} {part.lower()}", "Unhelped", unhelped, posts
