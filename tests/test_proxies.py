"""Members who speak through PluralKit-style webhook copies."""

from functools import partial

import pytest

from tests import phrases
from tests.phrases import LONELY, WARM, WEAK


@pytest.fixture(
    params=[{}, {"delete_first": True}, {"prefix": ""}], ids=["copied first", "deleted first", "with no proxy tag"]
)
def as_fern(community, request):
    """Ben speaks as Fern."""
    return partial(community.ben.say_by_proxy, community.vent, name="Fern", **request.param)


def test_a_proxied_post_is_one_case_that_points_to_the_copy(community, as_fern):
    _, copy = as_fern(LONELY)
    (card,) = community.after(hours=2)
    assert card.title == "No reply yet"
    assert copy.link in card.text and "**Fern**" in card.text and f"“{LONELY}”" in card.text

    community.ana.say(community.vent, WARM, reply_to=copy)
    community.settle()
    assert card.title == "Answered"


def test_a_proxied_reply_is_one_quoted_response_to_its_target(community, as_fern):
    post = community.post(phrases.ASKS_ADVICE)
    community.post(phrases.GRIEVING, by=community.cleo)
    _, copy = as_fern(phrases.WARM_WORDS, reply_to=post)
    answered, unanswered = community.after(hours=2)
    assert f"“{phrases.WARM_WORDS}” — *empathy" in answered.text
    assert copy.link in answered.text and "Reply 2" not in answered.text
    assert unanswered.title == "No reply yet"


def test_proxied_risk_is_one_card_that_keeps_its_quote(community, as_fern):
    _, copy = as_fern(phrases.URGENT_RISK)
    (card,) = community.after(minutes=1)
    assert f"“{phrases.URGENT_RISK}”" in card.text and copy.link in card.text
    assert community.pings == [community.on_duty]


def test_a_member_cannot_support_their_own_post_under_another_name(community, as_fern):
    post = community.post(by=community.ben)
    community.after(minutes=5)
    as_fern(WARM, reply_to=post)
    community.after(hours=1)
    assert community.titles == ["No reply yet"]


def test_an_opt_out_carries_over_to_the_copy(community, as_fern):
    community.opt_out(community.ben)
    as_fern(WARM, reply_to=community.post())
    as_fern(phrases.URGENT_RISK)
    (card,) = community.after(hours=1)
    assert "1 unscored reply" in card.text and phrases.WARM_WORDS not in card.text


def test_someone_elses_opt_out_does_not_hide_a_copy(community, as_fern):
    community.opt_out(community.cleo)
    as_fern(WARM, reply_to=community.post())
    assert community.after(hours=2) == []


def test_two_members_behind_one_webhook_are_two_people(community):
    _, post = community.ana.say_by_proxy(community.vent, LONELY, name="Moss")
    community.ben.say_by_proxy(community.vent, WEAK, name="Fern", reply_to=post)
    community.cleo.say_by_proxy(community.vent, phrases.ALSO_WEAK, name="Ivy", reply_to=post)
    (card,) = community.after(hours=1)
    assert "Reply 2" in card.text


def test_deleting_the_copy_withdraws_the_case(community):
    _, copy = community.ben.say_by_proxy(community.vent, LONELY, name="Fern")
    community.after(hours=1)
    copy.delete()
    community.settle()
    assert community.titles == ["Withdrawn"]


def test_a_copy_whose_original_was_never_seen_finds_its_target_from_the_embed(community):
    post = community.post()
    newer = community.post(phrases.GRIEVING, by=community.cleo)
    with community.discord.outage(resumable=False):
        community.ben.say_by_proxy(community.vent, phrases.WARM_WORDS, name="Fern", reply_to=post)
    (card,) = community.after(hours=2)
    assert newer.link in card.text
