"""Hands gateway events and the tick to the pipeline."""

import logging
from datetime import timedelta
from functools import partial

import discord
from discord.ext import commands

from bot import clock, privacy
from bot.client import Heard
from bot.events import Deletion, Edit, Message, PlaceDeletion, UnavailableError
from cogs.messages import Place, convert, find_place, watched_id

log = logging.getLogger(__name__)

# Discord also sends edit events for link previews, and in bursts for old messages that nobody touched.
_FRESH_EDIT = timedelta(hours=1)


class Listeners(commands.Cog):
    def __init__(self, bot: Heard) -> None:
        self.bot = bot
        bot.scheduler.add_job(self.tick, "interval", seconds=bot.settings.tick_seconds)

    async def tick(self) -> None:
        for guild in self.bot.reachable_guilds():
            self.bot.live.tick(guild.id)

    @commands.Cog.listener()
    async def on_connect(self) -> None:
        """This comes before any message of a new session, so no cursor can move past the gap."""
        for guild_id in self.bot.services.configs:
            self.bot.live.fall_behind(guild_id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.bot.live.fall_behind(guild.id)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self.bot.is_connected = True
        log.info("Heard is running in %s server(s)", len(self.bot.guilds))
        for guild_id in self.bot.services.configs:
            if not self.bot.get_guild(guild_id):
                await self._forget(guild_id)

    @commands.Cog.listener()
    async def on_resumed(self) -> None:
        self.bot.is_connected = True

    @commands.Cog.listener()
    async def on_disconnect(self) -> None:
        self.bot.is_connected = False

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._forget(guild.id)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if watched := await self._watched(message):
            self.bot.live.submit(watched)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        at = event.message.edited_at
        if at and clock.now() - at < _FRESH_EDIT and (watched := await self._watched(event.message)):
            self.bot.live.submit(Edit(watched, at))

    @commands.Cog.listener()
    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        """A forum post's title and tags are part of it."""
        changed = (before.name, before.applied_tags) != (after.name, after.applied_tags)
        if changed and isinstance(after.parent, discord.ForumChannel) and self._is_watched(after):
            try:
                post = await self.bot.courier.fetch(after.id, after.id)
            except UnavailableError:
                return
            if post:
                self.bot.live.submit(Edit(post, clock.now()))

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._deleted(event.guild_id, (event.message_id,))

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._deleted(event.guild_id, tuple(event.message_ids))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self.bot.live.submit(PlaceDeletion(event.guild_id, event.thread_id, clock.now()))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self.bot.live.submit(PlaceDeletion(channel.guild.id, channel.id, clock.now()))

    def _deleted(self, guild_id: int | None, message_ids: tuple[int, ...]) -> None:
        if guild_id:
            self.bot.live.submit(Deletion(guild_id, message_ids, clock.now()))

    def _is_watched(self, place: Place) -> bool:
        return watched_id(place) in self.bot.services.configs[place.guild.id].channels

    async def _watched(self, message: discord.Message) -> Message | None:
        if not message.guild or not self.bot.services.configs[message.guild.id].channels:
            return None
        place = (
            message.channel if isinstance(message.channel, Place) else await find_place(self.bot, message.channel.id)
        )
        return convert(message, place) if place and self._is_watched(place) else None

    async def _forget(self, guild_id: int) -> None:
        await self.bot.live.in_turn(guild_id, partial(privacy.forget_server, self.bot.live.pipeline, guild_id))


async def setup(bot: Heard) -> None:
    await bot.add_cog(Listeners(bot))
