"""What Heard cannot judge is shown as unscored, and never called weak."""

import pytest

from bot.language import can_judge
from tests import phrases

UNJUDGEABLE = {
    "picture": lambda member, post: member.say(post.channel, attachments=["hug.png"], reply_to=post),
    "voice message": lambda member, post: member.send_voice_message(post.channel, reply_to=post),
    "gif": lambda member, post: member.say(post.channel, "https://tenor.com/view/hug-123", reply_to=post),
    "Spanish": lambda member, post: member.say(post.channel, phrases.SPANISH_REPLY, reply_to=post),
}


@pytest.mark.parametrize("kind", UNJUDGEABLE)
def test_a_reply_that_cannot_be_judged_is_unscored(community, kind):
    UNJUDGEABLE[kind](community.ben, community.post())
    (card,) = community.after(hours=1)
    assert card.title == "May still need a reply"
    assert "Unscored" in card.text and "weak" not in card.text


def test_a_few_words_beside_a_voice_message_do_not_make_it_weak(community):
    post = community.post()
    community.ben.say(community.vent, phrases.ALSO_WEAK, reply_to=post)
    community.ben.send_voice_message(community.vent, reply_to=post)
    (card,) = community.after(hours=1)
    assert "Unscored" in card.text and "weak" not in card.text


def test_a_picture_does_not_hide_the_support_beside_it(community):
    post = community.post()
    community.ben.say(community.vent, attachments=["hug.png"], reply_to=post)
    community.ben.say(community.vent, phrases.WARM, reply_to=post)
    assert community.after(hours=2) == []


def test_an_opted_out_members_reply_is_only_counted(community):
    community.opt_out(community.ben)
    reply = community.ben.say(community.vent, phrases.WARM, reply_to=community.post())
    (card,) = community.after(hours=1)
    assert "1 unscored reply" in card.text
    assert reply.link not in card.text and phrases.WARM_WORDS not in card.text and "weak" not in card.text

    reply.delete()
    community.settle()
    assert card.title == "No reply yet"


def test_a_chain_of_replies_passes_through_an_opted_out_member(community):
    community.opt_out(community.ben)
    unread = community.ben.say(community.vent, phrases.WEAK, reply_to=community.post())
    community.cleo.say(community.vent, phrases.WARM, reply_to=unread)
    assert community.after(hours=2) == []


@pytest.mark.parametrize(
    ("title", "text", "attachments"), [("Hoy", phrases.SPANISH_POST, []), ("this", "", ["screenshot.png"])]
)
def test_a_forum_post_that_cannot_be_read_still_gets_the_no_reply_card(community, title, text, attachments):
    post = community.ana.open_forum_post(community.forum, title, text, attachments=attachments)
    (card,) = community.after(hours=1)
    assert card.title == "No reply yet" and "Looking for" not in card.text

    community.ben.say(post.channel, phrases.SPANISH_REPLY)
    community.settle()
    assert card.title == "Answered"


@pytest.mark.parametrize("text", phrases.NOT_ENGLISH)
def test_other_languages_cannot_be_judged(text):
    assert not can_judge(text, has_media=False)


@pytest.mark.parametrize("text", phrases.ODD_ENGLISH)
def test_odd_english_can_be_judged(text):
    assert can_judge(text, has_media=False)
