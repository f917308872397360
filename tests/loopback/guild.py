"""Servers and their roles."""

from contextlib import contextmanager

from . import permissions
from .channels import CATEGORY, FORUM, TEXT, Channel
from .locking import atomic
from .members import Member


class Role:
    """A role; @everyone is the one that has its guild's id."""

    def __init__(self, guild, id, name, granted, *, mentionable=False, bot_id=None):
        self.discord = guild.discord
        self.guild = guild
        self.id = id
        self.name = name
        self.permissions = granted
        self.mentionable = mentionable
        self.bot_id = bot_id
        self.position = len(guild.roles)
        self.mention = f"<@&{id}>"
        guild.roles[id] = self

    def __repr__(self):
        return f"<Role {self.name}>"

    @atomic
    def edit(self, *, mentionable=None, **flags):
        """Grant or take away permissions, as in `edit(manage_messages=False)`."""
        allow, _, named = permissions.split(flags)
        with self.guild.changing_access():
            self.permissions = self.permissions & ~named | allow
            if mentionable is not None:
                self.mentionable = mentionable
            self.guild.dispatch("GUILD_ROLE_UPDATE", {"role": self.payload()})

    @atomic
    def delete(self):
        """Delete the role, and with it its holders' access."""
        del self.guild.roles[self.id]
        for member in self.guild.members.values():
            member.roles = [role for role in member.roles if role is not self]
        for channel in self.guild.channels:
            if self in channel.overwrites:
                channel.remove_overwrite(self)
        self.guild.dispatch("GUILD_ROLE_DELETE", {"role_id": str(self.id)})

    def payload(self):
        """Discord's role object."""
        payload = {
            "id": str(self.id),
            "name": self.name,
            "permissions": str(self.permissions),
            "position": self.position,
            "mentionable": self.mentionable,
            "managed": self.bot_id is not None,
        }
        return payload | ({"tags": {"bot_id": str(self.bot_id)}} if self.bot_id else {})


class Guild:
    """A server with an `owner`, the bot as `me`, and the roles `everyone` and `bot_role`."""

    def __init__(self, discord, id, name):
        self.discord = discord
        self.id = id
        self.name = name
        self.has_bot = False
        self.roles = {}
        self.members = {}
        self.everyone = Role(self, id, "@everyone", permissions.EVERYONE)
        self.owner = self.add_member("owner")
        self.me = self.add_bot(discord.user.name, id=discord.user.id)
        self.bot_role = self.me.roles[0]

    @property
    @atomic
    def channels(self):
        """Every channel and thread."""
        return [channel for channel in self.discord.channels.values() if channel.guild is self]

    @property
    def active_threads(self):
        """The unarchived threads that the bot can see."""
        return [channel for channel in self.channels if channel.parent and channel.visible and not channel.archived]

    @atomic
    def add_role(self, name, *, id=None, mentionable=False, bot_id=None, **flags):
        """Add a role, as in `add_role("Mods", manage_messages=True)`."""
        id = self.discord.clock.snowflake(id=id)
        role = Role(self, id, name, permissions.split(flags)[0], mentionable=mentionable, bot_id=bot_id)
        self.dispatch("GUILD_ROLE_CREATE", {"role": role.payload()})
        return role

    @atomic
    def add_member(self, name, *, id=None, roles=(), nick=None, bot=False):
        """Add a member; give the same id in two guilds for one person in both."""
        member = Member(self, self.discord.clock.snowflake(id=id), name, roles=roles, nick=nick, bot=bot)
        self.members[member.id] = member
        return member

    @atomic
    def add_bot(self, name, *, id=None):
        """Add a bot, with the managed role that Discord makes for it."""
        bot = self.add_member(name, id=id, bot=True)
        bot.roles.append(self.add_role(name, bot_id=bot.id))
        return bot

    def add_text_channel(self, name, **options):
        """Add a text channel; options are `id`, `category`, `visible_to` and `bot_can_view`."""
        return self._add_channel(TEXT, name, **options)

    def add_forum(self, name, **options):
        """Add a forum, with the options of a text channel."""
        return self._add_channel(FORUM, name, **options)

    def add_category(self, name):
        """Add a category."""
        return self._add_channel(CATEGORY, name)

    @atomic
    def _add_channel(self, type, name, *, id=None, category=None, visible_to=None, bot_can_view=True):
        channel = Channel(self, self.discord.clock.snowflake(id=id), type, name, category)
        if visible_to is not None:
            channel.overwrites[self.everyone] = (0, permissions.VIEW)
            channel.overwrites |= dict.fromkeys(visible_to, (permissions.VIEW, 0))
        if not bot_can_view:
            channel.overwrites[self.me] = (0, permissions.VIEW)
        elif visible_to is not None:
            channel.overwrites[self.bot_role] = (permissions.VIEW, 0)
        self.dispatch("CHANNEL_CREATE", channel.payload())
        return channel

    @atomic
    def invite_bot(self):
        """Bring the bot in, or back."""
        self.has_bot = True
        self.dispatch("GUILD_CREATE", self.payload())

    @atomic
    def remove_bot(self):
        """Kick the bot."""
        self.dispatch("GUILD_DELETE", {"id": str(self.id)})
        self.has_bot = False

    def dispatch(self, event, payload):
        """Send the bot a gateway event, if it is in this guild."""
        if self.has_bot:
            self.discord.gateway.dispatch(self, event, payload | {"guild_id": str(self.id)})

    @contextmanager
    def changing_access(self):
        """Tell the bot of the threads that a change of permissions lets it see."""
        known = set(self.active_threads)
        yield
        revealed = [thread for thread in self.active_threads if thread not in known]
        if parents := {thread.parent for thread in revealed}:
            threads = [thread.payload() for thread in self.active_threads if thread.parent in parents]
            channel_ids = [str(parent.id) for parent in parents]
            self.dispatch("THREAD_LIST_SYNC", {"channel_ids": channel_ids, "threads": threads, "members": []})

    def payload(self):
        """Discord's guild object; without the members intent, the bot is the only member listed."""
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": str(self.owner.id),
            "preferred_locale": "en-US",
            "member_count": len(self.members),
            "members": [self.me.payload()],
            "roles": [role.payload() for role in self.roles.values()],
            "channels": [channel.payload() for channel in self.channels if not channel.parent],
            "threads": [thread.payload() for thread in self.active_threads],
        }
