"""Buttons, /queue and members' flags."""

import pytest

from tests import phrases
from tests.phrases import CHATTER, GRIEVING, LONELY

OPEN = ["Claim", "Handled", "Not needed"]


@pytest.fixture
def card(community):
    community.post()
    (card,) = community.after(hours=1)
    return card


@pytest.fixture
def volunteer(community):
    return community.guild.add_member("val", roles=[community.on_duty])


def test_a_claim_shows_who_made_it_and_can_be_released(community, card):
    assert list(card.buttons) == OPEN
    community.mod.click(card, "Claim")
    community.settle()
    assert f"Claimed by {community.mod.mention}" in card.text
    community.mod.click(card, "Release")
    community.settle()
    assert "Claimed" not in card.text and list(card.buttons) == OPEN


@pytest.mark.parametrize("button", ["Handled", "Not needed"])
def test_closing_a_card_shows_who_did_and_can_be_undone(community, card, button):
    community.mod.click(card, button)
    community.settle()
    assert card.title == button and f"Closed by {community.mod.mention}" in card.text
    assert list(card.buttons) == ["Undo"]
    community.mod.click(card, "Undo")
    community.settle()
    assert card.title == "No reply yet" and list(card.buttons) == OPEN


def test_undoing_a_case_that_has_since_been_supported_closes_it_as_answered(community, card):
    community.mod.click(card, "Not needed")
    community.ben.say(community.vent, phrases.WARM, reply_to=community.vent.messages[0])
    community.settle()
    assert card.title == "Not needed"
    community.mod.click(card, "Undo")
    community.settle()
    assert card.title == "Answered"


def test_a_claim_lapses_after_half_an_hour_whoever_else_replies(community, card):
    community.mod.click(card, "Claim")
    community.ben.say(community.vent, phrases.WEAK, reply_to=community.vent.messages[0])
    community.after(minutes=29)
    assert "Claimed" in card.text
    community.after(minutes=1)
    assert "Claimed" not in card.text


def test_a_claim_holds_once_its_moderator_has_replied(community, card):
    community.mod.click(card, "Claim")
    community.mod.say(community.vent, phrases.OFFER, reply_to=community.vent.messages[0])
    community.after(hours=3)
    assert "Claimed" in card.text


def test_buttons_and_claims_survive_a_restart(community, card):
    community.mod.click(card, "Claim")
    community.bot.restart()
    community.settle()
    community.mod.click(card, "Handled")
    assert community.after(minutes=1) == [card]
    assert card.title == "Handled" and LONELY in card.text


def test_a_click_is_refused_once_the_role_has_gone(community, card, volunteer):
    leads = community.guild.add_role("Leads")
    community.change_settings(lead_role=leads)
    community.alerts.set_permissions(leads, view_channel=True)
    volunteer.click(card, "Claim")
    volunteer.set_roles(leads)

    answer = volunteer.click(card, "Handled")

    assert answer.ephemeral and "Only moderators" in answer.text
    community.settle()
    assert card.title == "No reply yet"


def test_a_click_on_a_card_that_is_out_of_date_does_nothing(community, card, volunteer):
    queue = volunteer.command("queue", community.alerts)
    first, second = (volunteer.select(queue, "Open a case", "1. No reply yet") for _ in range(2))
    community.mod.click(card, "Claim")
    assert f"{community.mod.mention} has already claimed this" in volunteer.click(first, "Claim").text
    community.mod.click(card, "Handled")
    assert "nothing was done" in volunteer.click(second, "Not needed").text
    community.settle()
    assert card.title == "Handled"


def test_a_card_that_was_deleted_comes_back_when_its_case_changes(community, card):
    card.delete()
    community.ben.say(community.vent, phrases.WEAK, reply_to=community.vent.messages[0])
    community.settle()
    assert community.titles == ["May still need a reply"]


def test_the_queue_lists_open_cases_risk_first_and_then_oldest(community):
    def post(member, text):
        community.after(minutes=11)
        return community.guild.add_member(member).open_forum_post(community.forum, "Today", text)

    post("closed", GRIEVING)
    oldest, newer = post("oldest", LONELY), post("newer", GRIEVING)
    community.mod.click(community.after(hours=1)[0], "Handled")
    possible, urgent = post("possible", phrases.POSSIBLE_RISK), post("urgent", phrases.URGENT_RISK)
    post("not yet due", LONELY)
    community.settle()

    queue = community.mod.command("queue", community.vent)

    assert queue.ephemeral and queue.title == "4 open cases"
    places = [queue.text.index(one.link) for one in (urgent, possible, oldest, newer)]
    assert places == sorted(places)


def test_a_case_can_be_closed_from_the_queue(community, card):
    shown = community.mod.select(community.mod.command("queue", community.vent), "Open a case", "1. No reply yet")
    assert shown.ephemeral and LONELY in shown.text
    assert community.mod.click(shown, "Handled").title == "Handled"
    community.settle()
    assert card.title == "Handled"
    assert community.mod.command("queue", community.vent).title == "No open cases"


def test_the_queue_is_for_moderators(community, card, volunteer):
    assert "Only moderators" in community.ben.command("queue", community.vent).text
    queue = volunteer.command("queue", community.vent)
    volunteer.set_roles()
    assert "Only moderators" in volunteer.select(queue, "Open a case", "1. No reply yet").text


def test_a_flag_raises_one_card_at_once_and_does_not_say_who_flagged(community):
    missed = community.post(CHATTER)
    for member in (community.ben, community.cleo):
        answer = member.context_menu("Flag for support", missed)
        assert answer.ephemeral and "not a crisis service" in answer.text
    (card,) = community.after(seconds=1)
    assert card.title == "Flagged by a member" and missed.link in card.text
    assert "ben" not in card.text and str(community.ben.id) not in card.text and community.pings == []


def test_a_flagged_message_shows_its_replies_and_outlasts_an_edit(community):
    missed = community.post(CHATTER)
    community.ben.context_menu("Flag for support", missed)
    community.cleo.say(community.vent, phrases.WEAK, reply_to=missed)
    community.ana.edit(missed, phrases.MORE_CHATTER)
    (card,) = community.after(minutes=1)
    assert card.title == "Flagged by a member" and phrases.WEAK in card.text


def test_flagging_a_waiting_post_brings_its_one_card_forward(community):
    community.ben.context_menu("Flag for support", community.post())
    community.after(hours=2)
    assert community.titles == ["Flagged by a member"]


def test_each_member_may_flag_three_messages_an_hour(community):
    *allowed, fourth = (community.ana.say(community.vent, f"{CHATTER} {number}") for number in range(4))
    for message in allowed:
        community.ben.context_menu("Flag for support", message)
    assert "try again in" in community.ben.context_menu("Flag for support", fourth).text
    assert len(community.after(seconds=1)) == 3
    community.cleo.context_menu("Flag for support", fourth)
    assert len(community.after(seconds=1)) == 4


def test_what_heard_may_not_read_cannot_be_flagged(community):
    community.opt_out(community.ana)
    messages = (
        community.ana.say(community.vent, LONELY),
        community.cleo.say(community.guild.add_text_channel("general"), LONELY),
        community.guild.add_bot("QuoteBot").say(community.vent, LONELY),
    )
    for message in messages:
        assert "contact a moderator directly" in community.ben.context_menu("Flag for support", message).text
    assert community.after(hours=2) == []
