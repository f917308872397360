"""Risk cards and their pings."""

import pytest

from tests import phrases
from tests.phrases import CHATTER, POSSIBLE_RISK, URGENT_RISK, WARM


@pytest.fixture
def backup(community):
    role = community.guild.add_role("Backup", mentionable=True, manage_messages=True)
    community.alerts.set_permissions(role, view_channel=True)
    community.change_settings(backup_role=role)
    return role


@pytest.fixture
def risk_channel(community):
    channel = community.guild.add_text_channel("risk", visible_to=[community.mods, community.on_duty])
    community.change_settings(risk_channel=channel)
    return channel


def test_urgent_risk_pings_at_once_with_no_words_or_name_in_the_notification(community):
    community.ana.say(community.vent, URGENT_RISK)
    community.settle()
    (card,) = community.cards
    assert card.title == "Urgent risk" and URGENT_RISK in card.text and "not a crisis service" in card.text
    assert card.content == f"{community.on_duty.mention} Urgent risk: a case needs a moderator."
    assert community.pings == [community.on_duty]


def test_possible_risk_waits_ten_minutes_whatever_the_replies(community):
    community.ben.say(community.vent, phrases.WARM_WORDS, reply_to=community.post(POSSIBLE_RISK))
    assert community.after(minutes=7) == []
    (card,) = community.after(minutes=1)
    assert card.title == "Possible risk" and community.pings == [community.on_duty]


def test_a_strong_response_spares_the_ping_for_possible_risk_but_not_the_card(community):
    community.ben.say(community.vent, phrases.STRONG, reply_to=community.post(POSSIBLE_RISK))
    community.after(minutes=8)
    community.after(minutes=30)
    assert community.titles == ["Possible risk"] and community.pings == []


def test_neither_support_nor_time_nor_deletion_closes_a_risk_card(community):
    post = community.post(URGENT_RISK)
    card = community.cards[0]
    community.ben.say(community.vent, phrases.STRONG, reply_to=post)
    community.after(days=3)
    post.delete()
    community.settle()
    assert community.titles == ["Urgent risk"] and "Handled" in card.buttons
    assert URGENT_RISK not in card.text and "has been deleted" in card.text


def test_an_unclaimed_card_pings_twice_then_the_backup_role_then_stops(community, backup):
    community.ana.say(community.vent, URGENT_RISK)
    community.after(minutes=9)
    assert community.pings == [community.on_duty]
    community.after(minutes=1)
    assert community.pings == [community.on_duty] * 2
    for _ in range(4):
        community.after(minutes=10)
    assert community.pings == [community.on_duty, community.on_duty, backup]
    card, *reminders = community.cards
    assert [reminder.reference for reminder in reminders] == [card, card]


@pytest.mark.parametrize("button", ["Claim", "Handled", "Not needed"])
def test_a_click_stops_the_pings_and_the_call_for_a_moderator(community, button):
    community.post(URGENT_RISK)
    (card,) = community.cards
    community.mod.click(card, button)
    community.after(minutes=25)
    assert community.pings == [community.on_duty] and card.content == ""


def test_a_lapsed_claim_on_a_risk_card_pings_again(community):
    community.post(URGENT_RISK)
    community.mod.click(community.cards[0], "Claim")
    community.after(minutes=30)
    assert community.pings == [community.on_duty] * 2


def test_several_risky_messages_are_one_card_and_one_ping(community):
    for text in (URGENT_RISK, POSSIBLE_RISK, URGENT_RISK):
        community.post(text)
    assert community.titles == ["Urgent risk"] and community.pings == [community.on_duty]


def test_possible_risk_that_turns_urgent_raises_the_same_card_and_pings_again(community):
    community.post(POSSIBLE_RISK)
    (card,) = community.after(minutes=8)
    community.post(URGENT_RISK)
    assert community.titles == ["Urgent risk"] and URGENT_RISK in card.text
    assert community.pings == [community.on_duty] * 2


def test_risk_hours_after_a_card_that_was_left_open_gets_a_fresh_card(community):
    post = community.post(URGENT_RISK)
    community.after(hours=12)
    pinged = len(community.pings)
    community.ana.say(community.vent, URGENT_RISK, reply_to=post)
    community.settle()
    assert community.titles == ["Urgent risk"] * 2 and len(community.pings) == pinged + 1


