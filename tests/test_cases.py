"""Which messages open a case, which answer one, and what counts as support."""

import pytest

from tests import phrases
from tests.phrases import ASKS_ADVICE, CHATTER, GRIEVING, LONELY, WARM, WEAK


def test_a_weakly_answered_post_gets_one_private_card_after_an_hour(community):
    post = community.post()
    reply = community.ben.say(community.vent, WEAK, reply_to=post)
    assert community.after(minutes=57) == []

    (card,) = community.after(minutes=1)

    assert card.title == "May still need a reply"
    assert f"“{LONELY}”" in card.text
    assert f"[Informational: weak · Emotional: weak]({reply.link})\n> “{WEAK}”" in card.text
    assert f"<t:{int(post.created_at.timestamp())}:R>" in card.text
    assert post.link in card.text and reply.link in card.text
    assert "**ben**" not in card.text
    assert community.after(hours=12) == [card]
    assert community.vent.bot_messages == [] and community.pings == []


def test_an_unanswered_post_says_so_and_what_it_is_looking_for(community):
    community.post(ASKS_ADVICE)
    (card,) = community.after(hours=1)
    assert card.title == "No reply yet"
    assert "Looking for advice" in card.text


def test_cards_come_on_the_bots_own_tick(community):
    community.post()
    community.wait(hours=1)
    community.discord.wait_for(lambda: community.titles == ["No reply yet"])


@pytest.mark.parametrize(("asked", "answer"), [(LONELY, WARM), (ASKS_ADVICE, phrases.GOOD_ADVICE)])
def test_a_supported_post_raises_no_card(community, asked, answer):
    community.ben.say(community.vent, answer, reply_to=community.post(asked))
    assert community.after(hours=2) == []


def test_chatter_opens_no_case(community):
    community.ana.say(community.vent, CHATTER)
    community.ben.say(community.vent, phrases.MORE_CHATTER)
    community.cleo.open_forum_post(community.forum, *phrases.FORUM_CHATTER)
    assert community.after(hours=2) == []


def test_a_channel_that_is_not_watched_is_not_read(community):
    community.ana.say(community.guild.add_text_channel("general"), phrases.URGENT_RISK)
    assert community.after(hours=2) == []


def test_a_card_is_edited_in_place_and_closes_itself_on_support(community):
    post = community.post()
    (card,) = community.after(hours=1)

    community.ben.say(community.vent, WEAK, reply_to=post)
    assert community.after(minutes=1) == [card]
    assert card.title == "May still need a reply"

    community.cleo.say(community.vent, WARM, reply_to=post)
    assert community.after(minutes=1) == [card]
    assert card.title == "Answered" and not card.buttons
    assert f"“{phrases.WARM_WORDS}” — *empathy" in card.text


def test_a_routine_card_expires_two_days_after_its_post(community):
    community.post()
    (card,) = community.after(hours=47)
    assert card.title == "No reply yet"
    community.after(hours=1)
    assert card.title == "Expired"


def test_a_chain_of_replies_leads_back_to_the_post(community):
    first = community.ben.say(community.vent, WEAK, reply_to=community.post())
    second = community.mod.say(community.vent, phrases.ALSO_WEAK, reply_to=first)
    community.cleo.say(community.vent, WARM, reply_to=second)
    assert community.after(hours=2) == []


@pytest.mark.parametrize("address", ["mention", "name"])
def test_addressing_a_poster_picks_their_case_over_a_newer_one(community, address):
    community.post()
    newer = community.post(GRIEVING, by=community.ben)
    community.cleo.say(community.vent, f"{getattr(community.ana, address)} {phrases.WARM_WORDS}")
    (card,) = community.after(hours=2)
    assert newer.link in card.text and card.title == "No reply yet"


def test_warm_words_just_after_a_post_answer_it_without_the_reply_button(community):
    community.post()
    community.ben.say(community.vent, WARM)
    assert community.after(hours=2) == []


def test_chatter_just_after_a_post_is_not_a_reply(community):
    community.post()
    community.ben.say(community.vent, CHATTER)
    community.after(hours=1)
    assert community.titles == ["No reply yet"]


def test_warm_words_in_reply_to_something_else_do_not_silence_a_post(community):
    chatter = community.ben.say(community.vent, phrases.MORE_CHATTER)
    community.post()
    community.cleo.say(community.vent, WARM, reply_to=chatter)
    community.after(hours=1)
    assert community.titles == ["No reply yet"]


def test_a_posters_burst_is_one_post(community):
    community.ana.say(community.vent, LONELY)
    community.after(seconds=20)
    community.ana.say(community.vent, phrases.MORE_OF_THE_POST)
    (card,) = community.after(hours=2)
    assert f"{LONELY} / {phrases.MORE_OF_THE_POST}" in card.text


def test_all_that_one_member_says_is_one_response(community):
    post = community.post()
    community.ben.say(community.vent, WEAK, reply_to=post)
    community.ben.say(community.vent, phrases.ALSO_WEAK, reply_to=post)
    (card,) = community.after(hours=1)
    assert "Reply 1" in card.text and "Reply 2" not in card.text


