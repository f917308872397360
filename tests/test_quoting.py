"""Quotes show a member's words and do nothing else."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.cards.quoting import name, quoted, width
from bot.excerpts import excerpt
from tests import phrases

SECRET = "Ж"
TRICKS = (
    *("@everyone", "@here", "<@123>", "<@&123>", "<#123>", "<t:1:R>", "</queue:1>", "<:wave:1>"),
    *("[Go to the message](https://example.org)", "https:", "//example.org", "discord", ".gg/invite"),
    *("**", "*", "__", "~~", "`", "```", "\\", "|", "||", "||\x00||", "\n# ", "\n> ", "\n-# ", "\n"),
    *("\u202e", "\x00", "🫂", " ", "word", "a long run of ordinary words "),
)
tricky = st.lists(st.sampled_from(TRICKS) | st.text(max_size=3), max_size=40).map("".join)
limits = st.integers(10, 300)
seeded = settings(derandomize=True, deadline=None, max_examples=300)


def visible(markdown):
    """What Discord shows unclicked. Its spoiler rule looks for the next two pipes, escaped or not."""
    return "".join(re.findall(r"\|\|.+?\|\||(\\.|.)", markdown, re.DOTALL))


@st.composite
def with_spoilers(draw):
    """Tricky text in which every secret is one that Discord hides."""
    words = st.lists(st.sampled_from([trick for trick in TRICKS if "||" not in trick]), max_size=5).map("".join)
    parts = draw(st.lists(st.tuples(words, words), min_size=1, max_size=5))
    return "".join(f"{shown} ||{SECRET}{hidden}{SECRET * 9}||" for shown, hidden in parts) + draw(words)


@seeded
@given(with_spoilers(), limits, limits, st.integers(0, 200), st.integers(0, 200))
def test_a_spoiler_stays_hidden_wherever_it_is_cut(text, characters, limit, start, length):
    assert SECRET not in visible(quoted(excerpt(text, characters, start, start + length), limit))


@seeded
@given(tricky, limits)
@example("https:||\x00||//example.org", 100)
def test_no_ping_link_or_formatting_can_be_forged(text, limit):
    for markdown in (quoted(excerpt(text, limit), limit), name(text)):
        assert not re.search(r"@[^\u200b]|://|discord\.gg|[\n\r\u202e]", markdown)
        unescaped = re.sub(r"\\.", "", markdown)
        assert unescaped.count("||") % 2 == 0
        assert not re.search(r"[\\*_~`|\[\]<>]", unescaped.replace("||", ""))


@seeded
@given(tricky, limits)
def test_a_quote_fits_its_limit_with_all_its_escapes(text, limit):
    assert width(quoted(excerpt(text, 1000), limit)) <= limit


def test_a_clipped_spoiler_is_closed_and_still_holds_its_words():
    assert quoted(excerpt("tw ||one two three four five||", 18), 100) == "“tw ||one two three…||”"


def test_the_longest_and_most_awkward_messages_still_make_a_card_that_pings_nobody(community):
    noise = f"@everyone {community.mods.mention} " + "*|🫂_" * 900
    post = community.guild.add_member("*" * 32).open_forum_post(community.forum, "_" * 100, f"{phrases.LONELY} {noise}")
    community.mod.context_menu("Flag for support", post)
    for number in range(5):
        member = community.guild.add_member(f"member{number}")
        member.say(post.channel, f"{phrases.OFFER} {'*_🫂' * 200}\n{phrases.OFFER} {'_*🫂' * 200}", reply_to=post)
    (card,) = community.after(hours=1)
    assert "Reply 4" in card.text
    assert community.pings == [] and community.mods.mention not in card.text


def test_evidence_from_inside_a_spoiler_stays_hidden(community):
    reply = f"||{phrases.ALSO_WEAK}. {phrases.WARM_WORDS} {phrases.ALSO_WEAK}.||"
    community.ben.say(community.vent, reply, reply_to=community.post(phrases.ASKS_ADVICE))
    (card,) = community.after(hours=1)
    assert f"||{phrases.WARM_WORDS}||" in card.text and "sorry" not in visible(card.text)
