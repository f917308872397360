"""Members who speak through PluralKit-style bots: their message is copied by a webhook, then deleted."""

import re
import zlib
from dataclasses import replace
from datetime import timedelta

from cachetools import LRUCache

from bot.events import Message

PROXY_APPLICATIONS = frozenset({466378653216014359, 431544605209788416})  # PluralKit, Tupperbox

_COPY_WITHIN = timedelta(seconds=15)
_REPLY_EMBED = re.compile(r"\W*Reply to:?\W*\]\(https://(?:\w+\.)?discord(?:app)?\.com/channels/\d+/\d+/(\d{1,19})\)")


def reply_target(embed_descriptions: list[str]) -> int | None:
    """Webhooks cannot use the reply button, so PluralKit links to the target in an embed."""
    return next((int(match[1]) for text in embed_descriptions if (match := _REPLY_EMBED.match(text))), None)


def persona_id(name: str) -> int:
    """Stands for the unknown sender of a copy. One webhook speaks for many people, so its id will not do."""
    return zlib.crc32(name.encode(errors="replace"))


class Proxies:
    """Matches each copy to the original that came just before it."""

    def __init__(self) -> None:
        self._originals: LRUCache[int, list[Message]] = LRUCache(500)
        self._senders: LRUCache[tuple[int, int], int] = LRUCache(5000)

    def note(self, original: Message) -> None:
        recent = self._originals.get(original.place_id, [])[-30:]
        fresh = [earlier for earlier in recent if original.sent_at - earlier.sent_at <= _COPY_WITHIN]
        self._originals[original.place_id] = [*fresh, original]

    def match(self, copy: Message) -> tuple[Message, int | None]:
        """The copy as its sender's message, and the id of the original if that was seen."""
        recent = self._originals.get(copy.place_id, [])
        matches = [
            original
            for original in recent
            if abs(copy.sent_at - original.sent_at) <= _COPY_WITHIN
            and (copy.text in original.text if copy.text else original.has_media)
        ]
        if not matches:
            return self.with_sender(copy), None
        original = min(reversed(matches), key=lambda message: len(message.text))
        self._senders[copy.guild_id, persona_id(copy.names[0])] = original.author_id
        sent = replace(copy, author_id=original.author_id, reply_to=original.reply_to or copy.reply_to)
        return replace(sent, is_anonymous=False), original.id

    def with_sender(self, message: Message) -> Message:
        """Credits a copy to whoever last spoke under its name."""
        sender = self._senders.get((message.guild_id, message.author_id)) if message.is_copy else None
        return replace(message, author_id=sender, is_anonymous=False) if sender else message
