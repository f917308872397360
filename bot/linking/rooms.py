"""The conversations going on in one channel or thread, in memory."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from bot.events import Message
from bot.linking.names import Name, parse_names
from bot.models import Appraisal
from model import Cue, Need
from model.labels import Role

CASE_LIFETIME = timedelta(hours=48)
_CHATTER_LIFETIME = timedelta(hours=2)
_MOST_CONVERSATIONS = 50
_MOST_LINES = 16
_WORD = re.compile(r"[^\W_]{2,}")
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\?",
        r"\b(?:you|your|youre|u|ur|ya)\b",
        r"\b(?:i|im|ive|my|me)\b",
        r"\b(?:thanks?|thx|ty|ta|cheers|tysm)\b",
        r"\b(?:any ?(?:one|body)|some ?(?:one|body)|guys|everyone|y'?all)\b",
        r"^\W*(?:and|but|also|like|so|or|plus)\b",
        r"^\W*(?:ok|okay|yes|yeah|yep|ya|no|nope|oh|ah|hm+|right|well)\b",
        r"^\W*(?:hi|hey|hello|morning|good morning)\b",
        r"^[!/.]\w",
    )
]


@dataclass(slots=True, eq=False)
class Line:
    """What linking needs of a message. Members are their keyed hashes."""

    id: int
    member: str
    names: tuple[Name, ...]
    at: datetime
    words: frozenset[str]
    topic: NDArray[np.float16]
    traits: NDArray[np.float16]
    """The model's view of it and its form, as features."""
    addressed: dict[str, float] = field(default_factory=dict)
    """Whom it speaks to, and how surely."""

    @property
    def asks_advice(self) -> bool:
        need = self.traits[len(Role) :]
        return bool(need[Need.INFORMATIONAL.rank] + need[Need.BOTH.rank] >= 0.5)

    def add_names(self, names: tuple[str, ...]) -> None:
        self.names += parse_names(names)


def make_line(message: Message, member: str, appraisal: Appraisal) -> Line:
    reading, text = appraisal.reading, message.text
    words = _WORD.findall(text.lower())
    traits = np.concatenate(
        [
            reading.role,
            reading.need,
            np.log(reading.role + 1e-3) / 4,
            np.log(reading.need[:1] + 1e-3) / 4,
            [1 - reading.risk[0], reading.sentiments @ np.linspace(-1, 1, len(reading.sentiments))],
            [np.log1p(len(words)) / 3],
            [bool(form.search(text)) for form in _FORMS],
            np.zeros(len(Cue)) if appraisal.cues is None else appraisal.cues,
        ]
    )
    return Line(
        id=message.id,
        member=member,
        names=parse_names(message.names),
        at=message.sent_at,
        words=frozenset(word[:6] for word in words[:120]),
        topic=reading.topic.astype(np.float16),
        traits=traits.astype(np.float16),
    )


@dataclass(slots=True, eq=False)
class Conversation:
    """A case's messages in this room, or a run of chatter. The first line is the post."""

    lines: list[Line]
    case_id: int | None = None

    @property
    def starter(self) -> str:
        return self.lines[0].member

    def is_live_case(self, now: datetime) -> bool:
        return self.case_id is not None and now - self.lines[0].at < CASE_LIFETIME


class Room:
    def __init__(self) -> None:
        self.conversations: list[Conversation] = []

    def add(self, line: Line, conversation: Conversation | None, case_id: int | None = None) -> Conversation:
        """Adds the line to a conversation, or starts one with it."""
        if conversation:
            conversation.lines.append(line)
            del conversation.lines[2 : 2 + max(0, len(conversation.lines) - _MOST_LINES)]
        else:
            conversation = Conversation([line], case_id)
        others = [other for other in self.conversations if other is not conversation and _is_current(other, line.at)]
        if len(others) >= _MOST_CONVERSATIONS:
            others.remove(next((other for other in others[:-10] if other.case_id is None), others[0]))
        self.conversations = [*others, conversation]
        return conversation

    def recall(self, conversation: Conversation) -> None:
        """Puts back a case that had left memory."""
        self.conversations = sorted([*self.conversations, conversation], key=lambda one: one.lines[-1].id)

    def holding(self, message_id: int) -> Conversation | None:
        return next((one for one in self.conversations if any(line.id == message_id for line in one.lines)), None)

    def of_case(self, case_id: int) -> Conversation | None:
        return next((one for one in reversed(self.conversations) if one.case_id == case_id), None)

    def lines(self) -> list[tuple[Line, Conversation]]:
        """Oldest first."""
        return sorted(((line, one) for one in self.conversations for line in one.lines), key=lambda pair: pair[0].id)

    def drop(self, message_ids: set[int], case_ids: set[int]) -> None:
        """A case that stays keeps its first line, which says whose it is."""
        for one in self.conversations:
            kept = 0 if one.case_id is None else 1
            one.lines[kept:] = [line for line in one.lines[kept:] if line.id not in message_ids]
        self.conversations = [one for one in self.conversations if one.lines and one.case_id not in case_ids]


def _is_current(conversation: Conversation, now: datetime) -> bool:
    return now - conversation.lines[-1].at < (_CHATTER_LIFETIME if conversation.case_id is None else CASE_LIFETIME)
