"""Making and changing the bot's own messages from request bodies."""

from . import limits, mentions
from .errors import invalid
from .messages import COMPONENTS_V2, EPHEMERAL, LOADING, Message


def compose(channel, body, uploads, *, default_mentions, reply_to=None, **fields):
    """A checked message, not yet published."""
    message = Message(channel, channel.guild.me, flags=body.get("flags") or 0, **fields)
    message.reference = reply_to
    _fill(message, body, uploads, default_mentions)
    message.pinged = set() if message.ephemeral else message.mentions
    return message


def revise(message, body, uploads):
    """Apply an edit, which pings nobody and leaves alone what it does not name."""
    before, was_loading = message.text, message.flags & LOADING
    _fill(message, body, uploads, mentions.PARSE_ALL)
    if not was_loading:
        message.mark_edited(before)
    message.announce()
    return message


def _fill(message, body, uploads, default_mentions):
    content = body.get("content", message.content) or ""
    embeds = body.get("embeds", message.embeds) or []
    components = body.get("components", message.components) or []
    files = _files(message, body, uploads)
    # Whether a message is ephemeral is settled when it is made, and Components V2 cannot be turned off.
    flags = message.flags & (EPHEMERAL | COMPONENTS_V2) | (body.get("flags") or 0) & ~EPHEMERAL
    allowed = body.get("allowed_mentions") or default_mentions
    limits.check_message(content, embeds, components, files, flags)
    if any(allowed.get(kind) for kind in allowed.get("parse", [])):
        raise invalid("allowed_mentions both parses and lists one kind of mention")

    message.content, message.embeds, message.components, message.flags = content, embeds, components, flags
    message.attach(files)
    message.mentions = mentions.resolve(message, allowed)


def _files(message, body, uploads):
    """The attachments after a request: `attachments` lists the ones kept by id, and uploads by position."""
    if "attachments" not in body:
        return [*message.files, *uploads]
    listed = {int(entry["id"]): entry for entry in body["attachments"] or []}
    for position, upload in enumerate(uploads):
        upload.description = listed.get(position, {}).get("description")
    return [*(file for file in message.files if file.id in listed), *uploads]
