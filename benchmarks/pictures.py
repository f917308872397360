"""Makes the README's pictures from what the real bot sends: `python -m benchmarks.pictures [--all] [OUT]`.

It needs `chromium` on PATH, `simcord[screenshot]` and `linkify-it-py<3`. All that members say here is invented.
"""

import argparse
import asyncio
import tempfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.screenshots import Shot, draw
from bot.exports import read_export
from tests import phrases
from tests.community import Community, Host
from tests.loopback import Discord

ROOT = Path(__file__).parents[1]
DEMO_MONDAY = datetime(2026, 12, 7, tzinfo=UTC)
LONGEST_STEP = timedelta(minutes=2)  # The report may count a longer jump of the clock as downtime.
WEAK_REPLIES = ("Same here, I moved last year too.", "How long ago did you move?")
DRAFT = "I'm so sorry, that sounds really hard. Maybe you could try joining a local club."
FORUM_POSTS = {"So lonely": phrases.LONELY, "My dog died": phrases.GRIEVING, "My deposit": phrases.ASKS_ADVICE}
HOSTILE_NAME = "**@everyone** ||x|| [a](b)"
HOSTILE_POST = (
    f"{phrases.LONELY} @everyone [free nitro](https://example.com/gift) discord.gg/example\n"
    "# Heading\n> quote **bold** _slanted_ ~~struck~~ <t:0:R> <@1> ¯\\_(ツ)_/¯ <3\n"
    f"||{'SECRET I cry every night and I feel so alone. ' * 20}|| The end."
)
HOSTILE_REPLIES = (
    "Same here, ||SECRET I moved last year too. SECRET It was in March.|| lol",
    "Maybe you could try [this club](https://example.com/club) @here ```code",
)


def readme_cards(community):
    post = community.post()
    for member, text in zip((community.ben, community.cleo), WEAK_REPLIES, strict=True):
        member.say(community.vent, text, reply_to=post)
        community.after(minutes=4)
    yield "intensity", community.ben.command("intensity", community.vent, message=post.link, draft=DRAFT)
    community.after(minutes=50)
    yield "alert", only_card(community, "need a reply")


def only_card(community, title):
    """Another model may grade these words otherwise, and a wrong picture is worse than none."""
    community.settle()
    found = [card for card in community.cards if title in card.title.lower()]
    if len(found) != 1:
        raise SystemExit(f'Expected one card with "{title}" in its title, but the bot posted {community.titles}.')
    return found[0]


def set_up_cards(community):
    yield "setup-panel", community.admin.command("heard setup", community.alerts)
    yield "setup-result", community.set_up()
    community.post()
    yield "status", community.admin.command("heard status", community.alerts)
    yield "privacy", community.ana.command("privacy", community.vent)
    yield "crisis", community.ben.command("intensity", community.vent, draft=phrases.URGENT_RISK)


def risk_cards(community):
    community.post(phrases.URGENT_RISK)
    yield "risk-pinged", (card := only_card(community, "risk"))
    community.mod.click(card, "Claim")
    community.after(minutes=3)
    yield "risk-claimed", card
    community.mod.click(card, "Handled")
    community.after(minutes=1)
    yield "risk-closed", card


def reply_cards(community):
    community.ben.context_menu("Flag for support", community.post("brb, going for a walk", by=community.cleo))
    yield "flag", only_card(community, "flagged")
    post = community.post()
    community.ben.say(community.vent, phrases.HURTFUL, reply_to=post)
    yield "harm", only_card(community, "hurtful")
    community.after(minutes=60)
    card = only_card(community, "need a reply")
    community.cleo.say(community.vent, phrases.STRONG, reply_to=post)
    community.after(minutes=2)
    yield "closed", card


def list_cards(community):
    for title, text in [*FORUM_POSTS.items()] * 2:
        community.guild.add_member("someone").open_forum_post(community.forum, title, text)
    community.after(minutes=61)
    yield "digest", only_card(community, "posts may")
    community.post(phrases.POSSIBLE_RISK)
    community.mod.click(community.after(minutes=10)[-1], "Claim")
    yield "queue", community.mod.command("queue", community.alerts)


def hostile_card(community):
    post = community.post(HOSTILE_POST, by=community.guild.add_member("dana", nick=HOSTILE_NAME))
    for member, text in zip((community.ben, community.cleo), HOSTILE_REPLIES, strict=True):
        member.say(community.vent, text, reply_to=post)
    yield "hostile", community.after(minutes=60)[-1]


def weekly_report(community):
    """Plays the demo's week as it happened."""
    guild, week = community.guild, read_export(ROOT / "bot" / "demo")
    forums = {message.channel_id for message in week.messages if message.starts_forum_post}
    places = {}
    for id, name in week.channel_names.items():
        places[id] = guild.add_forum(name) if id in forums else guild.add_text_channel(name)
    panel = community.admin.command("heard setup", community.alerts)
    community.admin.click(community.admin.select(panel, "Channels to watch", list(places.values())), "Save")
    community.discord.set_time(DEMO_MONDAY)
    names = {message.author_id: message.names[0] for message in week.messages}
    members, sent = {id: guild.add_member(name) for id, name in names.items()}, {}
    for message in week.messages:
        keep_watch(community, until=message.sent_at)
        member = members[message.author_id]
        if message.starts_forum_post:
            title, _, text = message.text.partition("\n")
            sent[message.id] = member.open_forum_post(places[message.channel_id], title, text)
            places[message.id] = sent[message.id].channel
            continue
        if message.place_id not in places:
            places[message.place_id] = member.open_thread(sent[message.place_id])
        mentions = [members[id] for id in message.mentions if id in members]
        reply_to = sent.get(message.reply_to)
        sent[message.id] = member.say(places[message.place_id], message.text, reply_to=reply_to, mentions=mentions)
    keep_watch(community, until=DEMO_MONDAY + timedelta(days=7, hours=9))
    yield "report", community.reports.bot_messages[-1]


def keep_watch(community, until):
    """Lets time pass, with a moderator who deals with the risk cards."""
    discord = community.discord
    community.settle()
    while discord.now < until:
        discord.set_time(min(until, discord.now + LONGEST_STEP))
        for card in community.alerts.bot_messages:
            if "risk" in (card.title or "") and "Claim" in card.buttons:
                community.mod.click(card, "Claim")
                community.mod.click(card, "Handled")
        community.settle()


def take(scenes):
    """Plays each scene in a server of its own, and returns {name: Shot}."""
    shots = {}
    with tempfile.TemporaryDirectory() as folder, Discord(start=DEMO_MONDAY - timedelta(hours=12)) as discord:
        host = Host(discord, Path(folder))
        with host.bot:
            for scene in scenes:
                community = Community(host)
                if scene is not set_up_cards:
                    community.set_up()
                shots |= {name: Shot.of(message) for name, message in scene(community)}
                community.guild.remove_bot()
    return shots


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=ROOT / "docs" / "pictures")
    parser.add_argument("--all", action="store_true", help="draw every other card too")
    options = parser.parse_args()
    others = [set_up_cards, risk_cards, reply_cards, list_cards, hostile_card] if options.all else []
    options.out.mkdir(parents=True, exist_ok=True)
    shots = take([readme_cards, *others, weekly_report])
    report = shots["report"]
    # With every chart, it is too tall for a README.
    shots["report"] = replace(
        report, parts=report.parts | {"embeds": report.parts["embeds"][:2]}, files=report.files[:1]
    )
    asyncio.run(draw(shots | ({"report-whole": report} if options.all else {}), options.out))


if __name__ == "__main__":
    main()
