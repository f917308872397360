"""What an evaluation found, as plain data."""

from dataclasses import dataclass, field
from enum import StrEnum

from model.labels import Kind


class CueSource(StrEnum):
    """Where the cues that a classifier read at test time came from."""

    NONE = "none"
    PREDICTED = "predicted"
    LABELLED = "labelled"


@dataclass(frozen=True)
class Figure:
    """A value and its 95% interval, which a single thread cannot give."""

    value: float
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Levels:
    """How one system graded one kind of support. `confusion` has a row for each labelled level."""

    system: str
    cues: CueSource
    kind: Kind
    pairs: int
    figures: dict[str, Figure]
    confusion: list[list[int]]


@dataclass(frozen=True)
class Deletion:
    """How often a level above weak falls without its quoted sentences, and without as many others."""

    kind: Kind
    replies: int
    without_quoted: Figure
    without_others: Figure


@dataclass(frozen=True)
class Comparison:
    """A paired t test of macro F1 over folds. There is no `t` or `p` when the difference never varies."""

    kind: Kind
    first: str
    second: str
    difference: float
    t: float | None
    p: float | None


@dataclass
class Report:
    levels: list[Levels]
    detection: dict[str, Figure] = field(default_factory=dict)
    evidence: list[Deletion] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
