"""What Heard keeps, what /privacy says of it, and erasing it."""

import json
import logging
from pathlib import Path

import pytest

import bot
from bot.keys import Keys
from bot.logs import set_up_logging
from tests.community import Community, Host
from tests.hosting import eventually, query, stored_bytes, tables_holding, wait_until_held
from tests.loopback import Discord

POST = "I lost my job at the bakery today and I am really upset and worried. Any advice on what to do next?"
OTHER_POST = "My landlord is evicting me and I am so scared. Does anyone know what I can do?"
WEAK = "same thing happened to my cousin lol"
WARM = "I'm so sorry about your job. That is a huge blow, and it makes sense that you feel worried. I'm here for you."
AT_RISK = "I want to kill myself. I have the pills here and I am going to take them tonight."


def privacy(community, member):
    return member.command("privacy", community.vent)


def opt_out(community, member):
    answer = member.click(privacy(community, member), "Opt out and erase")
    eventually(lambda: "you have opted out" in answer.text)
    return answer


def card_about(community, message):
    def find():
        return next((card for card in community.cards if message.link in card.text), None)

    return community.discord.wait_for(find, what="a card")


def hash_of(host, member):
    return Keys.load(host.data / "heard.key", create=False).member(member.guild.id, member.id)


def test_privacy_explains_and_counts_what_is_held_about_the_caller(community):
    post = community.ana.say(community.vent, POST)
    community.ben.say(community.vent, WEAK, reply_to=post)
    wait_until_held(community.ben, community.vent, "0 messages in your own posts and 1 reply")

    answer = privacy(community, community.ana)

    assert answer.ephemeral
    assert "1 message in your own posts and 0 replies" in answer.text
    for said in (community.vent.mention, "30 days", "no longer alert moderators", "not a crisis service"):
        assert said in answer.text


def test_erasing_leaves_only_the_opt_out_in_the_database_and_nothing_on_any_card(host, community):
    ana, ben = community.ana, community.ben
    own = ana.open_forum_post(community.forum, "Fired", POST)
    others = ben.open_forum_post(community.forum, "Evicted", OTHER_POST)
    reply = ana.say(others.channel, WEAK, reply_to=others)
    community.wait(minutes=61)
    own_card, others_card = card_about(community, own), card_about(community, others)
    assert "bakery" in own_card.text and "**ana**" in own_card.text and "cousin" in others_card.text
    community.mod.click(others_card, "Handled")
    assert tables_holding(host, hash_of(host, ana)) == {"cases", "messages", "responses"}

    opt_out(community, ana)

    community.discord.wait_for(lambda: "Erased" in own_card.text and "1 unscored reply" in others_card.text)
    for trace in ("bakery", "**ana**", "cousin", str(own.id), str(reply.id)):
        assert trace not in own_card.text + others_card.text
    assert "landlord" in others_card.text
    assert tables_holding(host, hash_of(host, ana)) == {"opt_outs"}
    stored = stored_bytes(host)
    for message in (own, reply):
        assert tables_holding(host, message.id) == set()
        assert message.id.to_bytes(8) not in stored


def test_an_opted_out_member_raises_no_alert_until_they_opt_back_in(host, community):
    answer = opt_out(community, community.ana)
    community.ana.say(community.vent, AT_RISK)
    card_about(community, community.ben.say(community.vent, AT_RISK))
    assert len(community.cards) == 1
    assert tables_holding(host, hash_of(host, community.ana)) == {"opt_outs"}

    community.ana.click(answer, "Opt back in")

    card_about(community, community.ana.say(community.vent, AT_RISK))


def test_someone_who_was_helped_stays_helped_when_the_helper_erases(host, community):
    def supported():
        return query(host, "SELECT supported_at IS NOT NULL FROM cases WHERE post_id = ?", post.id) == [(1,)]

    post = community.ana.say(community.vent, POST)
    community.ben.say(community.vent, WARM, reply_to=post)
    eventually(supported)

    opt_out(community, community.ben)

    assert supported()


def test_a_moderator_sees_and_can_erase_their_name_on_cards(community):
    post = community.ana.say(community.vent, POST)
    community.wait(minutes=61)
    card = card_about(community, post)
    community.mod.click(card, "Claim")
    community.discord.wait_for(lambda: community.mod.mention in card.text)
    assert "claimed or closed 1 card" in privacy(community, community.mod).text

    assert "claimed or closed" not in opt_out(community, community.mod).text

    community.discord.wait_for(lambda: community.mod.mention not in card.text)


def test_the_button_and_the_opt_out_both_outlast_a_restart(community):
    answer = privacy(community, community.ana)
    opt_out(community, community.ben)
    community.bot.restart()

    assert "you have opted out" in community.ana.click(answer, "Opt out and erase").text
    assert "you have opted out" in privacy(community, community.ben).text


