from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.markup import plain
from model.sentences import MAX_SENTENCE_CHARS, split_sentences

PIECES = ["ok", "so sorry", " ", "\n", "\r\n", ".", "...", "?!", "||", "```", "`", "😭", "❤️", "<:hug:12>", "dr.", "1. "]
PIECES += ["https://example.org/a.b?c", "**", "> ", "word " * 90, "x" * 450, "\u00a0", "。"]
chat = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=30).map("".join)


def sentences(text):
    return [span.of(text) for span in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["That sounds hard.", "Are you ok?!", "I'm here"],
        ["thats so rough 😭", "have you eaten today"],
        ["so sorry. ❤️", "take care"],
        ["oh 😭 no not again"],
        ["Try https://example.org/help.html?a=1.", "It helped me."],
        ["Ask Dr. Lee about 2.5 mg, e.g. at your next visit."],
        ["||I relapsed.||", "Sorry to dump this."],
        ["run ```\nrest. eat.\nsleep\n``` every day"],
        ["1. drink water"],
    ],
)
def test_chat_is_cut_where_a_reader_would(expected):
    assert sentences(" ".join(expected)) == expected


def test_line_breaks_end_sentences_that_have_no_punctuation():
    assert sentences("ugh\r\n\nim sorry\n  that sucks ") == ["ugh", "im sorry", "that sucks"]


def test_a_run_on_is_cut_between_words():
    text = "and then it just kept going " * 60
    assert " ".join(sentences(text)) == text.strip()
    assert len(sentences(text)) > 3


@settings(derandomize=True, max_examples=300, deadline=None)
@given(chat)
def test_sentences_are_ordered_trimmed_and_lose_nothing(text):
    spans = split_sentences(text)
    assert all(before.end <= after.start for before, after in pairwise(spans))
    assert all(0 < len(piece) <= MAX_SENTENCE_CHARS and piece == piece.strip() for piece in sentences(text))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "dressed",
    ["I'M SO SORRY", "**I’m** _so_ ||sorry||", "<@123456789> i'm so sorry.", "@ana I'm so `sorry`", "-# i'm so sorry"],
)
def test_case_mentions_and_markup_are_not_read(dressed):
    assert plain(dressed) == "i'm so sorry."
