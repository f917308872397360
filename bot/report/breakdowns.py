"""Which charts a report has. No group under five is broken down in any of them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from bot.report import weeks
from bot.report.charts import AMBER, BLUE, GREY, RUST, SKY, Bar, Bars, Cell, Chart, Grid, Paint, Sheets
from bot.report.figures import Figures
from bot.report.tally import HOURS_IN_PART, PARTS_OF_DAY, SMALLEST_GROUP, Fate, Tally
from model import Kind, Level, Need
from model.labels import EVIDENCE_CUES

_Series = Mapping[Any, tuple[str, Paint]]
_Groups = list[tuple[str, Tally]]
_Time = tuple[int | None, int | None]

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MOST_CHANNELS = 7
_FATES: _Series = {
    Fate.SUPPORTED: ("Supported", BLUE),
    Fate.WEAK_REPLIES: ("Only weak replies", AMBER),
    Fate.NO_REPLY: ("No reply", RUST),
}
_LEVELS: _Series = {Level.STRONG: ("Strong", BLUE), Level.MODERATE: ("Moderate", SKY), Level.WEAK: ("Weak", GREY)}
_GOT: _Series = {
    Need.BOTH: ("Got both", BLUE),
    Need.INFORMATIONAL: ("Advice", SKY),
    Need.EMOTIONAL: ("Warmth", AMBER),
    Need.NONE: ("Neither", GREY),
}
_ASKED = {Need.INFORMATIONAL: "For advice", Need.EMOTIONAL: "For warmth", Need.BOTH: "For both"}


def sheets(figures: Figures, channel_names: Mapping[int, str]) -> Sheets:
    """A chart with nothing to show is left out, and so is a sheet with no charts."""
    by_week = [(weeks.day_and_month(weeks.days(week)[0]), tally) for week, tally in figures.history]
    by_week = by_week if len(by_week) > 1 else []
    by_channel = _by_channel(figures, channel_names)
    planned: dict[str, list[Chart | None]] = {
        "helped": [
            _fates("Were people helped?", "Posts by channel", by_channel),
            _fates("Is it getting better?", "Posts by the week's first day", by_week),
        ],
        "gaps": [_rota(figures.recent), _asked_and_got(figures.tally)],
        "replies": [*(_levels(kind, "support", "channel", by_channel) for kind in Kind), _cues(figures.tally)],
        "trend": [_levels(kind, "trend", "the week's first day", by_week) for kind in Kind],
    }
    return {name: drawn for name, charts in planned.items() if (drawn := tuple(filter(None, charts)))}


def at_times(tally: Tally, day: int | None, part: int | None) -> Cell:
    """None stands for every day, or every part of the day."""
    parts = len(PARTS_OF_DAY)
    times = [at for at in tally.posts_at if day in (None, at // parts) and part in (None, at % parts)]
    return Cell(sum(tally.unhelped_at[at] for at in times), sum(tally.posts_at[at] for at in times))


def period(recent: list[Tally]) -> str:
    return f"over {len(recent)} weeks" if len(recent) > 1 else "this week"


def hours(part: int) -> str:
    return f"{part * HOURS_IN_PART:02}–{(part + 1) * HOURS_IN_PART:02}"


def _by_channel(figures: Figures, names: Mapping[int, str]) -> _Groups:
    """In the order of their names, since it is not a ranking. The smallest are pooled."""
    channels = figures.channels
    busiest = sorted(channels, key=lambda one: (-channels[one].judged, one))[:_MOST_CHANNELS]
    shown = [one for one in busiest if channels[one].judged >= SMALLEST_GROUP]
    # A small remainder could be worked out from the total, so the smallest channel shown is pooled with it.
    if 0 < figures.tally.judged - sum(channels[one].judged for one in shown) < SMALLEST_GROUP:
        shown = shown[:-1]
    groups = [(f"#{names[one]}" if names.get(one) else "Deleted channel", channels[one]) for one in shown]
    groups.sort(key=lambda group: group[0])
    if len(channels) == len(shown) == 1:
        return groups
    others = Tally.of(tally for one, tally in channels.items() if one not in shown)
    return [
        ("All channels", figures.tally),
        *groups,
        *([("Other channels", others)] if shown and others.judged else []),
    ]


def _fates(title: str, subtitle: str, groups: _Groups) -> Bars | None:
    return _stacked(title, subtitle, _FATES, ((label, tally.fates) for label, tally in groups))


def _levels(kind: Kind, noun: str, by: str, groups: _Groups) -> Bars | None:
    # The replies to a post or two would say how those posts fared, however many there are.
    rows = ((label, tally.levels[kind] if tally.judged >= SMALLEST_GROUP else Counter()) for label, tally in groups)
    return _stacked(f"{kind.capitalize()} {noun}", f"Replies by {by}", _LEVELS, rows)


def _asked_and_got(tally: Tally) -> Bars | None:
    rows = ((label, tally.got[need]) for need, label in _ASKED.items())
    return _stacked("Asked for, and got", "Posts by what they asked for, and what replies gave", _GOT, rows)


def _stacked(title: str, subtitle: str, series: _Series, rows: Iterable[tuple[str, Counter[Any]]]) -> Bars | None:
    bars = []
    for label, counter in rows:
        counts = tuple(counter[key] for key in series)
        bars.append(Bar(label, sum(counts), counts if sum(counts) >= SMALLEST_GROUP else ()))
    return Bars(title, subtitle, dict(series.values()), tuple(bars)) if any(bar.counts for bar in bars) else None


def _cues(tally: Tally) -> Bars | None:
    if min(tally.judged, tally.scored_replies) < SMALLEST_GROUP:
        return None
    cues = sorted((cue for kind in Kind for cue in EVIDENCE_CUES[kind]), key=lambda cue: -tally.cues[cue])
    bars = tuple(Bar(cue.label.capitalize(), tally.scored_replies, (tally.cues[cue],)) for cue in cues)
    subtitle = f"Share of {tally.scored_replies:,} replies that show each cue"
    return Bars("Common and lacking", subtitle, {"With the cue": BLUE}, bars)


def _rota(recent: list[Tally]) -> Grid | None:
    pooled = Tally.of(recent)
    if pooled.judged < SMALLEST_GROUP:
        return None
    parts = (*range(len(PARTS_OF_DAY)), None)
    days = dict[int | None, str]([*enumerate(DAYS), (None, "All")])
    cells = {(day, part): at_times(pooled, day, part) for day in days for part in parts}
    hidden = _too_small(cells)
    rows = {
        name[:3]: tuple(None if (day, part) in hidden else cells[day, part] for part in parts)
        for day, name in days.items()
    }
    return Grid(
        title="When are more hands needed?",
        subtitle=f"Unhelped posts out of all posts, {period(recent)}",
        columns={name: hours(part) for part, name in enumerate(PARTS_OF_DAY)} | {"All": "day"},
        rows=rows,
        key="Darker is a larger share. A dash hides a small group.",
    )


def _too_small(cells: dict[_Time, Cell]) -> set[_Time]:
    """The cells under five, and as many more as keep those from being worked out from a row's or column's sum."""
    hidden = {at for at, cell in cells.items() if cell.posts < SMALLEST_GROUP}
    sums = [
        [at for at in cells if at[1 - axis] == total[1 - axis] and at != total]
        for total in cells
        for axis in (0, 1)
        if total[axis] is None and total not in hidden
    ]
    while line := next(
        (one for one in sums if 0 < sum(cells[at].posts for at in hidden & {*one}) < SMALLEST_GROUP), []
    ):
        hidden.add(min((at for at in line if at not in hidden), key=lambda at: cells[at].posts))
    return hidden
