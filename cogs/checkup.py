"""Finds what would keep Heard from doing its job in a server. Each problem is a sentence with its fix."""

import discord

from bot.configs import Config
from cogs import access

_ROLES_NAMED = 5


async def problems(guild: discord.Guild, config: Config) -> list[str]:
    settings = config.guild
    found = [problem for channel_id in config.channels for problem in _watched(guild, channel_id)]
    for channel_id in config.private_channels:
        needed = access.TO_REPORT if channel_id == settings.report_channel_id else access.TO_ALERT
        found += await _private(guild, channel_id, config, needed)
    pinged_in = guild.get_channel(settings.risk_channel_id or settings.alert_channel_id or 0)
    for purpose, role_id in (("on-duty", settings.duty_role_id), ("backup", settings.backup_role_id)):
        found += _pingable(guild, role_id, purpose, pinged_in) if role_id else []
    if guild.id in config.staff_roles:
        found.append("@everyone cannot be a staff role. Choose a role that only staff have.")
    return found


def _watched(guild: discord.Guild, channel_id: int) -> list[str]:
    if not (channel := guild.get_channel(channel_id)):
        return [f"The watched channel {channel_id} has been deleted. Run `/heard setup` to choose again."]
    return _lacking(channel, access.TO_WATCH)


async def _private(guild: discord.Guild, channel_id: int, config: Config, needed: discord.Permissions) -> list[str]:
    if not isinstance(channel := guild.get_channel(channel_id), discord.TextChannel):
        return [f"The channel {channel_id}, where Heard posted, has been deleted. Choose another with `/heard`."]
    if channel_id in config.channels:
        return [f"{channel.mention} is watched, and Heard never posts in a watched channel. Choose another."]
    found = _lacking(channel, needed)
    if outsiders := await access.outsiders(channel, config):
        found.append(
            f"{channel.mention} can be read by {', '.join(outsiders[:_ROLES_NAMED])}, so Heard will not post there. "
            "Hide it from them or, if they are staff, name their role as the moderator or lead role."
        )
    return found


def _lacking(channel: discord.abc.GuildChannel, needed: discord.Permissions) -> list[str]:
    names = access.missing(channel, needed)
    return [f"Heard needs {', '.join(names)} in {channel.mention}."] if names else []


def _pingable(guild: discord.Guild, role_id: int, purpose: str, channel: discord.abc.GuildChannel | None) -> list[str]:
    if not (role := guild.get_role(role_id)):
        return [f"The {purpose} role has been deleted, so it cannot be pinged. Choose another with `/heard`."]
    if not channel or role.is_default():
        return []
    found = []
    if not role.mentionable and not channel.permissions_for(guild.me).mention_everyone:
        found.append(
            f"Heard cannot ping {role.mention}. Give Heard “Mention @everyone, @here and All Roles” in "
            f"{channel.mention}, or let anyone mention that role."
        )
    if not channel.permissions_for(role).view_channel:
        found.append(f"{role.mention} cannot see {channel.mention}, so pings there will not reach it.")
    return found
