"""Short pieces of members' text that keep their spoilers hidden however they are cut."""

import re
from dataclasses import dataclass
from itertools import groupby

_MARKER = re.compile(r"\|\|")
_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
_CONFUSES_PAIRING = re.compile(r"[`\\]|\|\|\||://\S*\|\|")
_DISCORD_TAGS = (
    (re.compile(r"<@!?\d+>"), "@member"),
    (re.compile(r"<@&\d+>"), "@role"),
    (re.compile(r"<#\d+>"), "#channel"),
    (re.compile(r"<a?(:\w+:)\d+>"), r"\1"),
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACE = re.compile(r"\s+")
ELLIPSIS = "…"


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    hidden: bool


Excerpt = tuple[Piece, ...]


def excerpt(text: str, limit: int, start: int = 0, end: int | None = None) -> Excerpt:
    """`text[start:end]` on one line, in at most `limit` characters, split where spoilers begin and end."""
    hidden, markers = _spoilers(text)
    places = (at for at in range(start, len(text) if end is None else min(end, len(text))) if at not in markers)
    runs = [("".join(text[at] for at in run), is_hidden) for is_hidden, run in groupby(places, hidden.__contains__)]
    pieces: list[Piece] = []
    for index, (words, is_hidden) in enumerate(runs):
        words = _tidy(words)
        words = words.lstrip() if index == 0 else words
        words = words.rstrip() if index == len(runs) - 1 else words
        if len(words) > limit - (index < len(runs) - 1):
            whole_words = words[:limit].rpartition(" ")[0]
            clipped = whole_words if len(whole_words) > limit / 2 else words[: limit - 1]
            return (*pieces, Piece(clipped + ELLIPSIS, is_hidden))
        limit -= len(words)
        pieces += [Piece(words, is_hidden)] if words else []
    return tuple(pieces)


def without_spoilers(pieces: Excerpt) -> str:
    """For places that cannot hide text and reveal it on a click."""
    return "".join("[spoiler]" if piece.hidden else piece.text for piece in pieces)


def _spoilers(text: str) -> tuple[set[int], set[int]]:
    """The hidden places, and those of the markers. Where pairing is in doubt, all between the markers is hidden."""
    markers = [marker.start() for marker in _MARKER.finditer(text)]
    if len(markers) < 2:
        return set(), set()
    if len(markers) % 2 or _CONFUSES_PAIRING.search(text):
        hidden = set(range(markers[0], text.rindex("||") + 2))
    else:
        hidden = {at for spoiler in _SPOILER.finditer(text) for at in range(*spoiler.span())}
    return hidden, {at + offset for at in markers for offset in (0, 1)}


def _tidy(words: str) -> str:
    for tag, stand_in in _DISCORD_TAGS:
        words = tag.sub(stand_in, words)
    return _SPACE.sub(" ", _INVISIBLE.sub("", words))
