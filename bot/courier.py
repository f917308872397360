"""What the bot needs of Discord, which the cogs provide."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bot.cards.card import Card
from bot.events import Message, Source, UnavailableError


class NotPrivateError(UnavailableError):
    """Someone other than staff can read the channel."""


@dataclass(frozen=True, slots=True)
class Ping:
    """What a phone's lock screen shows, and so never a member's words or name."""

    role_id: int
    text: str


class Courier(Source, Protocol):
    """Every method may raise `UnavailableError`. Sending and editing refuse a channel that is not private."""

    async def history(self, channel_id: int, after: datetime) -> list[Message]:
        """Members' messages in a channel and all its threads."""

    async def send(self, channel_id: int, card: Card, nonce: str | None, ping: Ping | None = None) -> int: ...

    async def ping(self, channel_id: int, card_message_id: int, ping: Ping, nonce: str) -> None: ...

    async def edit(self, channel_id: int, message_id: int, card: Card, *, harmless: bool = False) -> bool:
        """False if the message has gone. A `harmless` card may go where anyone can read it."""

    async def find(self, channel_id: int, card: Card, after: datetime) -> int | None:
        """The message of a card with this footer, which a crash may have kept from being recorded."""
