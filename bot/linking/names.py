"""Finds whom a message calls by name, short and pet forms included."""

import re
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import NamedTuple

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_NOT_IN_NAME = re.compile(r"[\W_]+")
_SEPARATOR = re.compile(r"[\s,:;]+")
_WORDS_SEARCHED = 80


class Name(NamedTuple):
    whole: str
    parts: tuple[str, ...]


@lru_cache(4096)
def parse_names(names: tuple[str, ...]) -> tuple[Name, ...]:
    return tuple({Name(_squashed(name), tuple(part.lower() for part in _PART.findall(name))) for name in names})


def _squashed(text: str) -> str:
    return _NOT_IN_NAME.sub("", text.lower())


def addressed(text: str, members: Mapping[str, tuple[Name, ...]], common: Container[str]) -> dict[str, float]:
    """How surely the text names each member, from 0 to 1. `common` words are weak signs: "hope" may be just a word."""
    words = [word for word in map(_squashed, _SEPARATOR.split(text)[:_WORDS_SEARCHED]) if len(word) >= 2]
    by_start: dict[str, list[str]] = {}
    for word in words:
        by_start.setdefault(word[:2], []).append(word)
    found = {}
    for member, names in members.items():
        matches = (
            _likeness(word, name) * (0.4 if word[:6] in common else 1) * (1 if word == words[0] else 0.9)
            for name in names
            for start in {name.whole[:2], *(part[:2] for part in name.parts)}
            for word in by_start.get(start, ())
        )
        if best := max(matches, default=0):
            found[member] = best
    return found


def _likeness(word: str, name: Name) -> float:
    if word == name.whole:
        return 1.0
    if len(word) < 3:
        return 0.3 if word in name.parts[:1] else 0.0
    if word in name.parts or name.whole.startswith(word):
        return 0.8
    return 0.6 if len(word) >= 4 and name.whole.startswith(word[: max(4, len(word) - 2)]) else 0.0
