"""Reduces chat to the words that the model reads, so that case and markup cannot move a level."""

import re
import unicodedata

from model.sentences import Span, split_sentences

MENTION = re.compile(r"<(?:@[!&]?|#)\d+>|(?<![\w.])@[\w.]*\w")
_CUSTOM_EMOJI = re.compile(r"<a?:(\w+):\d+>")
_LINK = re.compile(r"<?https?://(?:www\.)?([^\s/>|)]*)[^\s>|)]*>?")
_LINE_MARK = re.compile(r"^(?:>{1,3}|#{1,3}|-#|[-*•])\s+")
_EMPHASIS = re.compile(r"[*`\\\u200b\u200c\u2060\ufe0f\ufeff\ud800-\udfff]|\|\||~~|(?<![^\W_])_++|_++(?![^\W_])")
_STRETCHED = re.compile(r"(\D)\1{3,}")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_QUOTED_LINE = re.compile(r"^> .*", re.MULTILINE)


def plain(sentence: str) -> str:
    """Lower-case words without mentions or formatting, ending in punctuation."""
    text = unicodedata.normalize("NFKC", sentence).translate(_STRAIGHT_QUOTES)
    text = _CUSTOM_EMOJI.sub(r" :\1: ", _LINK.sub(r"\1", text))
    text = _EMPHASIS.sub("", _LINE_MARK.sub("", MENTION.sub("", text)))
    text = " ".join(_STRETCHED.sub(r"\1\1\1", text.lower()).split())
    return f"{text}." if text[-1:].isalnum() else text


def readable_sentences(text: str) -> dict[Span, str]:
    """Each sentence that holds anything once its markup is gone, with its plain words."""
    return {span: words for span in split_sentences(text) if (words := plain(span.of(text)))}


def own_words(text: str, spans: list[Span]) -> list[int]:
    """The indexes of the sentences outside block quotes, or all of them if the whole text is one."""
    quoted = {at for line in _QUOTED_LINE.finditer(text) for at in range(*line.span())}
    return [index for index, span in enumerate(spans) if span.start not in quoted] or list(range(len(spans)))