def test_a_later_lol_does_not_undo_support(community):
    post = community.post()
    for text in (WARM, WEAK, CHATTER, phrases.MORE_CHATTER):
        community.ben.say(community.vent, text, reply_to=post)
    assert community.after(hours=2) == []


def test_a_follow_up_opens_no_second_case(community):
    post = community.post()
    community.ben.say(community.vent, WEAK, reply_to=post)
    community.after(minutes=5)
    community.ana.say(community.vent, phrases.FOLLOW_UP)
    (card,) = community.after(hours=3)
    assert post.link in card.text


def test_a_posters_own_words_are_never_a_response(community):
    post = community.post()
    community.after(minutes=5)
    community.ana.say(community.vent, phrases.STRONG, reply_to=post)
    community.after(hours=1)
    assert community.titles == ["No reply yet"]


def test_answering_with_a_problem_of_ones_own_is_a_new_post(community):
    post = community.post(ASKS_ADVICE)
    own = community.ben.say(community.vent, GRIEVING, reply_to=post)
    first, second = community.after(hours=2)
    assert post.link in first.text and own.link not in first.text
    assert own.link in second.text


def test_a_forum_posts_title_is_part_of_it(community):
    community.ana.open_forum_post(community.forum, phrases.LONELY_TITLE, "title")
    (card,) = community.after(hours=1)
    assert f"“{phrases.LONELY_TITLE} title”" in card.text


def test_a_forum_post_is_answered_in_its_own_thread_only(community):
    answered = community.ana.open_forum_post(community.forum, "New here", LONELY)
    waiting = community.ben.open_forum_post(community.forum, "My dog", GRIEVING)
    community.cleo.say(answered.channel, WARM)
    (card,) = community.after(hours=2)
    assert waiting.link in card.text
    assert answered.channel.bot_messages == waiting.channel.bot_messages == []


def test_a_thread_opened_from_a_post_continues_its_case(community):
    thread = community.ben.open_thread(community.post())
    (card,) = community.after(hours=1)
    assert card.title == "No reply yet"
    community.ben.say(thread, WARM)
    community.settle()
    assert card.title == "Answered"


def test_forwards_system_messages_bots_and_webhooks_are_not_replies(community):
    elsewhere = community.ben.say(community.guild.add_text_channel("general"), WARM)
    post = community.ana.open_forum_post(community.forum, "New here", LONELY)
    community.ben.forward(elsewhere, post.channel)
    community.cleo.announce_joining(post.channel)
    community.guild.add_bot("HugBot").say(post.channel, WARM, reply_to=post)
    community.discord.post_by_webhook(post.channel, WARM, name="Daily kindness")
    community.after(hours=1)
    assert community.titles == ["No reply yet"]


def test_a_bot_opens_no_case(community):
    community.guild.add_bot("QuoteBot").say(community.vent, phrases.URGENT_RISK)
    assert community.after(hours=2) == []


def test_a_bare_offer_to_talk_keeps_its_level_but_is_not_support(community):
    community.ben.say(community.vent, phrases.OFFER, reply_to=community.post())
    (card,) = community.after(hours=1)
    assert card.title == "May still need a reply"
    assert "Emotional: weak" not in card.text and "contact offer" in card.text


def test_an_offer_to_talk_with_warmth_is_support(community):
    community.ben.say(community.vent, f"{phrases.WARM_WORDS} {phrases.OFFER}", reply_to=community.post())
    assert community.after(hours=2) == []


@pytest.mark.parametrize(
    ("asked", "answer", "level"),
    [(LONELY, phrases.SOME_ADVICE, "Informational"), (ASKS_ADVICE, phrases.WARM_WORDS, "Emotional")],
)
def test_moderate_support_of_the_wrong_kind_is_not_enough(community, asked, answer, level):
    community.ben.say(community.vent, answer, reply_to=community.post(asked))
    (card,) = community.after(hours=1)
    assert card.title == "May still need a reply" and f"{level}: moderate" in card.text


def test_strong_support_of_either_kind_is_enough(community):
    community.ben.say(community.vent, phrases.STRONG, reply_to=community.post(ASKS_ADVICE))
    assert community.after(hours=2) == []


def test_a_hurtful_reply_gets_one_card_of_its_own_even_on_a_supported_case(community):
    post = community.post()
    community.ben.say(community.vent, WARM, reply_to=post)
    hurtful = community.cleo.say(community.vent, phrases.HURTFUL, reply_to=post)
    community.cleo.say(community.vent, phrases.HURTFUL, reply_to=post)
    (card,) = community.after(seconds=1)
    assert card.title == "A reply may be hurtful"
    assert f"[Go to the message]({hurtful.link})" in card.text
    assert card.text.count(phrases.HURTFUL) == 1 and post.content in card.text and WARM not in card.text
    assert community.after(hours=2) == [card] and community.pings == []


def test_a_card_shows_four_replies_and_counts_the_rest(community):
    post = community.post()
    for number in range(6):
        community.guild.add_member(f"member{number}").say(community.vent, WEAK, reply_to=post)
    (card,) = community.after(hours=1)
    assert "Reply 4" in card.text and "Reply 5" not in card.text and "2 more replies" in card.text
