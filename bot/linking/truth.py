"""Chat whose conversations are known: an `export` folder beside a `truth.json`."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from bot.events import Message
from bot.exports import read_export
from model.labels import Role

_CHATTER_GAP = timedelta(minutes=15)


@dataclass(frozen=True)
class Known:
    conversation: str
    role: Role | None
    """None where the source does not say whether the conversation asks for help."""


def read_labelled_chat(folder: Path) -> tuple[list[Message], dict[int, Known]]:
    """The truth is a list of posts with their follow-ups and responses, or each message's conversation."""
    messages = read_export(folder / "export").messages
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    return messages, _from_posts(truth, messages) if isinstance(truth, list) else _from_conversations(truth, messages)


def _from_posts(posts: list[dict[str, Any]], messages: list[Message]) -> dict[int, Known]:
    known = {}
    for post in posts:
        name = post["post_id"]
        known[int(name)] = Known(name, Role.POST)
        known |= {int(message_id): Known(name, Role.FOLLOW_UP) for message_id in post["follow_ups"]}
        known |= {int(response["message_id"]): Known(name, Role.RESPONSE) for response in post["responses"]}
    last_chatter: dict[int, Message] = {}
    for message in messages:
        if message.id not in known:
            last = last_chatter.get(message.place_id)
            goes_on = last and message.sent_at - last.sent_at < _CHATTER_GAP
            known[message.id] = known[last.id] if last and goes_on else Known(str(message.id), Role.CHATTER)
            last_chatter[message.place_id] = message
    return known


def _from_conversations(truth: dict[str, dict[str, Any]], messages: list[Message]) -> dict[int, Known]:
    askers = {entry["conversation"]: int(entry["answers_asker"]) for entry in truth.values() if entry["answers_asker"]}
    asked: dict[str, bool] = defaultdict(bool)
    known = {}
    for message in messages:
        if entry := truth.get(str(message.id)):
            name, role = entry["conversation"], None
            if askers.get(name) == message.author_id:
                role, asked[name] = Role.FOLLOW_UP if asked[name] else Role.POST, True
            elif name in askers:
                role = Role.RESPONSE
            known[message.id] = Known(name, role)
    return known
