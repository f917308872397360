"""Chooses among a message's options with a small network."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from bot.linking.features import Anchors, Fresh, Option, describe, options_for
from bot.linking.names import addressed
from bot.linking.rooms import Conversation, Line, Room
from model.reading import softmax
from model.windows import Floats

WEIGHTS = Path(__file__).with_name("linker.npz")

# A wrong link silences an alert, so being the likeliest of many options is not enough.
_RESPONSE_FROM = 0.45
_FOLLOW_UP_FROM = 0.8
# A doubtful plea for comfort is usually a joke in the shape of one. A doubtful question is usually a question.
_POST_FROM, _QUESTION_FROM = 0.8, 0.25


@dataclass(frozen=True)
class Linker:
    common_words: frozenset[str]
    layers: list[tuple[Floats, Floats]]
    """Weights and biases, with a leading axis for the members of an ensemble."""

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        with np.load(path) as saved:
            layers = [(saved[f"weights{depth}"], saved[f"biases{depth}"]) for depth in range(len(saved) // 2)]
            return cls(frozenset(saved["common_words"].tolist()), layers)

    def save(self, path: Path) -> None:
        arrays = {"common_words": np.array(sorted(self.common_words))}
        for depth, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{depth}": weights, f"biases{depth}": biases}
        np.savez_compressed(path, allow_pickle=False, **arrays)

    def note_addressees(self, line: Line, text: str, mentioned: Iterable[str], room: Room) -> None:
        names = {other.member: other.names for one in room.conversations for other in one.lines}
        line.addressed = addressed(text, names, self.common_words) | dict.fromkeys(mentioned, 1.0)
        line.addressed.pop(line.member, None)

    def chances(self, features: Floats) -> Floats:
        values = features
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self.layers[-1]
        return np.asarray(softmax((values @ weights + biases)[..., 0]).mean(0))

    def choose(self, line: Line, room: Room, anchors: Anchors) -> Option:
        options = options_for(line, room, anchors)
        if len(options) == 1:
            return options[0]
        return decide(line, options, self.chances(describe(line, room, anchors, options, self.common_words)))


def decide(line: Line, options: list[Option], chances: Floats) -> Option:
    ranked = [options[index] for index in np.argsort(-chances)]
    chance = dict(zip(options, chances.tolist(), strict=True))
    cases = [option for option in ranked if isinstance(option, Conversation) and option.case_id is not None]
    chatter: list[Option] = [option for option in ranked if option not in cases and option is not Fresh.POST]
    own = [case for case in cases if case.starter == line.member]
    post = chance.get(Fresh.POST, 0.0)
    if not chatter:
        return Fresh.POST if post >= _POST_FROM else cases[0]
    if own and sum(chance[case] for case in own) >= max(post, _FOLLOW_UP_FROM):
        return own[0]
    if post >= (_QUESTION_FROM if line.asks_advice else _POST_FROM):
        return Fresh.POST
    if cases and sum(chance[case] for case in cases if case.starter == cases[0].starter) >= _RESPONSE_FROM:
        return cases[0]
    return chatter[0]
