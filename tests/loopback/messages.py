"""Messages and their files."""

import mimetypes
from dataclasses import dataclass

from .clock import time_of
from .components import BUTTON, embed_texts, texts, walk
from .locking import atomic

DEFAULT, MEMBER_JOINED, THREAD_CREATED, REPLY, COMMAND, THREAD_STARTER, CONTEXT_MENU = 0, 7, 18, 19, 20, 21, 23
HAS_THREAD, EPHEMERAL, LOADING, VOICE, HAS_SNAPSHOT, COMPONENTS_V2 = 1 << 5, 1 << 6, 1 << 7, 1 << 13, 1 << 14, 1 << 15


@dataclass
class File:
    """An attachment; `description` is its alt text."""

    filename: str
    data: bytes = b""
    description: str | None = None
    id: int | None = None

    def payload(self, base_url):
        """Discord's attachment object."""
        url = f"{base_url}/attachments/{self.id}/{self.filename}"
        return {
            "id": str(self.id),
            "filename": self.filename,
            "description": self.description,
            "content_type": mimetypes.guess_type(self.filename)[0],
            "size": len(self.data),
            "url": url,
            "proxy_url": url,
        }


class Message:
    """A message as it stands now; `edits` holds the `text` that it had before each edit."""

    def __init__(self, channel, author, content="", *, id=None, at=None, type=DEFAULT, flags=0, embeds=(), files=()):
        self.discord = channel.discord
        self.channel = channel
        self.author = author
        self.id = self.discord.clock.snowflake(id=id, at=at)
        self.created_at = at or (time_of(self.id) if id else self.discord.clock.stamp())
        self.type = type
        self.flags = flags
        self.content = content
        self.embeds = list(embeds)
        self.components = []
        self.attach(files)
        self.reference = None
        self.mentions = set()
        self.pinged = set()
        self.edits = []
        self.edited_at = None
        self.deleted = False
        self.extra_fields = {}

    def __repr__(self):
        return f"<Message by {self.author.name} in {self.channel}: {self.text!r}>"

    @property
    def text(self):
        """All that a reader sees: the content, the embeds and the text displays."""
        embedded = [part for embed in self.embeds for part in embed_texts(embed)]
        return "\n".join(filter(None, [self.content, *embedded, *texts(self.components)]))

    @property
    def title(self):
        """The first embed's title, or None."""
        return self.embeds[0].get("title") if self.embeds else None

    @property
    def buttons(self):
        """The button components, by label."""
        return {part.get("label"): part for part in walk(self.components) if part["type"] == BUTTON}

    @property
    def ephemeral(self):
        """Whether only the member who asked can see it."""
        return bool(self.flags & EPHEMERAL)

    @property
    def link(self):
        """The jump link, as "Copy Message Link" gives it."""
        return f"https://discord.com/channels/{self.channel.guild.id}/{self.channel.id}/{self.id}"

    def attach(self, files):
        """Replace the attachments, giving new ones an id."""
        self.files = list(files)
        for file in self.files:
            file.id = file.id or self.discord.clock.snowflake()

    def publish(self):
        """Put the message in its channel, unless it is ephemeral."""
        if not self.ephemeral:
            if self.channel.archived:
                self.channel.archive(False)
            self.channel.by_id[self.id] = self
            self.channel.last_message_id = max(self.id, self.channel.last_message_id or 0)
            self.announce("MESSAGE_CREATE")
        return self

    def mark_edited(self, previous_text):
        """Mark the message as edited, and remember how it read."""
        self.edits.append(previous_text)
        self.edited_at = self.discord.clock.stamp()

    @atomic
    def announce(self, event="MESSAGE_UPDATE"):
        """Send the message as an event; by default an edit that changes nothing, as Discord sometimes does."""
        if not self.ephemeral:
            # Only the gateway says who the author is as a member; over REST there is no nickname and no roles.
            member = {} if "webhook_id" in self.extra_fields else {"member": self.author.payload()}
            self.channel.dispatch(event, self.payload() | member)

    @atomic
    def add_link_preview(self, url, title="A page"):
        """Unfurl a link, which sends an edit event without the message counting as edited."""
        self.embeds.append({"type": "link", "url": url, "title": title})
        self.announce()

    def remove(self):
        """Take the message out of its channel, with no event."""
        self.deleted = True
        self.channel.by_id.pop(self.id, None)

    @atomic
    def delete(self):
        """Delete the message; Discord does not say who did."""
        self.remove()
        if not self.ephemeral:
            self.channel.dispatch("MESSAGE_DELETE", {"id": str(self.id), "channel_id": str(self.channel.id)})

    def snapshot(self):
        """What a forward shows of the message: everything but who wrote it, and where."""
        members = {who for who in self.mentions if hasattr(who, "user")}
        roles = self.mentions - members - {self.channel.guild.everyone}
        return {
            "type": self.type,
            "flags": self.flags,
            "content": self.content,
            "embeds": list(self.embeds),
            "components": self.components,
            "attachments": [file.payload(self.discord.url) for file in self.files],
            "timestamp": self.created_at.isoformat(),
            "edited_timestamp": self.edited_at and self.edited_at.isoformat(),
            "mentions": [member.user.payload() for member in members],
            "mention_roles": [str(role.id) for role in roles],
        }

    def pointer(self):
        """Discord's message reference to this message."""
        return {"message_id": str(self.id), "channel_id": str(self.channel.id), "guild_id": str(self.channel.guild.id)}

    def payload(self, *, nested=False):
        """Discord's message object."""
        payload = self.snapshot() | {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": self.author.user.payload(),
            "mention_everyone": self.channel.guild.everyone in self.mentions,
            "pinned": False,
            "tts": False,
        }
        if self.reference:
            payload["message_reference"] = self.reference.pointer() | {"type": 0}
            if not nested:
                payload["referenced_message"] = None if self.reference.deleted else self.reference.payload(nested=True)
        if self.flags & HAS_THREAD and self.id in self.discord.channels:
            payload["thread"] = self.discord.channels[self.id].payload()
        return payload | self.extra_fields
