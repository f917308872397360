"""An interaction, from the member's action to the bot's last word."""

import secrets
import time
from contextlib import suppress

from . import limits, mentions, messages, permissions, writing
from .errors import ApiError, Refused, invalid, unknown
from .messages import EPHEMERAL, LOADING, Message

COMMAND, COMPONENT, MODAL_SUBMIT = 2, 3, 5
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, MODAL = 4, 5, 6, 7, 9
ACKNOWLEDGE_SECONDS = 3
TOKEN_SECONDS = 15 * 60
# A deferred update or a deleted response promises nothing further, so only silence shows that the bot has finished.
SILENCE_SECONDS = 3


class Interaction:
    """The answer that a test gets; it reads like its `message` (`text`, `embeds`, `files`, `ephemeral` and so on)."""

    def __init__(self, member, channel, type, data, source=None):
        self.discord = member.discord
        self.member = member
        self.channel = channel
        self.type = type
        self.data = data
        self.source = source
        self.token = secrets.token_hex(16)
        self.id = None
        self.sent_at = None
        self.response_type = None
        self.seconds_to_acknowledge = None
        self.original = None
        self.followups = []
        self.modal = None

    def __repr__(self):
        return f"<Answer {self.modal or self.message}>"

    def __getattr__(self, name):
        return getattr(self.message, name)

    @property
    def message(self):
        """The bot's last word so far: its latest follow-up, or else the message that it made or updated."""
        return self.followups[-1] if self.followups else self.original

    def run(self):
        """Send the interaction to the bot and wait for its answer."""
        if self.channel.archived or not self.member.can(self.channel, "view_channel"):
            raise Refused(f"{self.member.name} cannot act in {self.channel}")
        if not self.channel.guild.has_bot or (self.source and self.source.deleted):
            raise Refused("the bot or its message is gone")
        self.discord.wait_for(lambda: self.discord.gateway.serves(self.channel.guild), what="the bot to connect")
        with self.discord.lock:
            self.id = self.discord.clock.snowflake()
            self.sent_at = time.monotonic()
            self.discord.interactions[self.token] = self
            edits = len(self.source.edits) if self.source else 0
            self.channel.guild.dispatch("INTERACTION_CREATE", self._payload())

        self.discord.wait_for(lambda: self.response_type, ACKNOWLEDGE_SECONDS + 0.5, what="an acknowledgement")
        if self.response_type == DEFER_REPLY:
            self.discord.wait_for(
                lambda: self.original.deleted or not self.original.flags & LOADING, what="the bot to stop thinking"
            )
        if self.response_type == DEFER_UPDATE or (self.original and self.original.deleted):
            with suppress(TimeoutError):
                self.discord.wait_for(
                    lambda: self.followups or (self.source and len(self.source.edits) > edits), SILENCE_SECONDS
                )
        return self

    def acknowledge(self, request):
        """Take the bot's first response."""
        if self.response_type:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.", violation=True)
        waited = request.received_at - self.sent_at
        if waited > ACKNOWLEDGE_SECONDS:
            raise ApiError(404, 10062, "Unknown interaction", violation=True)

        type, body = request.body["type"], request.body.get("data") or {}
        if type == REPLY:
            self.original = self._publish(self._compose(body, request.files))
        elif type == DEFER_REPLY:
            flags = LOADING | body.get("flags", 0) & EPHEMERAL
            self.original = self._publish(Message(self.channel, self.channel.guild.me, flags=flags))
        elif type == DEFER_UPDATE and self.type != COMMAND:
            self.original = self.source
        elif type == UPDATE and self.source:
            self.original = writing.revise(self.source, body, request.files)
        elif type == MODAL and self.type != MODAL_SUBMIT:
            limits.check_modal(body)
            self.modal = body
        else:
            raise invalid(f"response type {type} does not fit this interaction")
        self.response_type, self.seconds_to_acknowledge = type, waited
        return self._receipt()

    def follow_up(self, request):
        """Take a follow-up message."""
        self._require_live_token()
        if self.response_type == DEFER_REPLY and self.original.flags & LOADING and not self.original.deleted:
            self.discord.violations.append("a follow-up straight after a defer is deprecated: edit the original")
            return writing.revise(self.original, request.body, request.files)
        self.followups.append(self._publish(self._compose(request.body, request.files)))
        return self.followups[-1]

    def find(self, message_id=None):
        """A message that the token reaches; by default the original response."""
        self._require_live_token()
        for message in (self.original, *self.followups) if message_id else (self.original,):
            if message and not message.deleted and message_id in (None, message.id):
                return message
        raise unknown("Message")

    def _require_live_token(self):
        if not self.response_type:
            raise unknown("Webhook")
        if time.monotonic() - self.sent_at > TOKEN_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")

    def _compose(self, body, uploads):
        return writing.compose(self.channel, body, uploads, default_mentions=mentions.PARSE_USERS)

    def _publish(self, message):
        if self.type == COMMAND:
            message.type = messages.CONTEXT_MENU if "target_id" in self.data else messages.COMMAND
        application_id = str(self.discord.user.id)
        message.extra_fields = {
            "webhook_id": application_id,
            "application_id": application_id,
            "interaction_metadata": {"id": str(self.id), "type": self.type, "user": self.member.user.payload()},
        }
        return message.publish()

    def _receipt(self):
        interaction, resource = {"id": str(self.id), "type": self.type}, {"type": self.response_type}
        if self.original:
            interaction |= {
                "response_message_id": str(self.original.id),
                "response_message_loading": bool(self.original.flags & LOADING),
                "response_message_ephemeral": self.original.ephemeral,
            }
        if self.response_type in (REPLY, UPDATE):
            resource["message"] = self.original.payload()
        return {"interaction": interaction, "resource": resource}

    def _payload(self):
        guild = self.channel.guild
        granted = str(permissions.compute(self.member, self.channel))
        payload = {
            "id": str(self.id),
            "application_id": str(self.discord.user.id),
            "type": self.type,
            "token": self.token,
            "version": 1,
            "data": self.data,
            "channel_id": str(self.channel.id),
            "channel": self.channel.payload() | {"permissions": granted},
            "member": self.member.payload() | {"permissions": granted},
            "app_permissions": str(permissions.compute(guild.me, self.channel)),
            "attachment_size_limit": limits.FILE_BYTES,
            "authorizing_integration_owners": {"0": str(guild.id)},
            "context": 0,
            "locale": "en-US",
        }
        return payload | ({"message": self.source.payload()} if self.source else {})
