"""The options for a new message, and the numbers that describe each."""

from collections.abc import Container
from dataclasses import dataclass
from enum import Enum
from math import log1p

import numpy as np

from bot.linking.rooms import Conversation, Line, Room
from model.windows import Floats

_RECENT_CANDIDATES = 10
_NEVER = 2.0
_ROLE_AND_NEED = slice(0, 8)
_LAST_LINE_TRAITS = [0, 1, 2, 3, 15, 16, 17, 19]
_SURELY = 0.5
_CONVERSATION_FEATURES = 55


class Fresh(Enum):
    """The options that join no conversation."""

    POST = "post"
    CHATTER = "chatter"


Option = Conversation | Fresh


@dataclass(frozen=True, slots=True)
class Anchors:
    """What Discord itself says about where a message belongs."""

    is_reply: bool = False
    replied_to: Conversation | None = None
    thread_case: Conversation | None = None
    """The case that its thread was opened for."""


def options_for(line: Line, room: Room, anchors: Anchors) -> list[Option]:
    """The thread and then the reply button bind a message; only a problem of the writer's own can free it."""
    thread, target = anchors.thread_case, anchors.replied_to
    if target and target.case_id is not None:
        bound = [target]
    elif thread and thread.is_live_case(line.at):
        bound = [one for one in room.conversations if one.is_live_case(line.at)]
    elif anchors.is_reply:
        return [target or Fresh.CHATTER, Fresh.POST]
    else:
        involved = {line.member, *line.addressed}
        older = room.conversations[:-_RECENT_CANDIDATES]
        near = [one for one in older if any(other.member in involved for other in (one.lines[0], *one.lines[-3:]))]
        return [*near[-_RECENT_CANDIDATES:], *room.conversations[-_RECENT_CANDIDATES:], Fresh.CHATTER, Fresh.POST]
    is_poster = any(one.starter == line.member and one.is_live_case(line.at) for one in bound)
    return [*bound[-_RECENT_CANDIDATES:]] if is_poster else [*bound[-_RECENT_CANDIDATES:], Fresh.POST]


def describe(line: Line, room: Room, anchors: Anchors, options: list[Option], common: Container[str]) -> Floats:
    """A row of features for each option."""
    scene = _Scene(line, room, common)
    shared = [*line.traits.tolist(), *scene.of_message(), anchors.is_reply, anchors.thread_case is not None]
    rows = [
        scene.of_conversation(option) if isinstance(option, Conversation) else [0.0] * _CONVERSATION_FEATURES
        for option in options
    ]
    fresh = [[option is Fresh.POST, option is Fresh.CHATTER] for option in options]
    return np.hstack([np.tile(shared, (len(options), 1)), rows, fresh]).astype(np.float32)


class _Scene:
    def __init__(self, line: Line, room: Room, common: Container[str]) -> None:
        self.line, self.room = line, room
        self.history = room.lines()
        self.position = {earlier.id: len(self.history) - index for index, (earlier, _) in enumerate(self.history)}
        self.latest = {earlier.member: (earlier, one) for earlier, one in self.history}
        self.rare_words = {word for word in line.words if word not in common}
        self.topic = line.topic.astype(np.float32)
        self.surest = max(line.addressed.values(), default=0.0)

    def age(self, earlier: Line | None) -> float:
        """Minutes on a log scale on which two days is about 2."""
        return log1p(max(0.0, (self.line.at - earlier.at).total_seconds()) / 60) / 4 if earlier else _NEVER

    def of_message(self) -> list[float]:
        own = self.latest.get(self.line.member)
        own_posts = [one for one in self.room.conversations if one.case_id and one.starter == self.line.member]
        recent = [earlier for earlier, _ in self.history[-40:] if (self.line.at - earlier.at).total_seconds() < 600]
        return [
            self.age(self.history[-1][0] if self.history else None),
            self.age(own[0] if own else None),
            self.age(own_posts[-1].lines[-1] if own_posts else None),
            own is None,
            log1p(len(recent)) / 3,
            self.surest,
        ]

    def of_conversation(self, one: Conversation) -> list[float]:
        me, post, last = self.line.member, one.lines[0], one.lines[-1]
        mine = [earlier for earlier in one.lines if earlier.member == me]
        posters = [earlier for earlier in one.lines if earlier.member == post.member]
        to_me = [earlier for earlier in one.lines if earlier.addressed.get(me, 0) >= _SURELY]
        members = {earlier.member for earlier in one.lines}
        named = {member: sure for member, sure in self.line.addressed.items() if member in members}
        named_lines = [earlier for earlier in one.lines if named.get(earlier.member, 0) >= _SURELY]
        likeness = np.array([earlier.topic for earlier in one.lines], np.float32) @ self.topic
        newer = self.room.conversations[self.room.conversations.index(one) + 1 :]
        is_case = one.case_id is not None
        return [
            is_case,
            post.member == me,
            is_case and post.member == me,
            last.member == me,
            last.member == post.member,
            len(members) == 1,
            log1p(len(members)) / 2,
            log1p(len(one.lines)) / 2,
            log1p(len(mine)) / 2,
            self.age(last),
            self.age(post),
            self.age(posters[-1]),
            self.age(mine[-1] if mine else None),
            self.age(to_me[-1] if to_me else None),
            self.age(named_lines[-1] if named_lines else None),
            log1p(self.position[last.id]) / 3,
            log1p(self.position[posters[-1].id]) / 3,
            self.position[last.id] == 1,
            log1p(len(newer)) / 2,
            log1p(sum(other.case_id is not None for other in newer)) / 2,
            self._last_spoke_in(me, one),
            self._last_spoke_in(post.member, one),
            any(other.starter == post.member and other.case_id for other in newer),
            named.get(post.member, 0),
            max(named.values(), default=0),
            self.surest - max(named.values(), default=0),
            max((sure for member, sure in named.items() if self._last_spoke_in(member, one)), default=0),
            any(earlier.addressed.get(member, 0) >= _SURELY for earlier in mine for member in named),
            any(earlier.member in named for earlier in to_me),
            last.addressed.get(me, 0),
            mine[-1].addressed.get(post.member, 0) if mine else 0,
            3 * likeness[0],
            3 * likeness[-1],
            3 * likeness.max(),
            3 * likeness.mean(),
            3 * max((like for like, earlier in zip(likeness, one.lines, strict=True) if earlier in posters), default=0),
            log1p(len(self.rare_words & post.words)),
            log1p(len(self.rare_words & last.words)),
            log1p(sum(any(word in earlier.words for earlier in one.lines) for word in self.rare_words)),
            *post.traits[_ROLE_AND_NEED].tolist(),
            *last.traits[_LAST_LINE_TRAITS].tolist(),
        ]

    def _last_spoke_in(self, member: str, one: Conversation) -> bool:
        return member in self.latest and self.latest[member][1] is one
