"""Channels, forums and threads."""

from . import permissions
from .locking import atomic

TEXT, CATEGORY, PUBLIC_THREAD, PRIVATE_THREAD, FORUM = 0, 4, 11, 12, 15


class Channel:
    """A text channel, forum or category."""

    parent = None
    private = False
    archived = False
    send_permission = "send_messages"

    def __init__(self, guild, id, type, name, category=None):
        self.discord = guild.discord
        self.guild = guild
        self.id = id
        self.type = type
        self.name = name
        self.category = category
        self.mention = f"<#{id}>"
        self.overwrites = {}
        self.tags = {}
        self.by_id = {}
        self.last_message_id = None
        self.discord.channels[id] = self

    def __repr__(self):
        return f"<#{self.name}>"

    @property
    @atomic
    def messages(self):
        """The messages that everyone here can see, oldest first."""
        return [self.by_id[id] for id in sorted(self.by_id)]

    @property
    def bot_messages(self):
        """Those of `messages` that the bot wrote."""
        return [message for message in self.messages if message.author is self.guild.me]

    @property
    def threads(self):
        """The threads or forum posts in this channel, archived ones too."""
        return [channel for channel in self.guild.channels if channel.parent is self]

    @property
    def visible(self):
        """Whether the bot can see this channel."""
        return self.guild.has_bot and self.guild.me.can(self, "view_channel")

    @atomic
    def set_permissions(self, target, **flags):
        """Change a role's or member's overwrite: True allows, False denies and None inherits."""
        allow, deny, named = permissions.split(flags)
        old_allow, old_deny = self.overwrites.get(target, (0, 0))
        with self.guild.changing_access():
            self.overwrites[target] = (old_allow & ~named | allow, old_deny & ~named | deny)
            self.guild.dispatch("CHANNEL_UPDATE", self.payload())

    @atomic
    def remove_overwrite(self, target):
        """Remove a role's or member's overwrite."""
        with self.guild.changing_access():
            del self.overwrites[target]
            self.guild.dispatch("CHANNEL_UPDATE", self.payload())

    @atomic
    def bulk_delete(self, messages):
        """Delete several messages in one event, as a purge does."""
        for message in messages:
            message.remove()
        ids = [str(message.id) for message in messages]
        self.dispatch("MESSAGE_DELETE_BULK", {"ids": ids, "channel_id": str(self.id)})

    @atomic
    def delete(self):
        """Delete the channel; its threads and messages go without events of their own."""
        self.guild.dispatch("CHANNEL_DELETE", self.payload())
        for channel in (*self.threads, self):
            del self.discord.channels[channel.id]

    def dispatch(self, event, payload):
        """Send the bot a gateway event, if it can see this channel."""
        if self.visible:
            self.guild.dispatch(event, payload)

    def payload(self):
        """Discord's channel object."""
        overwrites = [
            {"id": str(target.id), "type": int(target.id not in self.guild.roles), "allow": str(yes), "deny": str(no)}
            for target, (yes, no) in self.overwrites.items()
        ]
        return {
            "id": str(self.id),
            "guild_id": str(self.guild.id),
            "type": self.type,
            "name": self.name,
            "position": 0,
            "parent_id": self.category and str(self.category.id),
            "last_message_id": self.last_message_id and str(self.last_message_id),
            "permission_overwrites": overwrites,
            "available_tags": [
                {"id": str(id), "name": name, "emoji_id": None, "emoji_name": None} for name, id in self.tags.items()
            ],
        }


class Thread(Channel):
    """A thread or forum post, which takes its permissions from its parent."""

    send_permission = "send_messages_in_threads"

    def __init__(self, parent, id, name, owner, *, private=False, members=()):
        super().__init__(parent.guild, id, PRIVATE_THREAD if private else PUBLIC_THREAD, name)
        self.parent = parent
        self.owner = owner
        self.private = private
        self.applied_tags = []
        self.members = {owner, *members}
        self.created_at = self.archive_changed_at = self.discord.clock.stamp()
        if parent.type == FORUM:
            parent.last_message_id = id
        self.dispatch("THREAD_CREATE", self.payload() | {"newly_created": True})

    @atomic
    def archive(self, archived=True):
        """Archive the thread, or bring it back as a new message does."""
        self.archived = archived
        self.archive_changed_at = self.discord.clock.stamp()
        self.dispatch("THREAD_UPDATE", self.payload())

    @atomic
    def rename(self, name):
        """Change the thread's name, which is a forum post's title."""
        self.name = name
        self.dispatch("THREAD_UPDATE", self.payload())

    @atomic
    def tag(self, *names):
        """Replace a forum post's tags, first adding any that the forum lacks."""
        self.applied_tags = [self.parent.tags.setdefault(name, self.discord.clock.snowflake()) for name in names]
        self.guild.dispatch("CHANNEL_UPDATE", self.parent.payload())
        self.dispatch("THREAD_UPDATE", self.payload())

    @atomic
    def delete(self):
        """Delete the thread; its messages go without events of their own."""
        self.dispatch("THREAD_DELETE", {"id": str(self.id), "parent_id": str(self.parent.id), "type": self.type})
        del self.discord.channels[self.id]

    def payload(self):
        """Discord's thread object."""
        return super().payload() | {
            "parent_id": str(self.parent.id),
            "owner_id": str(self.owner.id),
            "applied_tags": [str(id) for id in self.applied_tags],
            "message_count": len(self.by_id),
            "member_count": len(self.members),
            "thread_metadata": {
                "archived": self.archived,
                "locked": False,
                "auto_archive_duration": 1440,
                "archive_timestamp": self.archive_changed_at.isoformat(),
                "create_timestamp": self.created_at.isoformat(),
            },
        }
