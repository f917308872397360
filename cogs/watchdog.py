"""Looks for lost permissions and deleted channels whenever the server changes."""

import logging

import discord
from discord.ext import commands

from bot.client import Heard
from bot.notices import tell_new_problems
from cogs.checkup import problems

log = logging.getLogger(__name__)


class Watchdog(commands.Cog):
    def __init__(self, bot: Heard) -> None:
        self.bot = bot
        self._checked: set[int] = set()
        # Changing a channel's permissions sends a burst of events, which then come to one check.
        bot.scheduler.add_job(self.check_changed, "interval", seconds=bot.settings.tick_seconds * 2)
        # Nothing tells a bot without the members intent that a member's roles have changed.
        bot.scheduler.add_job(self._checked.clear, "interval", minutes=10)

    async def check_changed(self) -> None:
        for guild in self.bot.reachable_guilds():
            if guild.id not in self._checked:
                self._checked.add(guild.id)
                try:
                    found = await problems(guild, self.bot.services.configs[guild.id])
                    await tell_new_problems(self.bot.services, self.bot.courier, guild.id, found)
                except Exception:
                    log.exception("Server %s could not be checked", guild.id)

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
