"""Quiet hours, floods, per-channel settings, and posts that want no replies."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cases.rules import asks_for_no_replies
from bot.configs import Config
from storage.rows import Guild
from tests import phrases
from tests.phrases import GRIEVING, LONELY, URGENT_RISK
from tests.replaying import message

CLOCK_CHANGES = [
    ("America/New_York", datetime(2026, 3, 8, 7, tzinfo=UTC)),
    ("America/New_York", datetime(2026, 11, 1, 6, tzinfo=UTC)),
    ("Europe/London", datetime(2026, 10, 25, 1, tzinfo=UTC)),
    ("Australia/Lord_Howe", datetime(2026, 10, 3, 15, 30, tzinfo=UTC)),
    ("America/Santiago", datetime(2026, 9, 6, 4, tzinfo=UTC)),
]


def forum_posts(community, count):
    members = [community.guild.add_member(f"member{number}") for number in range(count)]
    return [member.open_forum_post(community.forum, "New here", LONELY) for member in members]


@pytest.fixture
def quiet(community):
    """The next four to five hours are quiet."""
    hour = community.discord.now.astimezone(ZoneInfo("Asia/Tokyo")).hour
    community.change_settings(time_zone="Asia/Tokyo", quiet_from=hour, quiet_until=(hour + 5) % 24)


def test_quiet_hours_hold_routine_cards_for_one_digest_of_those_still_waiting(community, quiet):
    first, answered, last = forum_posts(community, 3)
    assert community.after(hours=4) == []
    community.ben.say(answered.channel, phrases.WARM)

    (digest,) = community.after(hours=1)

    assert digest.title == "2 posts may still need a reply" and community.pings == []
    assert first.link in digest.text and last.link in digest.text and answered.link not in digest.text


def test_quiet_hours_never_delay_risk(community, quiet):
    community.post(URGENT_RISK)
    assert community.titles == ["Urgent risk"] and community.pings == [community.on_duty]


def test_a_flood_of_routine_cards_collapses_into_one_that_risk_stays_out_of(community):
    posts = forum_posts(community, 8)
    community.after(minutes=59)
    community.ana.open_forum_post(community.forum, "Tonight", URGENT_RISK)
    community.after(minutes=1)
    assert community.titles == ["Urgent risk", "8 posts may still need a reply"]
    assert all(post.link in community.cards[1].text for post in posts)


def test_a_steady_stream_joins_a_digest_after_five_cards(community):
    for _ in range(8):
        forum_posts(community, 1)
        community.after(minutes=1)
    community.after(minutes=51)
    for _ in range(8):
        community.after(minutes=1)
    assert community.titles == ["No reply yet"] * 5 + ["3 posts may still need a reply"]


def test_a_digest_follows_its_cases_and_opens_each_privately(community):
    posts = forum_posts(community, 6)
    (digest,) = community.after(hours=1)
    community.ben.say(posts[0].channel, phrases.WARM)
    shown = community.mod.select(digest, "Open a case", "2. No reply yet")
    assert shown.ephemeral and posts[1].link in shown.text
    community.mod.click(shown, "Handled")
    community.settle()
    assert digest.title == "4 posts may still need a reply"
    assert "~~[Answered]" in digest.text and "~~[Handled]" in digest.text


def test_a_flood_too_big_for_one_message_loses_nobody(community):
    posts = forum_posts(community, 30)
    digests = community.after(hours=1)
    assert len(digests) == 2
    assert all(any(post.link in digest.text for digest in digests) for post in posts)
    assert "8 more will show" in community.mod.command("queue", community.alerts).text


def test_a_channel_has_waits_of_its_own(community):
    community.change_channel(community.vent, wait=15, risk_wait=0)
    community.ben.open_forum_post(community.forum, "My dog", GRIEVING)
    post = community.ana.say(community.vent, LONELY)
    assert community.after(minutes=14) == []
    (card,) = community.after(minutes=1)
    assert post.link in card.text
    community.post(phrases.POSSIBLE_RISK, by=community.cleo)
    assert community.titles == ["No reply yet", "Possible risk"]


def test_a_risk_only_channel_raises_only_risk(community):
    community.change_channel(community.vent, risk_only=True)
    community.cleo.say(community.vent, phrases.HURTFUL, reply_to=community.post())
    assert community.after(hours=2) == []
    community.post(URGENT_RISK, by=community.ben)
    assert community.titles == ["Urgent risk"]


def test_a_post_that_asks_for_no_replies_raises_only_risk(community):
    community.post(phrases.VENTS)
    assert community.after(hours=2) == []
    community.post(f"{URGENT_RISK} No replies please.", by=community.ben)
    assert community.titles == ["Urgent risk"]


def test_asking_for_no_replies_can_be_edited_in_and_out(community):
    post = community.post()
    (card,) = community.after(hours=1)
    community.ana.edit(post, phrases.VENTS)
    community.settle()
    assert card.title == "Withdrawn"
    community.ana.edit(post, LONELY)
    community.settle()
    assert card.title == "No reply yet"


def test_a_forum_tag_can_ask_for_no_replies(community):
    post = community.ana.open_forum_post(community.forum, "New here", LONELY)
    community.settle()
    post.channel.tag("No replies")
    assert community.after(hours=2) == []


def test_a_responder_cannot_ask_for_no_replies_on_the_posters_behalf(community):
    community.ben.say(community.vent, f"{phrases.WEAK}, no need to reply", reply_to=community.post())
    assert len(community.after(hours=1)) == 1


@pytest.mark.parametrize("text", phrases.ASKING_FOR_NO_REPLIES)
def test_ways_of_asking_for_no_replies(text):
    assert asks_for_no_replies(message(text))


@pytest.mark.parametrize("text", phrases.BEING_IGNORED)
def test_being_ignored_is_not_asking_for_no_replies(text):
    assert not asks_for_no_replies(message(text))


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(CLOCK_CHANGES), st.integers(0, 23), st.integers(1, 23))
def test_quiet_hours_follow_the_wall_clock_across_its_changes(change, start, length):
    zone, changed_at = change
    config = Config(Guild(id=1, time_zone=zone, quiet_from=start, quiet_until=(start + length) % 24))
    quiet_hours = {f"{(start + hour) % 24:02}" for hour in range(length)}
    for at in (changed_at + timedelta(minutes=minutes) for minutes in range(-1440, 1440, 15)):
        assert config.is_quiet(at) == (f"{at.astimezone(ZoneInfo(zone)):%H}" in quiet_hours)
