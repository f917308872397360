"""Discord's permission algorithm; only the names of the bits come from discord.py."""

from discord import Permissions

from .errors import ApiError


def bits(*names):
    """The mask with the named permissions set."""
    return Permissions(**dict.fromkeys(names, True)).value


def split(flags):
    """Turn {name: True, False or None} into masks of the allowed, the denied and all that were named."""
    allow = bits(*(name for name, value in flags.items() if value))
    deny = bits(*(name for name, value in flags.items() if value is False))
    return allow, deny, bits(*flags)


ALL = Permissions.all().value
ADMINISTRATOR = bits("administrator")
VIEW = bits("view_channel")
NEED_SENDING = bits("embed_links", "attach_files", "mention_everyone")
EVERYONE = bits(
    "view_channel",
    "read_message_history",
    "send_messages",
    "send_messages_in_threads",
    "create_public_threads",
    "embed_links",
    "attach_files",
    "use_application_commands",
)


def compute(member, channel):
    """What a member may do in a channel or thread."""
    guild = channel.guild
    granted = guild.everyone.permissions
    for role in member.roles:
        granted |= role.permissions
    if member is guild.owner or granted & ADMINISTRATOR:
        return ALL

    overwrites = (channel.parent or channel).overwrites
    for layer in ([guild.everyone], member.roles, [member]):
        applying = [overwrites[target] for target in layer if target in overwrites]
        for _, deny in applying:
            granted &= ~deny
        for allow, _ in applying:
            granted |= allow

    shut_out = channel.private and member not in channel.members and not granted & bits("manage_threads")
    if shut_out or not granted & VIEW:
        return 0
    return granted if granted & bits(channel.send_permission) else granted & ~NEED_SENDING


def require(channel, *names):
    """Raise Discord's 403 unless the bot can see the channel and has the named permissions there."""
    if not channel.visible:
        raise ApiError(403, 50001, "Missing Access")
    if not channel.guild.me.can(channel, *names):
        raise ApiError(403, 50013, "Missing Permissions")
