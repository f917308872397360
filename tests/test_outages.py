"""Downtime, errors from Discord, crashes, and channels that break."""

from contextlib import contextmanager
from math import inf

import pytest

from tests import phrases
from tests.community import Community
from tests.phrases import GRIEVING, LONELY, URGENT_RISK, WARM, WEAK


@contextmanager
def stopped(community):
    community.settle()
    community.bot.stop()
    yield
    community.bot.start()
    community.settle()


@pytest.fixture
def failing(community):
    """Makes requests to a channel's messages fail, until the end of the test at most."""
    faults = []

    def fail(method, channel, status, **options):
        faults.append(community.discord.fail(method, f"/channels/{channel.id}/messages", status, **options))
        return faults[-1]

    yield fail
    for fault in faults:
        fault.cancel()


def wait_for_titles(community, *titles):
    """A failed request is tried again after a pause, which settling does not wait out."""
    community.discord.wait_for(lambda: community.titles == list(titles), what=f"the cards {titles}")
    community.settle()
    assert community.titles == list(titles)


def test_what_was_said_during_downtime_is_caught_up_before_any_card(community):
    answered = community.post()
    with stopped(community):
        community.ben.say(community.vent, WARM, reply_to=answered)
        missed = community.cleo.open_forum_post(community.forum, "My dog", GRIEVING)
        community.ben.say(missed.channel, WEAK)
        community.wait(hours=2)
        missed.channel.archive()
    (card,) = community.cards
    assert missed.link in card.text and WEAK in card.text


def test_a_long_gap_is_read_to_its_end(community):
    with community.discord.outage(resumable=False):
        for _ in range(110):
            community.ben.say(community.vent, phrases.ALSO_WEAK)
        community.ana.say(community.vent, URGENT_RISK)
    community.settle()
    assert community.titles == ["Urgent risk"]


@pytest.mark.parametrize("resumable", [True, False])
def test_no_card_is_raised_while_the_reply_may_be_in_the_gap(community, resumable):
    post = community.post()
    with community.discord.outage(resumable=resumable):
        community.ben.say(community.vent, WARM, reply_to=post)
        community.discord.wait_for(lambda: not community.discord.gateway.connections)
        community.wait(hours=2)
    assert community.after(minutes=1) == []


def test_posts_edited_or_deleted_during_downtime_are_fetched_again_before_their_cards(community):
    edited, deleted = community.post(), community.post(phrases.ASKS_ADVICE, by=community.ben)
    with community.discord.outage(resumable=False):
        community.ana.edit(edited, GRIEVING)
        deleted.delete()
    (card,) = community.after(hours=1)
    assert GRIEVING in card.text


def test_a_case_that_expired_during_downtime_gets_no_card_but_risk_does(community):
    community.post()
    community.post(phrases.POSSIBLE_RISK, by=community.ben)
    with stopped(community):
        community.wait(days=3)
    assert community.titles == ["Possible risk"]


def test_after_a_restart_a_name_still_finds_its_case(community):
    community.post()
    newer = community.post(GRIEVING, by=community.ben)
    community.bot.restart()
    community.cleo.say(community.vent, f"ana {phrases.WARM_WORDS}")
    (card,) = community.after(hours=1)
    assert newer.link in card.text


def test_a_restart_counts_no_reply_twice(community):
    community.opt_out(community.cleo)
    post = community.post()
    community.ben.say(community.vent, WEAK, reply_to=post)
    community.cleo.say(community.vent, WEAK, reply_to=post)
    community.settle()
    community.bot.restart()
    (card,) = community.after(hours=1)
    assert card.text.count(WEAK) == 1 and "1 unscored reply" in card.text


def test_an_event_that_comes_twice_counts_once(community):
    community.opt_out(community.cleo)
    post = community.ana.say(community.vent, URGENT_RISK)
    post.announce("MESSAGE_CREATE")
    for member in (community.ben, community.cleo):
        member.say(community.vent, WEAK, reply_to=post).announce("MESSAGE_CREATE")
    (card,) = community.after(minutes=1)
    assert card.text.count(WEAK) == 1 and "1 unscored reply" in card.text
    assert community.pings == [community.on_duty]


def test_a_forum_post_is_found_though_its_first_message_comes_before_its_thread(community):
    with community.discord.reversed_events():
        community.ana.open_forum_post(community.forum, "New here", LONELY)
    (card,) = community.after(hours=1)
    assert "New here" in card.text


