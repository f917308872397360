"""People, and everything that a test can have them do."""

from dataclasses import dataclass

from . import inputs, messages, permissions
from .channels import Thread
from .interactions import COMMAND, COMPONENT, MODAL_SUBMIT, Interaction
from .locking import atomic
from .mentions import PARSE_ALL, resolve
from .messages import File, Message

PLURALKIT_APPLICATION_ID = 466378653216014359


@dataclass(frozen=True)
class User:
    """An account, in any guild."""

    id: int
    name: str
    bot: bool = False

    def payload(self):
        """Discord's user object."""
        return {"id": str(self.id), "username": self.name, "discriminator": "0", "avatar": None, "bot": self.bot}


class Persona:
    """A name that a webhook posts under; all personas in a channel share the webhook's id."""

    def __init__(self, webhook_id, name):
        self.id = webhook_id
        self.name = name
        self.user = User(webhook_id, name, bot=True)


class Member:
    """A person or bot in one guild."""

    def __init__(self, guild, id, name, *, roles, nick, bot):
        self.discord = guild.discord
        self.guild = guild
        self.id = id
        self.name = name
        self.user = User(id, name, bot)
        self.roles = list(roles)
        self.nick = nick
        self.mention = f"<@{id}>"
        self.joined_at = self.discord.now

    def __repr__(self):
        return f"<Member {self.name}>"

    def can(self, channel, *names):
        """Whether the member has all the named permissions there."""
        needed = permissions.bits(*names)
        return permissions.compute(self, channel) & needed == needed

    @atomic
    def set_roles(self, *roles):
        """Replace the member's roles; without the members intent, the bot hears only of its own."""
        with self.guild.changing_access():
            self.roles = [*(role for role in self.roles if role.bot_id), *roles]
            if self is self.guild.me:
                self.guild.dispatch("GUILD_MEMBER_UPDATE", self.payload())

    @atomic
    def leave(self):
        """Leave the guild, of which a bot without the members intent hears nothing."""
        del self.guild.members[self.id]

    def payload(self):
        """Discord's member object."""
        return {
            "user": self.user.payload(),
            "nick": self.nick,
            "roles": [str(role.id) for role in self.roles],
            "joined_at": self.joined_at.isoformat(),
            "flags": 0,
        }

    @atomic
    def say(self, channel, text="", *, reply_to=None, ping=True, mentions=(), attachments=(), **fields):
        """Post; `attachments` are Files or file names, and `fields` are `id`, `at`, `embeds`, `type` and `flags`."""
        files = [File(file) if isinstance(file, str) else file for file in attachments]
        fields.setdefault("type", messages.REPLY if reply_to else messages.DEFAULT)
        message = Message(channel, self, text, files=files, **fields)
        message.reference = reply_to
        message.mentions = message.pinged = resolve(message, PARSE_ALL | {"replied_user": ping}) | set(mentions)
        return message.publish()

    def send_voice_message(self, channel, **options):
        """Post a voice message, with the options of `say`."""
        return self.say(channel, attachments=["voice-message.ogg"], flags=messages.VOICE, **options)

    def announce_joining(self, channel):
        """Post the system message that greets a new member."""
        return self.say(channel, type=messages.MEMBER_JOINED)

    @atomic
    def edit(self, message, text):
        """Change what a message says."""
        message.mark_edited(message.text)
        message.content = text
        message.mentions = resolve(message, PARSE_ALL)
        message.announce()

    def delete(self, message):
        """Delete a message."""
        message.delete()

    @atomic
    def forward(self, original, channel, *, id=None, at=None):
        """Forward a message, whose text travels in a snapshot with no author."""
        message = Message(channel, self, id=id, at=at, flags=messages.HAS_SNAPSHOT)
        message.extra_fields = {
            "message_reference": original.pointer() | {"type": 1},
            "message_snapshots": [{"message": original.snapshot()}],
        }
        return message.publish()

    @atomic
    def open_forum_post(self, forum, title, text="", *, id=None, at=None, **options):
        """Open a forum post and return its first message, whose `channel` is the thread of the same id."""
        thread = Thread(forum, self.discord.clock.snowflake(id=id, at=at), title, self)
        return self.say(thread, text, id=thread.id, at=at, **options)

    @atomic
    def open_thread(self, message, name="thread"):
        """Open a thread from a message; it shares the message's id, but the message stays in the parent."""
        thread = Thread(message.channel, message.id, name, self)
        message.flags |= messages.HAS_THREAD
        message.announce()
        self.say(thread, reply_to=message, ping=False, type=messages.THREAD_STARTER)
        return thread

    @atomic
    def start_thread(self, channel, name, *, id=None, private=False, members=()):
        """Open a thread from no message; the bot sees a private one only if `guild.me` is among `members`."""
        thread = Thread(channel, self.discord.clock.snowflake(id=id), name, self, private=private, members=members)
        if not private:
            notice = Message(channel, self, name, id=thread.id, type=messages.THREAD_CREATED)
            notice.extra_fields = {"message_reference": {"channel_id": str(thread.id), "guild_id": str(self.guild.id)}}
            notice.publish()
        return thread

    @atomic
    def say_by_proxy(
        self, channel, text, *, name, reply_to=None, prefix="p: ", delete_original=True, delete_first=False
    ):
        """Speak as PluralKit does (original, webhook copy, deletion) and return the original and the copy."""
        original = self.say(channel, prefix + text, reply_to=reply_to)
        if delete_first:
            original.delete()
        copy = self.discord.post_by_webhook(
            channel,
            text,
            name=name,
            embeds=[_reply_embed(reply_to)] if reply_to else [],
            application_id=PLURALKIT_APPLICATION_ID,
        )
        if delete_original and not delete_first:
            original.delete()
        return original, copy

    def command(self, name, channel, /, **options):
        """Run a slash command such as "heard setup", and wait for the answer."""
        return Interaction(self, channel, COMMAND, inputs.slash_command(self, channel, name, options)).run()

    def context_menu(self, name, message):
        """Run a message command, and wait for the answer."""
        return Interaction(self, message.channel, COMMAND, inputs.context_menu(self, name, message)).run()

    def click(self, message, label):
        """Press a button on a message or an answer, and wait for the answer."""
        return self._use(message, inputs.button(message, label))

    def select(self, message, placeholder, values):
        """Pick channels, roles, members or options (by label or value), and wait for the answer."""
        return self._use(message, inputs.selection(self, message, placeholder, values))

    def submit_modal(self, answer, values):
        """Fill in the modal that an answer opened, from {label: value}, and wait for the answer."""
        data = inputs.modal_submission(self, answer.channel, answer.modal, values)
        return Interaction(self, answer.channel, MODAL_SUBMIT, data, source=answer.source).run()

    def _use(self, shown, data):
        message = shown.message if isinstance(shown, Interaction) else shown
        return Interaction(self, message.channel, COMPONENT, data, source=message).run()


def _reply_embed(target):
    """Webhooks cannot reply, so PluralKit links to the target in an embed."""
    return {
        "type": "rich",
        "author": {"name": f"{target.author.name} \N{LEFTWARDS ARROW WITH HOOK}"},
        "description": f"**[Reply to:]({target.link})** {target.content[:100]}",
    }
