"""Finds what would keep Heard from doing its job in a server. Each problem is a sentence with its fix."""

import discord

from bot.configs import Config
from cogs import access

_ROLES_NAMED = 5
_IN_SETUP = "Choose another with `/heard setup`."
_IN_SETTINGS = "Choose another, or clear it, with `/heard settings`."


async def health(guild: discord.Guild, config: Config) -> list[str]:
    """Watching nothing is no fault, so moderators get no notice of it, but whoever asks is told."""
    return await problems(guild, config) + ([] if config.channels else ["No channel is watched. Run `/heard setup`."])


async def problems(guild: discord.Guild, config: Config) -> list[str]:
    settings = config.guild
    found = [problem for channel_id in config.channels for problem in _watched(guild, channel_id)]
    for channel_id in config.private_channels:
        found += await _private(guild, channel_id, config)
    pinged_in = guild.get_channel(settings.risk_channel_id or settings.alert_channel_id or 0)
    for role_id, if_deleted in (
        (settings.duty_role_id, f"The on-duty role has been deleted, so risk cards do not ping it. {_IN_SETUP}"),
        (settings.backup_role_id, f"The backup role has been deleted. {_IN_SETTINGS}"),
    ):
        if role_id:
            found += _pingable(role, pinged_in) if (role := guild.get_role(role_id)) else [if_deleted]
    if guild.id in config.staff_roles:
        found.append("@everyone cannot be a staff role. Choose a role that only staff have.")
    return list(dict.fromkeys(found))


def _watched(guild: discord.Guild, channel_id: int) -> list[str]:
    if not (channel := guild.get_channel(channel_id)):
        return [f"A watched channel (id {channel_id}) has been deleted. Run `/heard setup` and save again."]
    return _lacking(channel, access.TO_WATCH)


async def _private(guild: discord.Guild, channel_id: int, config: Config) -> list[str]:
    settings = config.guild
    if not isinstance(channel := guild.get_channel(channel_id), discord.TextChannel):
        if_deleted = {
            settings.risk_channel_id: f"The risk channel has been deleted. {_IN_SETTINGS}",
            settings.report_channel_id: f"The report channel has been deleted. {_IN_SETUP}",
            settings.alert_channel_id: f"The moderators' channel has been deleted. {_IN_SETUP}",
        }
        return [if_deleted[channel_id]]
    if channel_id in config.channels:
        return [f"{channel.mention} is watched, and Heard never posts in a watched channel. Choose another."]
    found = _lacking(channel, access.TO_REPORT if channel_id == settings.report_channel_id else access.TO_ALERT)
    if outsiders := await access.outsiders(channel, config):
        found.append(
            f"{channel.mention} can be read by {', '.join(outsiders[:_ROLES_NAMED])}, so Heard will not post there. "
            "Hide it from them or, if they are staff, name their role with `/heard settings moderator_role:`."
        )
    return found


def _lacking(channel: discord.abc.GuildChannel, needed: discord.Permissions) -> list[str]:
    names = access.missing(channel, needed)
    return [f"Heard needs {', '.join(names)} in {channel.mention}."] if names else []


def _pingable(role: discord.Role, channel: discord.abc.GuildChannel | None) -> list[str]:
    if not channel or role.is_default():
        return []
    found = []
    if not role.mentionable and not channel.permissions_for(role.guild.me).mention_everyone:
        found.append(
            f"Heard cannot ping {role.mention}. Give Heard “Mention @everyone, @here and All Roles” in "
            f"{channel.mention}, or let anyone mention that role."
        )
    if not channel.permissions_for(role).view_channel:
        found.append(f"{role.mention} cannot see {channel.mention}, so pings there will not reach it.")
    return found
