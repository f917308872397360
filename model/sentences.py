"""Splits chat into sentences, as offsets into the text as given."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_SENTENCE_CHARS = 400

_EMOJI = "\u2600-\u27bf\u2b50\U0001f000-\U0001faff"
_CLOSERS = r"""[)\]"'”’*_~|]*"""
_TRAILING_EMOJI = rf"(?:[ ]?(?:[{_EMOJI}][\ufe0f\u200d]*|<a?:\w{{2,32}}:\d{{1,20}}>))"
_SCAN = re.compile(
    rf"""
    (?P<whole>```.{{0,4000}}?```|`[^`\n]{{1,400}}`|https?://\S*[^\s.,!?|)]
      |\b(?:mrs?|ms|dr|st|vs|prof|approx|e\.g|i\.e)\.|^[ ]*\d{{1,2}}\.(?=[ ]))
    |(?P<stop>[.!?…]++){_CLOSERS}(?:{_TRAILING_EMOJI}+(?=\s|$))?
    |(?P<emoji>{_TRAILING_EMOJI}++)
    |[\n\r\u2028\u2029]
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_LAST_PAUSE = re.compile(r".{100,}[,;:]\s|.+\s", re.DOTALL)
_WORD = re.compile(r"\S+")
_WORDS_BEFORE_EMOJI_STOP = 3


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def split_sentences(text: str) -> list[Span]:
    """Ordered spans that do not overlap and cover everything but white space."""
    spans: list[Span] = []
    start = 0
    for match in _SCAN.finditer(text):
        if _ends_sentence(text, start, match):
            spans += _pieces(text, start, match.end())
            start = match.end()
    return [*spans, *_pieces(text, start, len(text))]


def _ends_sentence(text: str, start: int, match: re.Match[str]) -> bool:
    if match["whole"]:
        return False
    if not match["stop"] and not match["emoji"]:
        return True
    if not text[match.end() : match.end() + 1].isspace():
        return False
    if match["emoji"]:
        recent = text[max(start, match.start() - MAX_SENTENCE_CHARS) : match.start()]
        return len(_WORD.findall(recent)) >= _WORDS_BEFORE_EMOJI_STOP
    return True


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Trims a sentence, and breaks a run-on at its pauses so that it stays quotable."""
    end = start + len(text[start:end].rstrip())
    while first := _WORD.search(text, start, end):
        start, cut = first.start(), end
        if end - start > MAX_SENTENCE_CHARS:
            pause = _LAST_PAUSE.match(text, start, start + MAX_SENTENCE_CHARS)
            cut = pause.end() if pause else start + MAX_SENTENCE_CHARS
        yield Span(start, start + len(text[start:cut].rstrip()))
        start = cut