@pytest.mark.parametrize("after_effect", [False, True], ids=["not sent", "sent all the same"])
def test_a_503_on_sending_ends_in_exactly_one_working_card(community, failing, after_effect):
    community.post()
    fault = failing("POST", community.alerts, 503, after_effect=after_effect)
    community.after(hours=1)
    community.wait(minutes=10)  # Past the time for which Discord drops a repeated nonce.
    assert fault.times == 0
    wait_for_titles(community, "No reply yet")
    community.mod.click(community.cards[0], "Handled")
    wait_for_titles(community, "Handled")


def test_a_503_on_editing_is_made_good(community, failing):
    post = community.post()
    community.after(hours=1)
    fault = failing("PATCH", community.alerts, 503)
    community.ben.say(community.vent, WARM, reply_to=post)
    wait_for_titles(community, "Answered")
    assert fault.times == 0


def test_a_card_that_discord_refuses_does_not_hold_up_the_next(community):
    post = community.post()
    other = community.ben.open_forum_post(community.forum, "My dog", GRIEVING)
    refused, _ = community.after(hours=1)
    community.discord.fail("PATCH", f"/messages/{refused.id}", 400, times=inf)
    community.cleo.say(community.vent, WARM, reply_to=post)
    community.cleo.say(other.channel, phrases.WARM_WORDS)
    community.settle()
    assert community.titles == ["No reply yet", "Answered"]


def test_a_crash_between_sending_and_recording_leaves_one_working_card(community, failing):
    community.post()
    failing("POST", community.alerts, 503, after_effect=True, then=community.bot.process.kill)
    community.wait(hours=1)
    community.bot.wait()
    community.wait(minutes=10)
    community.bot.start()
    (card,) = community.after(minutes=1)
    community.mod.click(card, "Handled")
    community.settle()
    assert community.titles == ["Handled"]


def test_one_servers_broken_channel_does_not_stop_another_server(community, host):
    other = Community(host)
    other.set_up()
    community.alerts.set_permissions(community.guild.me, send_messages=False)
    community.post(URGENT_RISK)
    other.post(URGENT_RISK)
    assert (community.titles, other.titles) == ([], ["Urgent risk"])

    community.alerts.set_permissions(community.guild.me, send_messages=None)
    community.settle()
    assert community.titles == ["Urgent risk"]
    other.guild.remove_bot()


def test_a_channel_that_cannot_be_caught_up_holds_back_only_its_own_cards_and_not_for_ever(community):
    community.post()
    readable = community.ben.open_forum_post(community.forum, "My dog", GRIEVING)
    community.after(minutes=55)
    community.vent.set_permissions(community.guild.me, read_message_history=False)
    community.after(minutes=5)
    assert community.titles == ["No reply yet"] and readable.link in community.cards[-1].text
    community.after(minutes=11)
    assert community.titles == ["No reply yet"] * 2


def test_what_was_said_while_a_channel_was_hidden_is_read_when_it_is_back(community):
    community.vent.set_permissions(community.guild.me, view_channel=False)
    community.post(URGENT_RISK)
    assert community.titles == []
    community.vent.set_permissions(community.guild.me, view_channel=None)
    community.settle()
    assert community.titles == ["Urgent risk"]


def test_nothing_is_sent_to_a_channel_that_members_can_read_until_it_is_private_again(community):
    members = community.guild.add_role("Member")
    community.alerts.set_permissions(members, view_channel=True)
    community.post(URGENT_RISK)
    assert community.cards == []
    assert community.mod.command("queue", community.vent).title == "1 open case"

    community.alerts.remove_overwrite(members)
    community.settle()
    assert community.titles == ["Urgent risk"] and community.pings == [community.on_duty]


def test_a_card_in_a_channel_that_has_become_public_loses_its_quotes_and_gains_no_more(community):
    post = community.post()
    (card,) = community.after(hours=1)
    community.alerts.set_permissions(community.guild.everyone, view_channel=True)
    community.discord.wait_for(lambda: card.title == "Withheld")
    community.ben.say(community.vent, WEAK, reply_to=post)
    assert community.after(minutes=1) == [card]
    assert card.title == "Withheld" and LONELY not in card.text and WEAK not in card.text
