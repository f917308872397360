"""Tells text that Heard can judge from text that it cannot."""

import re
from functools import cache
from typing import Any

from model.markup import plain

_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"https?://\S+")
_GIF = re.compile(r"https?://\S*(?:tenor\.com|giphy\.com|klipy\.com|discordapp\.(?:com|net)/attachments)\S*")
_LAST_LATIN = "\u024f"
_FEWEST_WORDS = 3
# Words that English chat is full of and that other languages in the Latin alphabet lack.
_ENGLISH = re.compile(
    "the|and|you|your|youre|ur|it|its|that|thats|this|with|for|not|just|but|have|has|are|were|what|how|why|when|my|"
    "she|they|them|his|there|dont|cant|ive|ill|about|from|get|got|like|really|feel|sorry|thanks|of|be|been|at|can|"
    "one|out|up|if|all|too|same|know|think|good|going|much|would|could|should|who|any|yeah|lol|omg"
)
_LEAD_OVER_ENGLISH = 25.0


def can_judge(text: str, *, has_media: bool) -> bool:
    """False for a picture or voice message with no words, and for text that is clearly not English."""
    words = _WORD.findall(plain(_ADDRESS.sub("", text)))
    if not words:
        return bool(text.strip()) and not has_media and not _GIF.search(text)
    letters = "".join(words)
    if sum(letter > _LAST_LATIN for letter in letters) > max(len(letters) / 2, 2):
        return False
    if len(words) < _FEWEST_WORDS or sum(bool(_ENGLISH.fullmatch(word)) for word in words) >= len(words) / 8:
        return True
    scores = dict(_identifier().rank(" ".join(words)))
    return bool(max(scores.values()) - scores["en"] < _LEAD_OVER_ENGLISH)


@cache
def _identifier() -> Any:
    import py3langid  # Most chat is settled without it, and it takes memory.

    return py3langid
