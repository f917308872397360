"""The live bot and `heard audit` raise the same alerts on the same week."""

import json
import re
from datetime import datetime
from pathlib import Path

import bot
from bot.exports import read_export
from tests.loopback import BotProcess

WEEK = Path(bot.__file__).with_name("demo")
REASONS = {
    "No reply yet": "no_reply",
    "May still need a reply": "weak_replies",
    "Possible risk": "risk",
    "Urgent risk": "risk",
    "A reply may be hurtful": "harm",
}


class Reenactment:
    """Says an export's messages again on the loopback Discord, and notes each card as it first appears."""

    def __init__(self, community, export):
        self.community, guild = community, community.guild
        forums = {message.channel_id for message in export.messages if message.starts_forum_post}
        self.places = {
            id: (guild.add_forum if id in forums else guild.add_text_channel)(name, id=id)
            for id, name in export.channel_names.items()
        }
        names = {message.author_id: message.names for message in export.messages}
        self.members = {id: guild.add_member(name, id=id, nick=nick) for id, (nick, name) in names.items()}
        self.said = {}
        self.cards = {}
        panel = community.admin.command("heard setup", community.alerts)
        community.admin.click(community.admin.select(panel, "Channels to watch", list(self.places.values())), "Save")

    def move_to(self, at):
        self.community.discord.set_time(at)
        self._note_cards()

    def say(self, message):
        member = self.members[message.author_id]
        options = {"id": message.id, "mentions": [self.members[id] for id in message.mentions]}
        if message.starts_forum_post:
            title, _, text = message.text.partition("\n")
            said = member.open_forum_post(self.places[message.channel_id], title, text, **options)
            self.places[message.id] = said.channel
        else:
            if message.place_id not in self.places:
                self.places[message.place_id] = member.open_thread(self.said[message.place_id])
            place, target = self.places[message.place_id], self.said.get(message.reply_to)
            said = member.say(place, message.text, reply_to=target, ping=False, **options)
        self.said[message.id] = said
        self._note_cards()

    def _note_cards(self):
        self.community.settle()
        for card in self.community.alerts.bot_messages:
            if (about := re.search(r"\[Go to the message\]\(\S+/(\d+)\)", card.text)) and card not in self.cards:
                self.cards[card] = (about[1], REASONS[card.title], self.community.discord.now)


def audit(discord, folder):
    process = BotProcess(discord, folder, args=("audit", WEEK, "--json")).start(wait=False)
    assert process.wait(timeout=300) == 0
    return [json.loads(line) for line in process.output.splitlines() if line.startswith("{")]


def test_the_live_bot_raises_the_alerts_that_the_audit_reports(community, tmp_path):
    export, cases = read_export(WEEK), audit(community.discord, tmp_path)
    expected = {
        case["post_id"]: (case["reason"], datetime.fromisoformat(case["alerted_at"]))
        for case in cases
        if case["alerted"]
    }
    assert {reason for reason, _ in expected.values()} == {"no_reply", "weak_replies", "risk"}

    live = Reenactment(community, export)
    moments = {message.sent_at for message in export.messages} | {at for _, at in expected.values()}
    for at in sorted(moments | {export.ends_at}):
        live.move_to(at)
        for message in export.messages:
            if message.sent_at == at:
                live.say(message)

    post_of = {id: case["post_id"] for case in cases for id in (case["post_id"], *case["follow_ups"])}
    raised = {}
    # The audit reports a case's first risk alert, or else its routine one.
    for about, reason, at in sorted(live.cards.values(), key=lambda card: card[1] != "risk"):
        if reason != "harm":
            raised.setdefault(post_of[about], (reason, at))
    assert raised == expected
    hurtful = {about for about, reason, _ in live.cards.values() if reason == "harm"}
    assert hurtful == {id for case in cases for id in case["harmful_replies"]}
