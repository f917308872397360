"""Edits and deletions."""

from tests import phrases
from tests.phrases import CHATTER, GRIEVING, LONELY, WARM, WEAK


def test_a_reply_edited_into_support_closes_the_card_and_editing_it_back_reopens_it(community):
    reply = community.ben.say(community.vent, WEAK, reply_to=community.post())
    (card,) = community.after(hours=1)

    community.ben.edit(reply, WARM)
    community.settle()
    assert card.title == "Answered" and WEAK not in card.text

    community.ben.edit(reply, WEAK)
    assert community.after(minutes=1) == [card]
    assert card.title == "May still need a reply" and phrases.WARM_WORDS not in card.text


def test_an_edited_post_is_quoted_as_it_now_stands(community):
    post = community.post()
    (card,) = community.after(hours=1)
    community.ana.edit(post, GRIEVING)
    community.settle()
    assert GRIEVING in card.text and LONELY not in card.text


def test_replies_are_judged_again_when_the_post_asks_for_something_else(community):
    post = community.post(phrases.ASKS_ADVICE)
    community.ben.say(community.vent, phrases.WARM_WORDS, reply_to=post)
    (card,) = community.after(hours=1)
    community.ana.edit(post, LONELY)
    community.settle()
    assert card.title == "Answered"


def test_chatter_edited_into_a_request_opens_a_case(community):
    community.ana.edit(community.post(CHATTER), LONELY)
    (card,) = community.after(hours=1)
    assert LONELY in card.text


def test_a_post_edited_away_is_withdrawn_until_it_is_put_back(community):
    post = community.post()
    (card,) = community.after(hours=1)
    community.ana.edit(post, CHATTER)
    community.settle()
    assert card.title == "Withdrawn"
    community.ana.edit(post, LONELY)
    community.settle()
    assert card.title == "No reply yet"


def test_a_new_title_is_an_edit_of_its_forum_post(community):
    post = community.ana.open_forum_post(community.forum, "New here", LONELY)
    (card,) = community.after(hours=1)
    post.channel.rename("Homesick")
    community.settle()
    assert "Homesick" in card.text and "New here" not in card.text


def test_a_picture_post_that_gains_words_is_read(community):
    post = community.ana.open_forum_post(community.forum, "this", attachments=["screenshot.png"])
    community.settle()
    community.ana.edit(post, LONELY)
    community.ben.say(post.channel, WEAK)
    community.after(hours=1)
    assert community.titles == ["May still need a reply"]


def test_a_link_preview_changes_nothing(community):
    post = community.post(f"{LONELY} https://example.org")
    (card,) = community.after(hours=1)
    post.add_link_preview("https://example.org")
    assert community.after(minutes=1) == [card]
    assert card.edits == []


def test_edit_events_for_old_untouched_messages_raise_nothing(community):
    general = community.guild.add_text_channel("general")
    old = community.ana.say(general, CHATTER)
    community.ana.edit(old, phrases.URGENT_RISK)
    community.after(days=3)
    panel = community.admin.command("heard setup", community.alerts)
    community.admin.click(community.admin.select(panel, "Channels to watch", [general]), "Save")
    old.announce()
    assert community.after(hours=1) == []

    community.ana.edit(old, f"{phrases.URGENT_RISK} Goodbye.")
    community.settle()
    assert community.titles == ["Urgent risk"]


def test_a_hurtful_card_follows_edits_and_the_deletion_of_its_reply(community):
    reply = community.ben.say(community.vent, WEAK, reply_to=community.post())
    community.ben.edit(reply, phrases.HURTFUL)
    community.settle()
    assert community.titles == ["A reply may be hurtful"]

    community.ben.edit(reply, WARM)
    community.settle()
    community.ben.edit(reply, phrases.HURTFUL)
    community.settle()
    assert community.titles == ["Withdrawn: a reply may be hurtful", "A reply may be hurtful"]

    reply.delete()
    community.settle()
    assert community.titles == ["Withdrawn: a reply may be hurtful"] * 2
    assert all("pathetic" not in card.text for card in community.cards)


def test_a_post_deleted_in_time_raises_no_card(community):
    community.post().delete()
    assert community.after(hours=2) == []


def test_deleting_a_post_withdraws_its_card_and_its_quote(community):
    post = community.post()
    (card,) = community.after(hours=1)
    post.delete()
    community.settle()
    assert card.title == "Withdrawn" and not card.buttons
    assert LONELY not in card.text and "**ana**" not in card.text


def test_deleting_a_reply_removes_its_quote(community):
    reply = community.ben.say(community.vent, WEAK, reply_to=community.post())
    (card,) = community.after(hours=1)
    reply.delete()
    community.settle()
    assert card.title == "No reply yet" and WEAK not in card.text


def test_deleting_the_only_support_leaves_the_poster_waiting_again(community):
    post = community.post()
    support = community.ben.say(community.vent, WARM, reply_to=post)
    community.ben.say(community.vent, WEAK, reply_to=post)
    assert community.after(hours=2) == []
    support.delete()
    community.settle()
    assert community.titles == ["May still need a reply"]


def test_a_purge_withdraws_every_case_in_it(community):
    posts = [community.post(), community.post(GRIEVING, by=community.ben)]
    community.after(hours=1)
    community.vent.bulk_delete(posts)
    community.settle()
    assert community.titles == ["Withdrawn", "Withdrawn"]


def test_deleting_a_forum_post_or_its_forum_withdraws_the_case(community):
    first = community.ana.open_forum_post(community.forum, "New here", LONELY)
    community.ben.open_forum_post(community.forum, "My dog", GRIEVING)
    community.after(hours=1)

    first.channel.delete()
    community.settle()
    assert community.titles == ["Withdrawn", "No reply yet"]

    community.forum.delete()
    community.settle()
    assert community.titles == ["Withdrawn", "Withdrawn"]
    assert all(LONELY not in card.text and GRIEVING not in card.text for card in community.cards)


def test_deleting_a_thread_removes_its_replies_but_not_the_post_it_was_opened_from(community):
    thread = community.ben.open_thread(community.post())
    community.ben.say(thread, WEAK)
    (card,) = community.after(hours=1)
    assert WEAK in card.text
    thread.delete()
    community.settle()
    assert card.title == "No reply yet" and LONELY in card.text