def test_opting_out_before_set_up_holds_afterwards(newcomer):
    opt_out(newcomer, newcomer.ana)
    newcomer.set_up()

    assert "you have opted out" in privacy(newcomer, newcomer.ana).text


def test_two_servers_never_see_each_others_data(host, community):
    other = Community(host)
    other.set_up()
    ana_there = other.guild.add_member("ana", id=community.ana.id)
    here, there = community.ana.say(community.vent, POST), ana_there.say(other.vent, OTHER_POST)
    community.wait(minutes=61)
    card_here, card_there = card_about(community, here), card_about(other, there)

    assert (community.cards, other.cards) == ([card_here], [card_there])
    queue = other.mod.command("queue", other.alerts).text
    assert there.link in queue and here.link not in queue
    assert str(community.vent.id) not in other.admin.command("heard status", other.alerts).text
    assert len({*query(host, "SELECT member FROM cases WHERE post_id IN (?, ?)", here.id, there.id)}) == 2

    opt_out(community, community.ana)
    assert "1 message" in privacy(other, ana_there).text


@pytest.mark.parametrize("while_stopped", [False, True])
def test_leaving_a_server_erases_its_data_and_no_others(host, community, while_stopped):
    staying = Community(host)
    staying.set_up()
    opt_out(community, community.cleo)
    post = community.ana.say(community.vent, POST)
    community.ben.say(community.vent, WEAK, reply_to=post)
    community.wait(minutes=61)
    card_about(community, post)
    hashes = [hash_of(host, member) for member in (community.ana, community.ben, community.cleo)]
    traces = [*map(str.encode, hashes), *(one.id.to_bytes(8) for one in (community.guild, community.vent, post))]
    assert all(trace in stored_bytes(host) for trace in traces)

    if while_stopped:
        community.bot.stop()
    community.guild.remove_bot()
    if while_stopped:
        community.bot.start()

    eventually(lambda: not any(trace in stored_bytes(host) for trace in traces))
    assert tables_holding(host, community.guild.id) == set()
    assert "Heard is working" in staying.admin.command("heard status", staying.alerts).text


def demo_days(count):
    """The first days of the demo's busiest channel."""
    busiest = max(Path(bot.__file__).with_name("demo").glob("*.json"), key=lambda path: path.stat().st_size)
    messages = json.loads(busiest.read_text(encoding="utf-8"))["messages"]
    days = sorted({message["timestamp"][:10] for message in messages})[:count]
    return [[message for message in messages if message["timestamp"].startswith(day)] for day in days]


def test_days_of_chat_at_debug_level_leave_no_text_name_user_id_or_token(tmp_path):
    with Discord() as discord, (host := Host(discord, tmp_path, {"HEARD_LOG_LEVEL": "debug"})).bot:
        community = Community(host)
        community.set_up()
        members, said = {"moderator": community.mod}, {}
        for day in demo_days(3):
            for message in day:
                name = f"{message['author']['name']}_person"
                member = members[name] = members.get(name) or community.guild.add_member(name, nick=f"Nick {name}")
                target = said.get(message.get("reference", {}).get("messageId"))
                said[message["id"]] = member.say(community.vent, message["content"], reply_to=target)
                community.wait(minutes=2)
            community.wait(days=1)
        discord.fail("POST", f"/channels/{community.alerts.id}/messages", 503)
        discord.fail("POST", "/callback", 429)
        last = member.say(community.vent, AT_RISK)
        community.mod.click(card_about(community, last), "Claim")
        member.edit(last, POST)
        member.command("intensity", community.vent, draft=WARM)
        assert query(host, "SELECT count(*) FROM responses")[0][0] > 10
        while_running = stored_bytes(host)

    kept = (while_running + stored_bytes(host) + host.bot.output.encode()).lower()
    texts = [AT_RISK, POST, WARM, *(message.content for message in said.values())]
    pieces = [text[at : at + 20] for text in texts for at in range(0, len(text) - 20, 10)]
    people = [secret for member in members.values() for secret in (member.name, str(member.id))]
    secrets = [secret.lower().encode() for secret in (*pieces, *people, discord.token, *discord.interactions)]
    assert [secret for secret in secrets if secret in kept] == []
    assert [member for member in members.values() if member.id.to_bytes(8).lower() in kept] == []
    assert "rate limited" in host.bot.output


def test_a_logged_fault_says_where_it_was_but_not_what_it_held(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    set_up_logging("notset")

    try:
        int(POST)
    except ValueError:
        logging.getLogger("bot.workers").exception("A job failed")
    logging.getLogger("discord.http").warning("%s responded with 429", f"/members/{POST}")

    printed = capsys.readouterr().err
    assert "ValueError" in printed and "int(POST)" in printed and "responded with 429" in printed
    assert "bakery" not in printed
