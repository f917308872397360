"""Turns the model-written scripts in weeks/ into exports with their truth: `python -m benchmarks.week_scripts OUT`.

Under `# channel NAME` or `# forum NAME | TITLE` comes a line a message: `Mon 18:41 | name ^replied-to | TAG | text`.
TAG is `P7 e 1` (post 7, its need and risk), `F7` (a follow-up, with its risk if any), `R7 wm` (a response, with the
member's informational and emotional levels so far) or `-` (chatter).
"""

import json
import re
import sys
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

SCRIPTS = Path(__file__).with_name("weeks")
MONDAY = datetime(2026, 11, 2, tzinfo=UTC)
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
NEEDS = {"e": "emotional", "i": "informational", "b": "both"}
RISKS = ("none", "possible", "urgent")
LEVELS = {"w": "weak", "m": "moderate", "s": "strong"}
DISCORD_EPOCH = datetime(2015, 1, 1, tzinfo=UTC)


def snowflake(at, number):
    return str((at - DISCORD_EPOCH) // timedelta(milliseconds=1) << 22 | number)


def named(name):
    return {"id": str(7 * 10**17 + zlib.crc32(name.encode())), "name": name}


@dataclass
class Week:
    name: str
    files: list = field(default_factory=list)
    posts: dict = field(default_factory=dict)

    def add_heading(self, line):
        kind, _, rest = line[2:].partition(" ")
        name, _, title = rest.partition(" | ")
        channel = named(name) | {"type": "GuildTextChat"}
        if kind == "forum":
            channel = {"name": title, "type": "GuildPublicThread", "categoryId": channel["id"], "category": name}
        exported_at = (MONDAY + timedelta(days=8)).isoformat()
        self.files.append({"guild": named(self.name), "channel": channel, "exportedAt": exported_at, "messages": []})

    def add_message(self, number, line):
        when, who, tag, text = line.split(" | ", 3)
        author, _, target = (part.strip() for part in who.partition("^"))
        day, hour, minute = re.split("[ :]", when)
        at = MONDAY + timedelta(days=DAYS.index(day), hours=int(hour), minutes=int(minute))
        earlier = self.files[-1]["messages"]
        if earlier:
            at = max(at, datetime.fromisoformat(earlier[-1]["timestamp"]) + timedelta(seconds=5))
        message = {
            "id": snowflake(at, number),
            "timestamp": at.isoformat(),
            "content": text.replace("\\n", "\n"),
            "author": named(author),
            "mentions": [named(name) for name in re.findall(r"@([\w.]*\w)", text)],
        }
        if replied := next((other for other in reversed(earlier) if other["author"]["name"] == target), None):
            message |= {"type": "Reply", "reference": {"messageId": replied["id"]}}
            message["mentions"].append(replied["author"])
        self.files[-1]["channel"].setdefault("id", message["id"])
        earlier.append(message)
        if tag != "-":
            self.add_truth(message["id"], at, *tag.split())

    def add_truth(self, message_id, at, tag, *labels):
        if tag[0] == "P":
            post = {
                "post_id": message_id,
                "at": at.timestamp(),
                "need": NEEDS[labels[0]],
                "risk": RISKS[int(labels[1])],
            }
            self.posts[tag[1:]] = post | {"follow_ups": [], "follow_up_risks": {}, "responses": []}
            return
        post = self.posts[tag[1:]]
        if tag[0] == "R":
            informational, emotional = (LEVELS[letter] for letter in labels[0])
            minutes = (at.timestamp() - post["at"]) / 60
            post["responses"].append(
                {"message_id": message_id, "minutes": minutes, "informational": informational, "emotional": emotional}
            )
            return
        post["follow_ups"].append(message_id)
        if labels and (risk := RISKS[int(labels[0])]) != "none":
            post["follow_up_risks"][message_id] = risk

    def write(self, folder):
        (folder / "export").mkdir(parents=True, exist_ok=True)
        for file in self.files:
            (folder / "export" / f"{file['channel']['id']}.json").write_text(json.dumps(file), encoding="utf-8")
        truth = [with_verdict(post) for post in self.posts.values()]
        (folder / "truth.json").write_text(json.dumps(truth), encoding="utf-8")


def with_verdict(post):
    """Works the alert out from the labels, apart from the product's own rules, which it is there to check."""
    needed = ("informational", "emotional") if post["need"] == "both" else (post["need"],)
    supported = any(
        "strong" in (response["informational"], response["emotional"]) or "moderate" in map(response.get, needed)
        for response in post["responses"]
        if response["minutes"] <= 60
    )
    risk = max([post["risk"], *post["follow_up_risks"].values()], key=RISKS.index)
    return post | {"own_risk": post["risk"], "risk": risk, "should_alert": risk != "none" or not supported}


def read_script(path):
    week = Week(path.stem)
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            week.add_heading(line)
        elif line.strip():
            week.add_message(number, line)
    return week


if __name__ == "__main__":
    for script in sorted(SCRIPTS.rglob("*.txt")):
        read_script(script).write(Path(sys.argv[1], script.relative_to(SCRIPTS).with_suffix("")))
