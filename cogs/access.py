"""Who can read a channel, who is staff, and what the bot itself may do."""

from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.configs import Config
from bot.errors import InputError
from cogs.messages import Place

TO_WATCH = discord.Permissions(view_channel=True, read_message_history=True)
TO_ALERT = TO_WATCH | discord.Permissions(send_messages=True, embed_links=True)
TO_REPORT = TO_ALERT | discord.Permissions(attach_files=True)


def guild_of(interaction: discord.Interaction[Any]) -> discord.Guild:
    if not interaction.guild:
        raise InputError("This works only in a server.")
    return interaction.guild


def require_manage_server(interaction: discord.Interaction[Any]) -> bool:
    """A server can hand any command to any role, and take a role away while a panel is on screen."""
    if not interaction.permissions.manage_guild:
        raise app_commands.CheckFailure("This needs the Manage Server permission.")
    return True


def _manages(permissions: discord.Permissions) -> bool:
    return permissions.administrator or permissions.manage_guild or permissions.manage_messages


def is_moderator(member: discord.Member | discord.User, config: Config) -> bool:
    return _holds(member, config.moderator_roles)


def is_staff(member: discord.Member | discord.User, config: Config) -> bool:
    """Moderators and community leads."""
    return _holds(member, config.staff_roles)


def _holds(member: discord.Member | discord.User, role_ids: set[int]) -> bool:
    if not isinstance(member, discord.Member):
        return False
    return _manages(member.guild_permissions) or any(member.get_role(role_id) for role_id in role_ids)


def missing(channel: discord.abc.GuildChannel, needed: discord.Permissions) -> list[str]:
    """The permissions that the bot lacks there, as Discord's settings name them."""
    lacking = needed & ~channel.permissions_for(channel.guild.me)
    names = (name.replace("read_messages", "view_channel") for name, lacks in lacking if lacks)
    return [name.replace("_", " ").title() for name in names]


async def outsiders(channel: discord.TextChannel, config: Config) -> list[str]:
    """Mentions of the roles and members, other than staff, who can read the channel."""
    if channel.permissions_for(channel.guild.default_role).view_channel:
        return ["@everyone"]
    found = [
        role.mention
        for role in channel.guild.roles
        if channel.permissions_for(role).view_channel and not _is_staff_role(role, config)
    ]
    for target, overwrite in channel.overwrites.items():
        if overwrite.view_channel and not channel.guild.get_role(target.id) and target.id != channel.guild.me.id:
            with suppress(discord.NotFound):  # A member who has left can read nothing.
                member = await channel.guild.fetch_member(target.id)
                found += [] if member.bot or is_staff(member, config) else [member.mention]
    return found


def _is_staff_role(role: discord.Role, config: Config) -> bool:
    return role.id in config.staff_roles or role.is_bot_managed() or _manages(role.permissions)


async def can_read(member: discord.Member, place: Place) -> bool:
    permissions = place.permissions_for(member)
    if not (permissions.view_channel and permissions.read_message_history):
        return False
    if isinstance(place, discord.Thread) and place.is_private() and not permissions.manage_threads:
        try:
            await place.fetch_member(member.id)
        except (discord.NotFound, discord.Forbidden):
            return False
    return True
