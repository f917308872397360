"""Paints sheets of charts as phone-shaped PNGs. It runs as a process of its own, started by `painting.py`."""

import pickle
import sys

from bot.report.canvas import INK, WIDTH, Canvas, fitted, width_of
from bot.report.charts import SHADES, TOO_FEW, Bars, Chart, Grid, Paint

_MARGIN, _ROW, _BAR, _CELL = 16, 27, 21, 31
_RIGHT = WIDTH - _MARGIN
_TYPE, _SMALL_TYPE, _TITLE_TYPE = 12.5, 11.5, 17
_LONGEST_LABEL = 150
_MUTED, _TRACK = "#565e69", "#f1f3f5"


def paint(caption: str, charts: tuple[Chart, ...]) -> bytes:
    canvas = Canvas(top=_MARGIN)
    for chart in charts:
        _paint_line(canvas, chart.title, _TITLE_TYPE, INK, bold=True)
        _paint_line(canvas, chart.subtitle)
        canvas.top += 4
        if isinstance(chart, Bars):
            _paint_bars(canvas, chart)
        else:
            _paint_grid(canvas, chart)
        canvas.top += 18
    _paint_line(canvas, fitted(caption, _SMALL_TYPE, _RIGHT - _MARGIN))
    canvas.top += 8
    return canvas.png()


def _paint_line(canvas: Canvas, words: str, size: float = _SMALL_TYPE, ink: str = _MUTED, bold: bool = False) -> None:
    canvas.text(_MARGIN, canvas.top + size * 0.6, words, size, ink, bold=bold)
    canvas.top += size * 1.5


def _paint_bars(canvas: Canvas, chart: Bars) -> None:
    if chart.is_stacked:
        _paint_legend(canvas, chart)
    labels = [fitted(bar.label, _TYPE, _LONGEST_LABEL * (0.8 if chart.is_stacked else 1)) for bar in chart.bars]
    left = _MARGIN + max(width_of(label, _TYPE) for label in labels) + 8
    length = _RIGHT - max(width_of(chart.note(bar), _TYPE) for bar in chart.bars) - 6 - left
    row, height = (_ROW, _BAR) if chart.is_stacked else (20, 14)
    for label, bar in zip(labels, chart.bars, strict=True):
        y = canvas.top + row / 2
        canvas.top += row
        canvas.text(_MARGIN, y, label, _TYPE)
        canvas.box(left, y, length, height, _TRACK)
        if not bar.counts:
            canvas.text(left + 6, y, TOO_FEW, _SMALL_TYPE, _MUTED)
            continue
        canvas.text(_RIGHT, y, chart.note(bar), _TYPE, _MUTED, align=1)
        for segment in chart.segments(bar):
            x, width = left + segment.start * length, segment.width * length
            canvas.box(x, y, width, height, segment.paint.fill)
            if segment.label and width_of(segment.label, _SMALL_TYPE) + 4 < width:
                canvas.text(x + width / 2, y, segment.label, _SMALL_TYPE, segment.paint.ink, align=0.5)


def _paint_legend(canvas: Canvas, chart: Bars) -> None:
    x: float = _MARGIN
    for name, colours in chart.series.items():
        canvas.box(x, canvas.top + 8, 13, 13, colours.fill)
        canvas.text(x + 17, canvas.top + 8, name, _SMALL_TYPE)
        x += 17 + width_of(name, _SMALL_TYPE) + 14
    canvas.top += 21


def _paint_grid(canvas: Canvas, chart: Grid) -> None:
    left, gap = _MARGIN + 34, 5
    width = (_RIGHT - left - gap) / len(chart.columns)
    lefts = [left + index * width + gap * (index == len(chart.columns) - 1) for index in range(len(chart.columns))]
    for x, (name, hours) in zip(lefts, chart.columns.items(), strict=True):
        canvas.text(x + width / 2, canvas.top + 8, name, _SMALL_TYPE, align=0.5)
        canvas.text(x + width / 2, canvas.top + 23, hours, _SMALL_TYPE, _MUTED, align=0.5)
    canvas.top += 33
    for number, (day, cells) in enumerate(chart.rows.items(), 1):
        canvas.top += _CELL + gap * (number == len(chart.rows))
        y = canvas.top - _CELL / 2
        canvas.text(_MARGIN, y, day, _TYPE)
        for x, cell in zip(lefts, cells, strict=True):
            words, colours = (str(cell), SHADES[cell.shade]) if cell else ("–", Paint(_TRACK, _MUTED))
            size = _TYPE * min(1, (width - 6) / width_of(words, _TYPE))
            canvas.box(x + 0.5, y, width - 1, _CELL - 1, colours.fill)
            canvas.text(x + width / 2, y, words, size, colours.ink, align=0.5)
    canvas.top += 7
    _paint_line(canvas, chart.key)


if __name__ == "__main__":
    given_caption, given_sheets = pickle.load(sys.stdin.buffer)
    pickle.dump({name: paint(given_caption, charts) for name, charts in given_sheets.items()}, sys.stdout.buffer)
