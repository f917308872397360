"""Up to three things to act on, each said only where the counts are too far apart to be chance."""

from math import sqrt

from bot.report.breakdowns import DAYS, at_times, hours, period
from bot.report.charts import percent
from bot.report.figures import Figures
from bot.report.tally import PARTS_OF_DAY, SMALLEST_GROUP, Fate, Tally
from model import Kind, Need

_MOST = 3
# In standard errors. The worst of eleven times of the week has to stand out further than a single comparison.
_CLEAR, _CLEAR_AMONG_MANY = 2.0, 2.6
_SMALLEST_GAP = 0.05
_LACKS = {
    Kind.INFORMATIONAL: ("advice", "Ask helpers to add one concrete step or a named resource."),
    Kind.EMOTIONAL: ("warmth", "Ask helpers to name what the person is feeling before they advise."),
}


def takeaways(figures: Figures) -> tuple[str, ...]:
    tally = figures.tally
    found = (_change(tally, figures.week_before), _worst_time(figures.recent), _unmet_need(tally), _main_gap(tally))
    return tuple(filter(None, found))[:_MOST]


def _excess(count: int, total: int, other_count: int, other_total: int) -> float:
    """How many standard errors the first share is above the second, or 0 where that could not matter."""
    if min(total, other_total) < SMALLEST_GROUP:
        return 0
    gap, pooled = count / total - other_count / other_total, (count + other_count) / (total + other_total)
    return gap / sqrt(pooled * (1 - pooled) * (1 / total + 1 / other_total)) if abs(gap) >= _SMALLEST_GAP else 0


def _change(tally: Tally, before: Tally) -> str | None:
    excess = _excess(tally.fates[Fate.SUPPORTED], tally.judged, before.fates[Fate.SUPPORTED], before.judged)
    if abs(excess) < _CLEAR:
        return None
    return f"The {'rise' if excess > 0 else 'fall'} in support since the week before is too large to be chance."


def _worst_time(recent: list[Tally]) -> str | None:
    pooled = Tally.of(recent)
    whole = at_times(pooled, None, None)
    times = {f"on {name}s": at_times(pooled, day, None) for day, name in enumerate(DAYS)}
    for part, name in enumerate(PARTS_OF_DAY):
        times[f"in the {name.lower()} ({hours(part)})"] = at_times(pooled, None, part)
    others = {when: (whole.unhelped - cell.unhelped, whole.posts - cell.posts) for when, cell in times.items()}
    excess, when = max((_excess(cell.unhelped, cell.posts, *others[when]), when) for when, cell in times.items())
    if excess < _CLEAR_AMONG_MANY or times[when].unhelped < SMALLEST_GROUP:
        return None
    return (
        f"More hands are needed {when}: {period(recent)}, "
        f"{percent(times[when].unhelped, times[when].posts)} of posts then went unhelped, "
        f"against {percent(*others[when])} at other times."
    )


def _unmet_need(tally: Tally) -> str | None:
    met = {}
    for kind in Kind:
        asked = tally.got[Need(kind)]
        met[kind] = sum(count for got, count in asked.items() if kind in got.kinds), asked.total()
    for kind, other in (tuple(Kind), tuple(reversed(Kind))):
        if _excess(*met[other], *met[kind]) >= _CLEAR:
            name, advice = _LACKS[kind]
            return (
                f"Only {percent(*met[kind])} of posts that asked for {name} got it, "
                f"against {percent(*met[other])} for {_LACKS[other][0]}. {advice}"
            )
    return None


def _main_gap(tally: Tally) -> str | None:
    silent, weak = tally.fates[Fate.NO_REPLY], tally.fates[Fate.WEAK_REPLIES]
    if silent + weak < SMALLEST_GROUP or abs(silent - weak) < _CLEAR * sqrt(silent + weak):
        return None
    if silent > weak:
        return f"{silent:,} of the {silent + weak:,} unhelped posts had no reply at all. More eyes would help most."
    return f"{weak:,} of the {silent + weak:,} unhelped posts did get replies. Fuller ones would help most."
