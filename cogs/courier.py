"""Fetches messages from Discord and posts cards to it."""

import logging
import secrets
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from http import HTTPStatus

import aiohttp
import discord

from bot.alerts.actions import Action
from bot.cards.card import Card
from bot.client import Heard
from bot.courier import NotPrivateError, Ping
from bot.events import Message, UnavailableError
from cogs import access, drawing
from cogs.messages import Place, convert, find_place

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.5, 60
_CLOCK_SKEW = timedelta(minutes=5)


class DiscordCourier:
    def __init__(self, bot: Heard) -> None:
        self._bot = bot
        self._paused: dict[tuple[str, int], tuple[float, float]] = {}

    @contextmanager
    def _attempt(self, doing: str, channel_id: int) -> Iterator[None]:
        """Backs off after a failure, because Discord blocks an address that keeps sending refused requests."""
        until, pause = self._paused.get((doing, channel_id), (0.0, _FIRST_PAUSE_SECONDS))
        if time.monotonic() < until:
            raise UnavailableError
        try:
            yield
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            log.error("Could not %s in channel %s (%s)", doing, channel_id, getattr(error, "status", "no connection"))
            # A card that Discord refuses for what it holds must not keep the others waiting.
            if getattr(error, "status", None) != HTTPStatus.BAD_REQUEST:
                self._paused[doing, channel_id] = time.monotonic() + pause, min(2 * pause, _LONGEST_PAUSE_SECONDS)
            raise UnavailableError from error
        self._paused.pop((doing, channel_id), None)

    async def fetch(self, place_id: int, message_id: int) -> Message | None:
        with self._attempt("fetch a message", place_id):
            if not (place := await find_place(self._bot, place_id)):
                return None
            try:
                return convert(await place.fetch_message(message_id), place)
            except discord.NotFound:
                return None

    async def history(self, channel_id: int, after: datetime) -> list[Message]:
        channel = self._bot.get_channel(channel_id)
        # Without Read Message History, Discord answers with nothing instead of an error.
        if not isinstance(channel, discord.TextChannel | discord.ForumChannel) or access.missing(
            channel, access.TO_WATCH
        ):
            raise UnavailableError
        with self._attempt("read history", channel_id):
            found = [
                convert(message, place)
                async for place in _places_active_since(channel, after)
                async for message in place.history(limit=None, after=after)
            ]
        return [message for message in found if message]

    async def send(self, channel_id: int, card: Card, nonce: str | None, ping: Ping | None = None) -> int:
        with self._attempt("send", channel_id):
            channel = await self._private(channel_id, access.TO_REPORT if card.attachments else access.TO_ALERT)
            message = await channel.send(
                _notification(ping) if ping else None,
                embeds=drawing.embeds(card),
                files=drawing.files(card),
                view=drawing.view(card),
                nonce=nonce or secrets.token_hex(8),
                allowed_mentions=_only(ping),
            )
        return message.id

    async def ping(self, channel_id: int, card_message_id: int, ping: Ping, nonce: str) -> None:
        with self._attempt("send", channel_id):
            channel = await self._private(channel_id, access.TO_ALERT)
            card = channel.get_partial_message(card_message_id).to_reference(fail_if_not_exists=False)
            await channel.send(_notification(ping), reference=card, nonce=nonce, allowed_mentions=_only(ping))

    async def edit(self, channel_id: int, message_id: int, card: Card, *, harmless: bool = False) -> bool:
        if not isinstance(channel := self._bot.get_channel(channel_id), discord.TextChannel):
            return False
        with self._attempt("edit", channel_id):
            if not harmless:
                await self._private(channel_id, access.TO_WATCH)
            try:
                await channel.get_partial_message(message_id).edit(
                    # The ping above a card says that it needs a moderator, which is true only until it has one.
                    content=discord.utils.MISSING if Action.CLAIM in card.actions else None,
                    embeds=drawing.embeds(card),
                    view=drawing.view(card),
                )
            except discord.NotFound:
                return False
        return True

    async def find(self, channel_id: int, card: Card, after: datetime) -> int | None:
        with self._attempt("search", channel_id):
            channel = await self._private(channel_id, access.TO_ALERT)
            async for message in channel.history(limit=None, after=after - _CLOCK_SKEW):
                if message.author == channel.guild.me and any(e.footer.text == card.footer for e in message.embeds):
                    return message.id
        return None

    async def _private(self, channel_id: int, needed: discord.Permissions) -> discord.TextChannel:
        channel = self._bot.get_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise UnavailableError
        config = self._bot.services.configs[channel.guild.id]
        if channel.id in config.channels or await access.outsiders(channel, config):
            raise NotPrivateError
        if access.missing(channel, needed):
            raise UnavailableError
        return channel


async def _places_active_since(
    channel: discord.TextChannel | discord.ForumChannel, since: datetime
) -> AsyncIterator[Place]:
    if isinstance(channel, discord.TextChannel):
        yield channel
    for thread in channel.threads:
        if discord.utils.snowflake_time(thread.last_message_id or thread.id) >= since or not thread.last_message_id:
            yield thread
    async for thread in channel.archived_threads(limit=None):
        if thread.archive_timestamp < since:
            return
        yield thread


def _notification(ping: Ping) -> str:
    return f"<@&{ping.role_id}> {ping.text}"


def _only(ping: Ping | None) -> discord.AllowedMentions:
    roles = [discord.Object(ping.role_id)] if ping else []
    return discord.AllowedMentions(everyone=False, users=False, roles=roles, replied_user=False)


async def setup(bot: Heard) -> None:
    bot.connect_pipeline(DiscordCourier(bot))
