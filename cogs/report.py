"""/report, and the tick behind weekly reports, retention and the heartbeat."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot import clock
from bot.client import Heard
from bot.errors import InputError
from bot.report import upkeep
from bot.report.asking import report_on_request
from bot.report.card import report_card
from bot.report.posting import Poster
from cogs import access, drawing

log = logging.getLogger(__name__)

_Chore = Callable[[discord.Guild, datetime], Awaitable[bool]]
"""It returns False to be tried again at the next tick."""


class Reports(commands.Cog):
    def __init__(self, bot: Heard) -> None:
        self.bot = bot
        self._poster = Poster(bot.live, bot.courier)
        self._painters = asyncio.Semaphore(2)
        self._running: dict[tuple[_Chore, int], asyncio.Task[None]] = {}
        self._last_minute: dict[tuple[_Chore, int], datetime] = {}
        bot.scheduler.add_job(self.tick, "interval", seconds=bot.settings.tick_seconds)

    async def cog_unload(self) -> None:
        for task in self._running.values():
            task.cancel()

    async def tick(self) -> None:
        """Each chore runs once a minute for each server, and a slow one holds up no other."""
        now = clock.now()
        minute = now.replace(second=0, microsecond=0)
        for guild in self.bot.reachable_guilds():
            for chore in (self._beat, self._keep_up):
                key = chore, guild.id
                if key not in self._running and self._last_minute.get(key) != minute:
                    self._last_minute[key] = minute
                    self._running[key] = asyncio.create_task(self._run(chore, guild, now))

    async def _run(self, chore: _Chore, guild: discord.Guild, now: datetime) -> None:
        try:
            if not await chore(guild, now):
                self._last_minute.pop((chore, guild.id), None)
        except Exception:
            log.exception("A chore failed for server %s; it will be tried again", guild.id)
        finally:
            del self._running[chore, guild.id]

    async def _beat(self, guild: discord.Guild, now: datetime) -> bool:
        await upkeep.beat(self.bot.services, guild.id, now)
        return True

    async def _keep_up(self, guild: discord.Guild, now: datetime) -> bool:
        services = self.bot.services
        if await upkeep.is_needed(services, guild.id, now):
            await self.bot.live.in_turn(guild.id, partial(upkeep.keep_up, services, guild.id, now))
        return await self._poster.post_due(guild.id, _channel_names(guild), now)

    @commands.Cog.listener()
    async def on_heard_backfill(self, guild_id: int) -> None:
        await upkeep.ask_for_first_report(self.bot.services, guild_id, clock.now())
        self._last_minute.pop((self._keep_up, guild_id), None)

    @app_commands.command(description="Show how well people were supported (moderators and leads)")
    @app_commands.describe(
        week="How many weeks back: 0 is this week so far, 1 the last finished week",
        channel="One watched channel, instead of them all",
        csv="Attach the figures as a spreadsheet",
    )
    async def report(
        self,
        interaction: discord.Interaction[Heard],
        week: app_commands.Range[int, 0, 520] | None = None,
        channel: discord.TextChannel | discord.ForumChannel | None = None,
        csv: bool = False,
    ) -> None:
        guild, services = access.guild_of(interaction), self.bot.services
        if not access.is_staff(interaction.user, services.configs[guild.id]):
            raise InputError("Only moderators and leads can see reports.")
        await interaction.response.defer(ephemeral=True)
        names, channel_id = _channel_names(guild), channel.id if channel else None
        async with self._painters:
            asked = report_on_request(services, guild.id, names, clock.now(), weeks_ago=week, channel_id=channel_id)
            card = await report_card(asked, with_csv=csv)
        await drawing.answer(interaction, card)


def _channel_names(guild: discord.Guild) -> dict[int, str]:
    return {channel.id: channel.name for channel in guild.channels}


async def setup(bot: Heard) -> None:
    await bot.add_cog(Reports(bot))
