"""Charts as plain data, for an image, a page, a terminal or a spreadsheet. The painter needs this to import quickly."""

from dataclasses import dataclass

TOO_FEW = "too few to show"
_SHADES_FROM = (0.1, 0.25, 0.4, 0.6)
_LABELLED_FROM = 0.13
_DESCRIBED_IN_FULL = 3


def percent(part: int, whole: int) -> str:
    """Rounding never turns "nearly all" into all, or "a few" into none."""
    rounded = (200 * part + whole) // (2 * whole)
    return f"{min(max(rounded, 1), 99) if 0 < part < whole else rounded}%"


@dataclass(frozen=True, slots=True)
class Paint:
    fill: str
    ink: str
    """For text on top of it."""


# These differ in lightness as well as hue, and so stay apart under every kind of colour blindness.
BLUE, SKY, GREY = Paint("#0b6bb0", "#ffffff"), Paint("#8ecbf0", "#14181d"), Paint("#dcdfe4", "#14181d")
AMBER, RUST = Paint("#f2b13c", "#14181d"), Paint("#a33b0b", "#ffffff")
SHADES = (Paint("#fdf5e6", "#14181d"), Paint("#fbdfa8", "#14181d"), AMBER, Paint("#e07f24", "#14181d"), RUST)


@dataclass(frozen=True, slots=True)
class Segment:
    """Its place is given in fractions of the whole bar."""

    start: float
    width: float
    paint: Paint
    label: str


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    total: int
    counts: tuple[int, ...]
    """One for each series, or none if the group is too small to break down."""


@dataclass(frozen=True, slots=True)
class Bars:
    """Each bar shows shares of its own total."""

    title: str
    subtitle: str
    series: dict[str, Paint]
    bars: tuple[Bar, ...]

    @property
    def is_stacked(self) -> bool:
        return len(self.series) > 1

    def segments(self, bar: Bar) -> list[Segment]:
        """One for each series, however thin."""
        segments, start = [], 0.0
        for count, paint in zip(bar.counts, self.series.values(), strict=False):
            width = count / bar.total
            label = percent(count, bar.total) if self.is_stacked and width >= _LABELLED_FROM else ""
            segments.append(Segment(start, width, paint, label))
            start += width
        return segments

    def note(self, bar: Bar) -> str:
        """What stands at the end of a bar."""
        return f"{bar.total:,}" if self.is_stacked else percent(bar.counts[0], bar.total)

    def describe(self, bar: Bar, most_series: int | None = None) -> str:
        shares = zip(bar.counts[:most_series], self.series, strict=False)
        return ", ".join(f"{percent(count, bar.total)} {name.lower()}" for count, name in shares) or TOO_FEW

    @property
    def description(self) -> str:
        """A long chart gives only its first series, so as to fit in an image's alt text."""
        most = None if len(self.bars) <= _DESCRIBED_IN_FULL else 1
        said = (f"{bar.label} {self.describe(bar, most) if self.is_stacked else self.note(bar)}" for bar in self.bars)
        return f"{self.title} ({self.subtitle}): {'; '.join(said)}."


@dataclass(frozen=True, slots=True)
class Cell:
    unhelped: int
    posts: int

    @property
    def shade(self) -> int:
        """An index into `SHADES`."""
        return sum(self.unhelped / self.posts >= share for share in _SHADES_FROM)

    def __str__(self) -> str:
        return f"{self.unhelped}/{self.posts}"


@dataclass(frozen=True, slots=True)
class Grid:
    """Its last row and column are the sums. A cell is None if its group is too small."""

    title: str
    subtitle: str
    columns: dict[str, str]
    """Each one's name, and its hours."""
    rows: dict[str, tuple[Cell | None, ...]]
    key: str

    @property
    def description(self) -> str:
        parts = zip(self.columns, list(self.rows.values())[-1][:-1], strict=False)
        days = ((day, cells[-1]) for day, cells in self.rows.items())
        said = (f"{name} {cell.unhelped} of {cell.posts}" for name, cell in (*parts, *days) if cell)
        return f"{self.title} ({self.subtitle}): {'; '.join(said)}."


Chart = Bars | Grid
Sheets = dict[str, tuple[Chart, ...]]
"""Charts that belong together, by the name of their group."""
