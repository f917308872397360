"""Members' text as Discord markdown that shows the words and does nothing else."""

import re
from collections.abc import Iterable
from itertools import groupby

from bot.excerpts import ELLIPSIS, Excerpt, Piece, excerpt

_BREAK = "\u200b"
_MARKDOWN = re.compile(r"[\\*_~`|\[\]<>]")
# A break after these stops a mention, a link, or a pair of pipes from forming.
_STARTS_SOMETHING = re.compile(r"[@|]|:(?=//)|(?<=discord)\.", re.IGNORECASE)


def width(text: str) -> int:
    """The length in UTF-16 units, which is never less than what Discord counts."""
    return len(text.encode("utf-16-le")) // 2


def quoted(words: Excerpt, limit: int) -> str:
    """In quotation marks, and at most `limit` wide with its escapes. Spoilers stay closed wherever it is cut."""
    pieces = list(words)
    while width(text := f"“{_markdown(pieces)}”") > limit:
        last = pieces.pop()
        if kept := last.text[: -max(2, (width(text) - limit) // 3)]:
            pieces.append(Piece(kept + ELLIPSIS, last.hidden))
    return text


def name(text: str) -> str:
    return _markdown(excerpt(text.replace("|", "¦"), 32)) or "Someone"


def _markdown(pieces: Iterable[Piece]) -> str:
    """Neighbours are escaped as one, or a link could form where they meet."""
    runs = []
    for hidden, run in groupby(pieces, lambda piece: piece.hidden):
        escaped = _MARKDOWN.sub(r"\\\g<0>", "".join(piece.text for piece in run))
        text = _STARTS_SOMETHING.sub(rf"\g<0>{_BREAK}", escaped)
        runs.append(f"||{text}||" if hidden else text)
    return "".join(runs)
