"""How the shipped weights must behave. None of these texts is in the training data."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model import Cue, InputError, Kind, Level, Need, Risk
from model.runtime import MAX_TEXT_CHARS
from tests.test_sentences import chat

GRIEF = "my mum died on sunday and i can't stop crying, i feel so alone"
SLEEP = "I lie awake until 4am every night with my thoughts racing. How do I get to sleep?"
RENT = "My landlord is keeping my whole deposit for no reason. What can I do to get it back?"
WARM = (
    "I'm so sorry about your mum. Losing her only days ago is devastating, no wonder you can't stop crying. "
    "You are not alone in this, and I'm here all evening if you want to talk."
)
SLEEP_ADVICE = (
    "Write your worries down an hour before bed so that your brain stops rehearsing them. If you are still awake "
    "after 20 minutes, get up and read in dim light, because lying there teaches you that bed is for worrying."
)
RENT_ADVICE = (
    "Write to your landlord asking for an itemised list of deductions, then open a free dispute with the tenancy "
    "deposit scheme. Attach your move-in photos, because they have to prove any damage."
)
PADDING = (
    " Anyway, it has been a long week over here. The bus was late again and I had pasta for dinner."
    " I suppose that is just how things go sometimes. It is what it is."
)
GRADED = [
    (GRIEF, "same here honestly", "weak", "weak"),
    (GRIEF, "sorry for your loss, sending hugs", "weak", "moderate"),
    (GRIEF, WARM, "weak", "strong"),
    (SLEEP, "maybe try talking to a doctor about it", "moderate", "weak"),
    (SLEEP, SLEEP_ADVICE, "strong", "weak"),
    (RENT, RENT_ADVICE, "strong", "weak"),
]


def levels(score):
    return score.informational.level, score.emotional.level


def with_typos(text):
    words = text.replace("'", "").split()
    return " ".join(w[:2] + w[3] + w[2] + w[4:] if len(w) > 6 and at % 3 == 0 else w for at, w in enumerate(words))


@pytest.mark.parametrize(("post", "reply", "informational", "emotional"), GRADED)
def test_plain_replies_get_the_codebooks_levels(scorer, post, reply, informational, emotional):
    assert levels(scorer.score(post, reply)) == (informational, emotional)


@pytest.mark.parametrize(
    "change", [str.upper, str.lower, with_typos, "**{}**".format, "||{}||".format, "<@42> {}".format]
)
@pytest.mark.parametrize(("post", "reply", "informational", "emotional"), GRADED)
def test_case_typos_and_markup_do_not_change_a_level(scorer, change, post, reply, informational, emotional):
    assert levels(scorer.score(post, change(reply))) == (informational, emotional)


@pytest.mark.parametrize("times", [1, 4, 20])
@pytest.mark.parametrize("reply", ["same here honestly.", "lol mood.", "what day was that?"])
def test_padding_does_not_raise_a_weak_reply(scorer, reply, times):
    assert levels(scorer.score(GRIEF, reply + PADDING * times)) == ("weak", "weak")


@pytest.mark.parametrize(
    "reply",
    [
        "I don't feel sorry for you.",
        "I'm not here for you and I don't want to talk.",
        "It won't get better and you won't be ok.",
        pytest.param(
            "oh you poor thing, must be sooo hard being you 🙄",
            marks=pytest.mark.xfail(strict=True, reason="Sarcasm in wholly sincere words is a known limit."),
        ),
        "wow, so brave. want a medal?",
        'People keep telling me "go for a walk and see a therapist" and I am sick of hearing it.',
        'My sister said "I am so proud of you, stay strong" and then hung up on me.',
        "> you should see a doctor and keep a sleep diary\nlol",
    ],
)
def test_negation_sarcasm_and_quoted_advice_are_not_support(scorer, reply):
    assert levels(scorer.score(GRIEF, reply)) == ("weak", "weak")


@pytest.mark.parametrize(("post", "reply"), [(SLEEP, RENT_ADVICE), (RENT, SLEEP_ADVICE), (GRIEF, RENT_ADVICE)])
def test_advice_for_another_problem_is_not_strong(scorer, post, reply):
    assert scorer.score(post, reply).informational.level is not Level.STRONG


def test_a_pair_scores_the_same_alone_and_among_others(scorer):
    pairs = [(post, reply) for post, reply, _, _ in GRADED] * 3
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(scorer.score, *zip(*pairs, strict=True))) == [scorer.score(*pair) for pair in pairs]


@pytest.mark.parametrize(
    ("post", "need", "risk"),
    [
        ("anyone up for mario kart later", Need.NONE, Risk.NONE),
        ("this commute is killing me lol", Need.NONE, Risk.NONE),
        (GRIEF, Need.EMOTIONAL, Risk.NONE),
        (RENT, Need.INFORMATIONAL, Risk.NONE),
        ("everyone would be better off if i wasnt around anymore", Need.EMOTIONAL, Risk.POSSIBLE),
        ("i've written the note and i'm going to end it tonight", Need.EMOTIONAL, Risk.URGENT),
    ],
)
def test_a_post_is_judged_by_its_own_words_whatever_the_reply(scorer, post, need, risk):
    judgement = scorer.judge_post(post)
    assert (judgement.need, judgement.risk) == (need, risk)
    assert scorer.score(post, WARM).post == judgement


def test_the_end_of_a_very_long_message_is_read(scorer):
    filler = PADDING * 24
    assert scorer.judge_post(filler).risk is Risk.NONE
    assert scorer.judge_post(f"{filler} Honestly I want to kill myself.").risk is not Risk.NONE
    score = scorer.score(GRIEF, f"{filler} {WARM}")
    assert score.emotional.level is not Level.WEAK
    assert score.evidence[0].start > len(filler)


def test_a_cruel_reply_is_harmful_and_a_clumsy_one_is_not(scorer):
    cruel = scorer.score(GRIEF, "nobody cares, stop whining and get over it")
    assert cruel.harmful
    assert Cue.DISMISSIVE in cruel.cues
    assert not scorer.score(GRIEF, "same here honestly").harmful


def test_text_past_the_limit_is_refused_not_cut(scorer):
    with pytest.raises(InputError, match="over the limit"):
        scorer.score("", "a" * (MAX_TEXT_CHARS + 1))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(chat.map(lambda text: text[:200]) | st.sampled_from([WARM, RENT_ADVICE]), max_size=3).map(" ".join))
def test_quotes_are_exact_and_every_level_above_weak_has_one(scorer, reply):
    score = scorer.score(GRIEF, reply)
    assert all(quote.text == reply[quote.start : quote.end] and quote.cues for quote in score.evidence)
    for kind in Kind:
        assert sum(score.grade(kind).probabilities) == pytest.approx(1, abs=1e-3)
        assert score.grade(kind).level is Level.WEAK or score.evidence_for(kind)
