"""Discord's size limits, which discord.py does not check and the OpenAPI spec gives only in part."""

from .components import ROW, embed_texts, texts, walk
from .errors import ApiError, invalid
from .messages import COMPONENTS_V2

FILE_BYTES = 10 * 2**20
REQUEST_BYTES = 25 * 2**20


def check_message(content, embeds, components, files, flags):
    """Refuse a message that is empty or too big."""
    if not (content.strip() or embeds or components or files):
        raise ApiError(400, 50006, "Cannot send an empty message", violation=True)
    at_most("content", content, 2000)
    at_most("embeds", embeds, 10)
    at_most("all embed text", "".join(part for embed in embeds for part in embed_texts(embed)), 6000)
    for embed in embeds:
        _check_embed(embed)

    _check_components(components)
    if flags & COMPONENTS_V2:
        if content or embeds:
            raise invalid("a Components V2 message has no content or embeds")
        at_most("components", list(walk(components)), 40)
        at_most("all text displays", "".join(texts(components)), 4000)
    else:
        at_most("component rows", components, 5)

    at_most("files", files, 10)
    sizes = [len(file.data) for file in files]
    if max(sizes, default=0) > FILE_BYTES or sum(sizes) > REQUEST_BYTES:
        raise ApiError(413, 40005, "Request entity too large", violation=True)
    for file in files:
        at_most("file description", file.description, 1024)


def check_modal(modal):
    """Refuse a modal that is empty or too big."""
    if not modal["components"]:
        raise invalid("a modal needs a component")
    at_most("modal title", modal["title"], 45)
    at_most("modal custom_id", modal["custom_id"], 100)
    at_most("modal components", modal["components"], 5)
    _check_components(modal["components"], label_limit=45)


def check_commands(commands):
    """Refuse too many commands, or a description that is too long."""
    at_most("slash commands", [command for command in commands if command["type"] == 1], 100)
    at_most("message commands", [command for command in commands if command["type"] == 3], 15)
    pending = list(commands)
    while pending:
        part = pending.pop()
        at_most(f"description of {part['name']}", part.get("description"), 100)
        pending += part.get("options", [])


def at_most(what, value, limit):
    """Refuse a text or list that is longer than its limit."""
    if value is not None and len(value) > limit:
        raise invalid(f"{what} has length {len(value)}, over the limit of {limit}")


def _check_embed(embed):
    at_most("embed title", embed.get("title"), 256)
    at_most("embed description", embed.get("description"), 4096)
    at_most("embed author", embed.get("author", {}).get("name"), 256)
    at_most("embed footer", embed.get("footer", {}).get("text"), 2048)
    at_most("embed fields", embed.get("fields"), 25)
    for field in embed.get("fields", []):
        at_most("field name", field["name"], 256)
        at_most("field value", field["value"], 1024)


def _check_components(components, label_limit=80):
    custom_ids = [part["custom_id"] for part in walk(components) if "custom_id" in part]
    if len(set(custom_ids)) < len(custom_ids):
        raise invalid("a custom_id is used twice")
    for part in walk(components):
        at_most("custom_id", part.get("custom_id"), 100)
        at_most("label", part.get("label"), label_limit)
        at_most("placeholder", part.get("placeholder"), 150)
        at_most("select options", part.get("options"), 25)
        if part["type"] == ROW:
            at_most("a row", part["components"], 5)
