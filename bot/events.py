"""What happens in a watched channel, whether it comes from the gateway, from history or from an export."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    """A member's message. Bots' and system messages never become one."""

    id: int
    guild_id: int
    channel_id: int
    """The watched channel."""
    place_id: int
    """The channel, or the thread within it."""
    author_id: int
    names: tuple[str, ...]
    """What others may call the author, the displayed name first."""
    text: str
    """A forum post's starts with its title."""
    sent_at: datetime
    reply_to: int | None = None
    mentions: frozenset[int] = frozenset()
    tags: tuple[str, ...] = ()
    has_media: bool = False
    is_forward: bool = False
    is_copy: bool = False
    """Posted for a member by a proxy such as PluralKit."""
    is_anonymous: bool = False
    """A copy whose sender is unknown, and so may have opted out."""

    @property
    def starts_forum_post(self) -> bool:
        return self.id == self.place_id

    @property
    def in_thread(self) -> bool:
        return self.place_id != self.channel_id


@dataclass(frozen=True, slots=True)
class Edit:
    message: Message
    at: datetime


@dataclass(frozen=True, slots=True)
class Deletion:
    guild_id: int
    message_ids: tuple[int, ...]
    at: datetime


@dataclass(frozen=True, slots=True)
class PlaceDeletion:
    """A thread or channel has gone, and Discord sends no event for each of its messages."""

    guild_id: int
    place_id: int
    at: datetime


Event = Message | Edit | Deletion | PlaceDeletion


class UnavailableError(Exception):
    """Discord cannot be reached or will not allow this now. It is worth trying later."""


class Source(Protocol):
    """Where text is fetched from when it is no longer in memory."""

    async def fetch(self, place_id: int, message_id: int) -> Message | None:
        """The message as it is now, or None if it has been deleted. Raises `UnavailableError`."""


def titled(title: str, content: str) -> str:
    return f"{title}\n{content}" if content else title


def jump_link(guild_id: int, place_id: int, message_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{place_id}/{message_id}"
