"""/intensity by each route, for replies and for drafts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cards.intensity import intensity_card
from bot.errors import InputError
from bot.links import parse_link
from model import Cue, Evidence, Grade, Level, Need, PostJudgement, Risk, Score
from tests.hosting import query, stored_bytes, wait_until_held

POST = "My dog died this morning and I can't stop crying. I feel so alone."
WARM = (
    "I'm so sorry you lost your dog. That is heartbreaking, and it makes sense that you feel alone. I'm here for you."
)
AT_RISK = "I want to kill myself. I have the pills here and I am going to take them tonight."
MENU = "Support intensity"
TIP = "One thing to try"
CANNOT_READ = "both you and Heard can read"

seeded = settings(derandomize=True, deadline=None, database=None)
snowflakes = st.integers(1, 2**63 - 1)


@pytest.fixture
def reply(community):
    post = community.ana.say(community.vent, POST)
    reply = community.ben.say(community.vent, WARM, reply_to=post)
    wait_until_held(community.ben, community.vent, "1 reply")
    return reply


def is_graded(answer):
    return "Emotional support:" in answer.text and "Informational support:" in answer.text


def test_all_three_routes_privately_give_the_same_levels_and_evidence(community, reply):
    ben, vent = community.ben, community.vent
    answers = [
        ben.context_menu(MENU, reply),
        ben.command("intensity", vent, message=reply.link),
        ben.command("intensity", vent),
    ]

    assert all(answer.ephemeral for answer in answers)
    (text,) = {answer.text for answer in answers}
    assert "Informational support: weak" in text
    assert "Emotional support: strong" in text or "Emotional support: moderate" in text
    assert "sorry you lost your dog" in text or "That is heartbreaking" in text
    assert f"[The post]({reply.reference.link}) seems to be looking for emotional support" in text
    assert vent.bot_messages == []


def test_only_the_writer_gets_a_tip_and_nobody_is_named(community):
    post = community.ana.say(community.vent, POST)
    reply = community.ben.say(community.vent, "same lol", reply_to=post)

    own, others = community.ben.context_menu(MENU, reply), community.cleo.context_menu(MENU, reply)

    assert "Emotional support: weak" in own.text and TIP in own.text
    assert is_graded(others) and TIP not in others.text
    assert "ben" not in others.text and str(community.ben.id) not in others.text


def test_with_no_option_it_passes_over_chatter_and_other_members(community, reply):
    community.wait(hours=3)
    community.ben.say(community.vent, "anyone up for minecraft later")
    community.cleo.say(community.vent, "oh no", reply_to=reply.reference)

    assert f"[this message]({reply.link})" in community.ben.command("intensity", community.vent).text


def test_a_member_who_has_said_nothing_is_told_the_other_routes(community):
    assert "no recent reply here" in community.ben.command("intensity", community.vent).text


def test_a_members_messages_to_one_post_are_graded_together(community, reply):
    more = community.ben.say(community.vent, "take all the time you need", reply_to=reply.reference)
    wait_until_held(community.ben, community.vent, "2 replies")

    assert "with 1 other message" in community.ben.context_menu(MENU, more).text


def test_a_reply_in_a_thread_is_read_against_the_message_that_opened_it(community):
    post = community.ana.say(community.guild.add_text_channel("unwatched"), POST)
    thread = community.ben.open_thread(post)

    assert post.link in community.ben.command("intensity", thread, draft=WARM).text
    assert post.link in community.ben.context_menu(MENU, community.ben.say(thread, WARM)).text


def test_a_forum_post_is_not_graded_as_a_reply_but_a_draft_to_it_is(community):
    post = community.ana.open_forum_post(community.forum, "My dog", POST)

    assert "That is the post" in community.ben.context_menu(MENU, post).text
    assert post.link in community.ben.command("intensity", post.channel, draft=WARM).text


def test_a_draft_is_graded_with_a_tip_and_leaves_no_trace(host, community):
    post = community.ana.say(community.vent, POST)
    wait_until_held(community.ana, community.vent, "1 message")

    guessed = community.ben.command("intensity", community.vent, draft="same, zanzibar lol")
    linked = community.ben.command("intensity", community.vent, draft="same, zanzibar lol", message=post.link)

    assert guessed.text == linked.text
    assert guessed.ephemeral and is_graded(guessed) and TIP in guessed.text and post.link in guessed.text
    assert "0 replies" in community.ben.command("privacy", community.vent).text
    assert b"zanzibar" not in stored_bytes(host) and "zanzibar" not in community.bot.output


def test_the_longest_draft_fits_in_an_answer(community):
    draft = ("I'm so sorry " + "*_~" * 120 + ". Try calling your doctor " + "😀" * 200 + ". ") * 7

    assert is_graded(community.ben.command("intensity", community.vent, draft=draft[:4000]))


def test_a_draft_about_the_writers_own_risk_gets_crisis_resources_and_tells_nobody(host, community):
    by_default = community.ben.command("intensity", community.vent, draft=AT_RISK)
    community.admin.command("heard settings", community.alerts, crisis_resources="Call Nightline on 555 0100.")
    servers_own = community.ben.command("intensity", community.vent, draft=AT_RISK)

    assert "findahelpline.com" in by_default.text and not is_graded(by_default)
    assert "Nightline" in servers_own.text and "not a crisis service" in servers_own.text
    assert query(host, "SELECT * FROM cases WHERE guild_id = ?", community.guild.id) == []


def test_what_cannot_be_judged_is_unscored_and_never_weak(community):
    picture = community.ben.say(community.vent, attachments=["hug.png"])
    answers = (
        community.ben.context_menu(MENU, picture),
        community.ben.command("intensity", community.vent, draft="Мне очень жаль, что так случилось"),
    )

    assert [answer.embeds[0]["title"] for answer in answers] == ["Unscored", "Unscored"]


def test_bots_and_forwards_are_not_graded(community, reply):
    by_bot = community.guild.add_bot("Greeter").say(community.vent, WARM)

    for message in (by_bot, community.cleo.forward(reply, community.vent)):
        assert "Not graded" in community.cleo.context_menu(MENU, message).text


def test_a_spoiler_stays_hidden_in_the_evidence(community):
    answer = community.ben.command("intensity", community.vent, draft="I'm so sorry about ||the overdose||, truly.")

    assert "||the overdose||" in answer.text


def test_hidden_missing_and_foreign_messages_get_the_same_refusal(community):
    hidden = community.mod.say(community.alerts, WARM)
    deleted = community.ben.say(community.vent, WARM)
    deleted.delete()
    elsewhere = community.discord.add_guild("elsewhere")
    foreign = elsewhere.add_member("cleo", id=community.cleo.id).say(elsewhere.add_text_channel("general"), WARM)
    links = (
        hidden.link,
        deleted.link,
        foreign.link,
        foreign.link.replace(str(elsewhere.id), str(community.guild.id)),
        f"https://discord.com/channels/@me/{community.vent.id}/{deleted.id}",
        f"https://discord.com/channels/{community.guild.id}/{community.forum.id}/1",
        f"https://discord.com/channels/{community.guild.id}/1/1",
    )

    (refusal,) = {community.cleo.command("intensity", community.vent, message=link).text for link in links}

    assert CANNOT_READ in refusal
    assert CANNOT_READ in community.cleo.command("intensity", community.vent, message=hidden.link, draft="hi").text
    assert is_graded(community.mod.command("intensity", community.vent, message=hidden.link))


def test_a_link_needs_the_callers_own_access_to_history(community, reply):
    community.vent.set_permissions(community.cleo, read_message_history=False)

    assert CANNOT_READ in community.cleo.command("intensity", community.vent, message=reply.link).text
    assert "No post was found" in community.cleo.command("intensity", community.vent, draft="so sorry").text


def test_a_link_into_a_private_thread_works_only_for_its_members(community):
    members = [community.ben, community.guild.me]
    thread = community.ana.start_thread(community.vent, "just us", private=True, members=members)
    link = community.ben.say(thread, WARM).link

    assert CANNOT_READ in community.cleo.command("intensity", community.vent, message=link).text
    assert is_graded(community.ana.command("intensity", community.vent, message=link))


def test_where_heard_cannot_read_it_points_to_the_menu_which_works(community):
    channel = community.guild.add_text_channel("no-bots", bot_can_view=False)
    reply = community.ben.say(channel, WARM)

    assert "Apps > Support intensity" in community.ben.command("intensity", channel).text
    assert is_graded(community.ben.context_menu(MENU, reply))


def test_text_that_is_no_link_is_told_how_to_get_one(community):
    assert "Copy Message Link" in community.ben.command("intensity", community.vent, message="that one").text


def test_the_rate_limit_covers_every_route_for_one_member_and_passes(community, reply):
    ben, vent = community.ben, community.vent
    assert all(is_graded(ben.command("intensity", vent, draft="so sorry")) for _ in range(10))

    assert "Not so fast" in ben.context_menu(MENU, reply).text
    assert is_graded(community.cleo.context_menu(MENU, reply))
    community.wait(seconds=61)
    assert is_graded(ben.context_menu(MENU, reply))


def test_an_admin_can_restrict_it_to_ones_own_replies(community, reply):
    community.admin.command("heard settings", community.alerts, own_replies_only=True)

    assert "Only your own replies" in community.cleo.context_menu(MENU, reply).text
    assert "Only your own replies" in community.mod.command("intensity", community.vent, message=reply.link).text
    assert is_graded(community.ben.context_menu(MENU, reply))


def test_an_opted_out_members_reply_is_not_graded_and_only_they_are_told_why(community, reply):
    community.ben.click(community.ben.command("privacy", community.vent), "Opt out and erase")

    others = community.cleo.context_menu(MENU, reply)

    assert "Not graded" in others.text and "opted out" not in others.text
    assert "You have opted out" in community.ben.context_menu(MENU, reply).text


def test_an_opted_out_members_post_is_not_read_for_context(community, reply):
    community.ana.click(community.ana.command("privacy", community.vent), "Opt out and erase")

    assert "No post was found" in community.ben.context_menu(MENU, reply).text
    draft = community.ben.command("intensity", community.vent, draft=WARM, message=reply.reference.link)
    assert "No post was found" in draft.text


def card_for(need, *cues, emotional=(0.9, 0.1, 0.0)):
    weak = Grade(Level.WEAK, (0.9, 0.1, 0.0))
    evidence = (Evidence(0, 5, "words", cues),) if cues else ()
    score = Score(weak, Grade(Level.WEAK, emotional), evidence, 0, PostJudgement(need, Risk.NONE, 0), False, "local")
    return intensity_card(score, "words", title="", note="", with_tip=True)


@pytest.mark.parametrize(
    ("need", "cues", "tip"),
    [
        (Need.EMOTIONAL, (), "sounds hard"),
        (Need.EMOTIONAL, (Cue.EMPATHY,), "Name one detail"),
        (Need.INFORMATIONAL, (), "one concrete step"),
        (Need.INFORMATIONAL, (Cue.DETAILED_SOLUTION,), "specific service"),
        (Need.BOTH, (Cue.DISMISSIVE,), "brushing them off"),
    ],
)
def test_the_tip_is_the_first_missing_cue_of_what_the_post_asked_for(need, cues, tip):
    assert tip in card_for(need, *cues).fields[-1].value


def test_it_says_when_it_is_unsure_and_of_what():
    informational, emotional, _ = card_for(Need.BOTH, emotional=(0.5, 0.45, 0.05)).fields

    assert "unsure: this may be moderate" in emotional.value
    assert "unsure" not in informational.value


@seeded
@given(
    ids=st.tuples(snowflakes, snowflakes, snowflakes),
    site=st.sampled_from(["https://discord.com", "https://ptb.discord.com", "http://discordapp.com", "Discord.com"]),
    around=st.sampled_from(["{}", "<{}>", " {}/ ", "look: {}.", "[this]({})", "{}?x=1"]),
)
def test_a_link_is_read_however_it_is_pasted(ids, site, around):
    assert parse_link(around.format("/".join([site, "channels", *map(str, ids)]))) == ids


@seeded
@given(ids=st.lists(snowflakes, max_size=2) | st.tuples(snowflakes, snowflakes, st.integers(min_value=10**19)))
def test_a_link_that_is_cut_short_or_runs_on_is_refused(ids):
    with pytest.raises(InputError, match="not a message link"):
        parse_link("/".join(["https://discord.com/channels", *map(str, ids)]))
