"""What a report says, as plain data for a card, a terminal or a page."""

from collections.abc import Mapping
from dataclasses import dataclass

from bot.cards.card import counted
from bot.report import breakdowns, weeks
from bot.report.charts import Sheets, percent
from bot.report.figures import Figures
from bot.report.takeaways import takeaways
from bot.report.tally import SMALLEST_GROUP, Fate, Tally, percentile
from model import Kind, Level

CAVEAT = "Levels are estimates, and Heard misses some posts."
_LEFT_OUT = {
    Fate.UNJUDGED: "that Heard could not judge",
    Fate.WANTED_NO_REPLIES: "that wanted no replies",
    Fate.TOO_RECENT: "too recent to judge",
}


@dataclass(frozen=True)
class Report:
    figures: Figures
    dates: str
    headline: str
    context: str
    """The counts behind the headline, and the week before."""
    takeaways: tuple[str, ...]
    facts: dict[str, tuple[str, ...]]
    """Short lines, under their headings."""
    sheets: Sheets


def compose(figures: Figures, channel_names: Mapping[int, str], *, replayed: bool = False) -> Report:
    """A `replayed` week had no moderators to act on its alerts."""
    tally = figures.tally
    is_quiet = tally.judged < SMALLEST_GROUP
    facts = {
        "Not helped": [*([] if is_quiet else _unhelped(tally)), *_still_waiting(figures)],
        "Wait for support": _waits(tally),
        "Replies": [] if is_quiet else _replies(tally),
        "Alerts": _alerts(tally, replayed),
        "Not counted": [] if is_quiet else _left_out(tally),
        "Downtime": _downtime(figures),
    }
    headline, context = _quiet_opening(figures) if is_quiet else _opening(figures)
    return Report(
        figures=figures,
        dates=weeks.span(*weeks.days(figures.week)) + (", so far" if figures.is_unfinished else ""),
        headline=headline,
        context=context,
        takeaways=takeaways(figures),
        facts={heading: tuple(lines) for heading, lines in facts.items() if lines},
        sheets=breakdowns.sheets(figures, channel_names),
    )


def duration(minutes: int) -> str:
    hours, rest = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24} days" + (f" {hours % 24} h" if hours % 24 else "")
    if hours:
        return f"{hours} h" + (f" {rest} min" if rest else "")
    return f"{rest} min" if rest else "a minute"


def _opening(figures: Figures) -> tuple[str, str]:
    tally, before = figures.tally, figures.week_before
    supported = tally.fates[Fate.SUPPORTED]
    share, context = percent(supported, tally.judged), f"That is {supported:,} of {tally.judged:,}"
    if before.judged >= SMALLEST_GROUP:
        earlier = percent(before.fates[Fate.SUPPORTED], before.judged)
        rose = supported * before.judged > before.fates[Fate.SUPPORTED] * tally.judged
        change = "the same share as" if earlier == share else f"{'up' if rose else 'down'} from {earlier}"
        context += f", {change} the week before"
    return f"{share} of posts were supported", f"{context}."


def _quiet_opening(figures: Figures) -> tuple[str, str]:
    posts = figures.tally.fates.total()
    headline = "Quiet so far" if figures.is_unfinished else "A quiet week"
    if not posts:
        return headline, "Heard saw no posts that asked for support."
    why = "That is too few" if posts < SMALLEST_GROUP else "Too few of them can be judged"
    return headline, f"{counted(posts, 'post')} asked for support. {why} to break down without singling someone out."


def _unhelped(tally: Tally) -> list[str]:
    return [
        f"{counted(tally.fates[Fate.NO_REPLY], 'post')} had no reply (observed)",
        f"{counted(tally.fates[Fate.WEAK_REPLIES], 'post')} had only weak replies (estimated)",
    ]


def _still_waiting(figures: Figures) -> list[str]:
    waiting = figures.still_waiting
    return [f"Right now, {counted(waiting, 'post is', 'posts are')} still waiting"] if waiting else []


def _waits(tally: Tally) -> list[str]:
    median, slow = percentile(tally.waits, 50), percentile(tally.waits, 90)
    if median is None or slow is None:
        return []
    return [f"Half within {duration(median)}", f"9 in 10 within {duration(slow)}"]


def _replies(tally: Tally) -> list[str]:
    if tally.scored_replies < SMALLEST_GROUP:
        return []
    return [
        f"{kind.capitalize()}: "
        + ", ".join(f"{percent(tally.levels[kind][level], tally.scored_replies)} {level}" for level in reversed(Level))
        for kind in Kind
    ]


def _alerts(tally: Tally, replayed: bool) -> list[str]:
    raised = tally.alerts.total()
    count = f"{raised:,} {'would have been raised' if replayed else 'raised'}"
    if raised < SMALLEST_GROUP:
        return [count] if raised else []
    lines = [f"{count}, {sum(number for kind, number in tally.alerts.items() if kind.is_risk):,} of them for risk"]
    if replayed:
        return lines
    median = percentile(tally.claims, 50)
    return [
        *lines,
        f"{tally.claims.total():,} claimed" + ("" if median is None else f", half within {duration(median)}"),
        f"{percent(tally.not_needed, raised)} marked “Not needed”",
    ]


def _left_out(tally: Tally) -> list[str]:
    lines = [f"{counted(tally.fates[fate], 'post')} {why}" for fate, why in _LEFT_OUT.items() if tally.fates[fate]]
    return lines + [counted(tally.unscored_replies, "unscored reply", "unscored replies")] * bool(
        tally.unscored_replies
    )


def _downtime(figures: Figures) -> list[str]:
    minutes = figures.minutes_offline
    return [f"Heard was offline for {duration(minutes)}, and sent no alerts then"] if minutes else []
