"""Gathers the shipped model's extra training rows: `python -m benchmarks.training_rows OUT FOLDER...`.

Each folder holds an export and its truth, or else advice.jsonl and offmychest.jsonl.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from bot.linking.truth import read_labelled_chat
from model.labels import Role

# The other channels stay unseen, so that the linker learns from the model's view of chat that is new to it.
HELP_CHANNELS_READ = 8
ESCAPED = re.compile(r"<U\+(\w{4,8})>")


def unescape(match):
    """OffMyChest spells out emoji and Windows punctuation as code points."""
    code = int(match[1], 16)
    return bytes([code]).decode("cp1252", "ignore") if code < 256 else chr(code)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def human_rows(folder):
    replies = defaultdict(dict)
    for sentence in read_lines(folder / "advice.jsonl"):
        reply_id, number = sentence["id"].rsplit("-", 1)
        replies[reply_id][int(number)] = sentence["text"]
    for reply_id, sentences in replies.items():
        reply = " ".join(text for _, text in sorted(sentences.items()))
        yield {"id": reply_id, "thread": reply_id.rsplit("-", 1)[0], "reply": reply}
    for sentence in read_lines(folder / "offmychest.jsonl"):
        yield {"id": sentence["id"], "reply": ESCAPED.sub(unescape, sentence["text"])}


def week_rows(messages, known, posts):
    by_id = {str(message.id): message for message in messages}
    for message in messages:
        if known[message.id].role is Role.CHATTER:
            yield {"post": message.text, "role": Role.CHATTER, "need": "none", "risk": "none"}
    for post in posts:
        thread, text = {"thread": post["post_id"]}, by_id[post["post_id"]].text
        yield thread | {"post": text, "role": Role.POST, "need": post["need"], "risk": post["own_risk"]}
        for message_id in post["follow_ups"]:
            risk = post["follow_up_risks"].get(message_id, "none" if post["risk"] == "none" else None)
            yield thread | {"post": by_id[message_id].text, "role": Role.FOLLOW_UP, "risk": risk}
        spoken = set()
        for response in post["responses"]:
            message = by_id[response["message_id"]]
            row = thread | {"reply": message.text, "reply_role": Role.RESPONSE, "reply_need": "none"}
            # Levels are for all that the member has said so far, so only the first message has them to itself.
            if message.author_id not in spoken:
                row |= {"post": text, "informational": response["informational"], "emotional": response["emotional"]}
            spoken.add(message.author_id)
            yield row


def help_chat_rows(messages, known):
    needs = {Role.POST: "informational", Role.RESPONSE: "none"}
    channels = sorted({message.channel_id for message in messages})[:HELP_CHANNELS_READ]
    for message in messages:
        if message.channel_id in channels and message.id in known and (role := known[message.id].role):
            thread = known[message.id].conversation
            yield {"thread": thread, "post": message.text, "role": role, "need": needs.get(role)}


def chat_rows(folder):
    messages, known = read_labelled_chat(folder)
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    return week_rows(messages, known, truth) if isinstance(truth, list) else help_chat_rows(messages, known)


if __name__ == "__main__":
    out, *folders = map(Path, sys.argv[1:])
    rows = [row for one in folders for row in (chat_rows if (one / "truth.json").exists() else human_rows)(one)]
    out.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
