"""Lays a report out for a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from model.evaluation.report import Comparison, CueSource, Figure, Levels, Report
from model.labels import Kind

_HEADINGS = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1", "two_off": "Two off"}
_METHOD = "Precision, recall and F1 of levels are macro averages. In brackets: 95% bootstrap intervals over threads."


def lay_out(report: Report) -> Iterator[RenderableType]:
    for labelled in (False, True):
        for kind in Kind:
            results = [r for r in report.levels if r.kind is kind and (r.cues is CueSource.LABELLED) == labelled]
            if results:
                yield _levels(results, ", reading the labelled cues" if labelled else "")
    if report.detection:
        rows = [[name.replace("_", " ").replace("f1", "F1"), _cell(value)] for name, value in report.detection.items()]
        yield _table("Cues and risk", ["Measure", "Value"], rows)
    if report.evidence:
        rows = [[d.kind, str(d.replies), _cell(d.without_quoted), _cell(d.without_others)] for d in report.evidence]
        headings = ["Kind", "Replies", "The quoted ones", "As many others"]
        yield _table("How often deleting sentences lowers a level", headings, rows)
    if report.comparisons:
        headings = ["Kind", "First", "Second", "Difference", "t", "p"]
        yield _table("Paired t tests of F1 over folds", headings, [_test(test) for test in report.comparisons])
    yield from map(Text, [_METHOD, *report.notes])


def _levels(results: Sequence[Levels], qualifier: str) -> Table:
    title = f"{results[0].kind.capitalize()} support, {max(result.pairs for result in results):,} pairs{qualifier}"
    rows = [[result.system, *(_cell(result.figures[name], "\n") for name in _HEADINGS)] for result in results]
    return _table(title, ["System", *_HEADINGS.values()], rows)


def _test(test: Comparison) -> list[str]:
    statistics = ["-", "-"] if test.t is None else [f"{test.t:.2f}", f"{test.p:.3f}"]
    return [test.kind, test.first, test.second, f"{test.difference:+.3f}", *statistics]


def _cell(figure: Figure, gap: str = " ") -> str:
    return f"{figure.value:.3f}" + ("{}({:.2f}-{:.2f})".format(gap, *figure.interval) if figure.interval else "")


def _table(title: str, headings: list[str], rows: list[list[str]]) -> Table:
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for row in rows:
        table.add_row(*row)
    return table