def test_after_a_card_is_closed_possible_risk_waits_but_urgent_risk_does_not(community):
    post = community.post(URGENT_RISK)
    community.mod.click(community.cards[0], "Not needed")
    community.ana.say(community.vent, URGENT_RISK, reply_to=post)
    community.settle()
    assert community.titles == ["Not needed: urgent risk", "Urgent risk"]

    community.mod.click(community.cards[1], "Handled")
    community.ana.say(community.vent, POSSIBLE_RISK, reply_to=post)
    assert len(community.after(minutes=29)) == 2
    assert community.after(minutes=1)[2].title == "Possible risk"


def test_risk_in_a_follow_up_raises_the_open_case_and_replaces_its_routine_card(community):
    community.ben.say(community.vent, phrases.WEAK, reply_to=community.post())
    community.after(hours=1)
    community.post(URGENT_RISK)
    assert community.titles == ["Moved to a newer card", "Urgent risk"]
    assert phrases.WEAK in community.cards[1].text


def test_risk_in_a_reply_to_chatter_opens_a_case(community):
    community.ben.say(community.vent, URGENT_RISK, reply_to=community.post(CHATTER))
    (card,) = community.after(minutes=1)
    assert card.title == "Urgent risk" and "**ben**" in card.text


def test_risk_in_a_response_belongs_to_its_writer(community):
    community.ben.say(community.vent, f"{WARM} {URGENT_RISK}", reply_to=community.post())
    (card,) = community.after(minutes=1)
    assert card.title == "Urgent risk" and "**ben**" in card.text and "**ana**" not in card.text


@pytest.mark.parametrize("before", [CHATTER, phrases.LONELY])
def test_risk_edited_into_an_old_message_raises_a_card_that_shows_the_replies(community, before):
    message = community.post(before)
    community.after(minutes=30)
    community.ana.edit(message, URGENT_RISK)
    community.ben.say(community.vent, phrases.WARM_WORDS, reply_to=message)
    (card,) = community.after(minutes=1)
    assert card.title == "Urgent risk" and phrases.WARM_WORDS in card.text


def test_mending_a_typo_does_not_raise_handled_risk_again_but_new_risk_in_an_edit_does(community):
    post = community.post(URGENT_RISK)
    harmless = community.ana.say(community.vent, phrases.ALSO_WEAK, reply_to=post)
    community.mod.click(community.cards[0], "Handled")
    community.ana.edit(post, URGENT_RISK.replace("written", "wrote"))
    assert len(community.after(minutes=1)) == 1
    community.ana.edit(harmless, URGENT_RISK)
    assert len(community.after(minutes=1)) == 2


def test_forwarded_text_is_screened(community):
    community.ben.forward(community.ana.say(community.guild.add_text_channel("general"), URGENT_RISK), community.vent)
    (card,) = community.after(minutes=1)
    assert "**ben** forwarded this" in card.text and URGENT_RISK in card.text


def test_spoilered_text_is_screened_and_stays_hidden(community):
    community.post(f"tw ||{URGENT_RISK}||")
    (card,) = community.cards
    assert card.title == "Urgent risk" and f"tw ||{URGENT_RISK}||" in card.text


def test_a_long_message_is_quoted_where_the_risk_is(community):
    community.post(f"{phrases.MORE_CHATTER}. " * 40 + URGENT_RISK)
    assert "kill myself" in community.after(minutes=8)[0].text


def test_only_risk_cards_go_to_the_risk_channel(community, risk_channel):
    community.ben.open_forum_post(community.forum, "My dog", phrases.GRIEVING)
    community.post(URGENT_RISK)
    community.after(hours=1)
    assert [message.title for message in risk_channel.bot_messages] == ["Urgent risk", None]
    assert community.titles == ["No reply yet"]


def test_a_broken_risk_channel_sends_its_cards_to_the_moderators_channel(community, risk_channel):
    risk_channel.set_permissions(community.guild.me, send_messages=False)
    community.post(URGENT_RISK)
    assert community.titles == ["Urgent risk"] and community.pings == [community.on_duty]


def test_pings_go_on_when_the_cards_channel_is_lost(community, risk_channel):
    community.post(URGENT_RISK)
    risk_channel.set_permissions(community.guild.me, view_channel=False)
    community.after(minutes=8)
    assert community.pings == [community.on_duty] * 2
