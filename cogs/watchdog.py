"""Looks for lost permissions and deleted channels whenever the server changes."""

from functools import partial

import discord
from discord.ext import commands

from bot.alerts.delivery import withhold_cards
from bot.client import Heard
from bot.notices import tell_new_problems
from bot.workers import Worker
from cogs.access import outsiders
from cogs.checkup import problems


class Watchdog(commands.Cog):
    def __init__(self, bot: Heard) -> None:
        self.bot = bot
        self._checked: set[int] = set()
        self._worker = Worker()
        # Changing a channel's permissions sends a burst of events, which then come to one check.
        bot.scheduler.add_job(self.check_changed, "interval", seconds=bot.settings.tick_seconds * 2)
        # Nothing tells a bot without the members intent that a member's roles have changed.
        bot.scheduler.add_job(self._checked.clear, "interval", minutes=10)

    async def cog_unload(self) -> None:
        """A notice that was sent but not recorded would be sent again at the next start."""
        await self._worker.drain()

    async def check_changed(self) -> None:
        for guild in self.bot.reachable_guilds():
            if guild.id not in self._checked:
                self._checked.add(guild.id)
                self._worker.add(partial(self._check, guild))

    async def _check(self, guild: discord.Guild) -> None:
        config = self.bot.services.configs[guild.id]
        for channel in map(guild.get_channel, config.private_channels):
            if isinstance(channel, discord.TextChannel) and await outsiders(channel, config):
                await withhold_cards(self.bot.services, guild.id, channel.id)
        found = await problems(guild, config)
        await tell_new_problems(self.bot.services, self.bot.courier, guild.id, found)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_channel_delete")
    @commands.Cog.listener("on_guild_role_create")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_guild_role_delete")
    @commands.Cog.listener("on_member_update")
    async def on_change(self, changed: discord.abc.GuildChannel | discord.Role | discord.Member, *_: object) -> None:
        self._checked.discard(changed.guild.id)
        # Messages sent while a channel was hidden from Heard raised no event.
        config = self.bot.services.configs[changed.guild.id]
        if not isinstance(changed, discord.abc.GuildChannel) or changed.id in config.channels:
            self.bot.live.fall_behind(changed.guild.id)


async def setup(bot: Heard) -> None:
    await bot.add_cog(Watchdog(bot))
