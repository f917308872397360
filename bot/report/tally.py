"""The counts that every part of a report is drawn from. They hold no id of any member or message."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import accumulate
from typing import Any, Self

from pydantic import BaseModel, Field

from model import Cue, Kind, Level, Need
from storage.rows import AlertKind

SMALLEST_GROUP = 5
"""A group of fewer posts, replies or alerts is counted, but never broken down."""
PARTS_OF_DAY = ("Night", "Morning", "Afternoon", "Evening")
HOURS_IN_PART = 24 // len(PARTS_OF_DAY)


class Fate(StrEnum):
    """What became of a post. Only the first three count towards the share that was supported."""

    SUPPORTED = "supported"
    WEAK_REPLIES = "weak_replies"
    NO_REPLY = "no_reply"
    UNJUDGED = "unjudged"
    WANTED_NO_REPLIES = "wanted_no_replies"
    TOO_RECENT = "too_recent"


JUDGED = (Fate.SUPPORTED, Fate.WEAK_REPLIES, Fate.NO_REPLY)


def _counters() -> defaultdict[Any, Counter[Any]]:
    return defaultdict(Counter)


class Tally(BaseModel):
    """It is stored as JSON for good, so a field may be added but never renamed."""

    fates: Counter[Fate] = Field(default_factory=Counter)
    waits: Counter[int] = Field(default_factory=Counter)
    """Posts by their whole minutes until support."""
    got: defaultdict[Need, Counter[Need]] = Field(default_factory=_counters)
    """Posts by the kinds that they asked for, then by the kinds in which some reply was above weak."""
    posts_at: Counter[int] = Field(default_factory=Counter)
    """Judged posts by their local part of the week, counting from Monday night."""
    unhelped_at: Counter[int] = Field(default_factory=Counter)
    levels: defaultdict[Kind, Counter[Level]] = Field(default_factory=_counters)
    cues: Counter[Cue] = Field(default_factory=Counter)
    unscored_replies: int = 0
    alerts: Counter[AlertKind] = Field(default_factory=Counter)
    claims: Counter[int] = Field(default_factory=Counter)
    """Alerts by their whole minutes until the first claim."""
    not_needed: int = 0

    @classmethod
    def of(cls, parts: Iterable["Tally"]) -> Self:
        total = cls()
        for part in parts:
            for name, value in part:
                if isinstance(value, defaultdict):
                    for key, counts in value.items():
                        getattr(total, name)[key] += counts
                else:
                    setattr(total, name, getattr(total, name) + value)
        return total

    @property
    def judged(self) -> int:
        return sum(self.fates[fate] for fate in JUDGED)

    @property
    def scored_replies(self) -> int:
        return self.levels[Kind.EMOTIONAL].total()


def percentile(counts: Counter[int], percent: int) -> int | None:
    """The least value that this share did not exceed. None for a group that is too small."""
    total, values = counts.total(), sorted(counts)
    if total < SMALLEST_GROUP:
        return None
    running = accumulate(counts[value] for value in values)
    return next(value for value, reached in zip(values, running, strict=True) if 100 * reached >= percent * total)
