"""Turns discord.py's messages into the pipeline's."""

import discord

from bot.client import Heard
from bot.events import Message, titled
from bot.proxies import PROXY_APPLICATIONS, persona_id, reply_target

Place = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel

_MEMBERS_OWN = (discord.MessageType.default, discord.MessageType.reply)


def watched_id(place: Place) -> int:
    """A thread is watched if its parent is."""
    return place.parent_id if isinstance(place, discord.Thread) else place.id


def convert(message: discord.Message, place: Place) -> Message | None:
    """None for what no member wrote: bots, system messages, and webhooks other than proxies."""
    is_copy = message.webhook_id is not None and message.application_id in PROXY_APPLICATIONS
    if message.type not in _MEMBERS_OWN or (not is_copy and (message.author.bot or message.webhook_id)):
        return None
    author, reference = message.author, message.reference
    is_forward = reference is not None and reference.type is discord.MessageReferenceType.forward
    text = "\n".join(snapshot.content for snapshot in message.message_snapshots) if is_forward else message.content
    forum_post = place if isinstance(place, discord.Thread) and place.id == message.id else None
    reply_to = reference.message_id if reference and message.type is discord.MessageType.reply else None
    return Message(
        id=message.id,
        guild_id=place.guild.id,
        channel_id=watched_id(place),
        place_id=place.id,
        author_id=persona_id(author.name) if is_copy else author.id,
        names=tuple(dict.fromkeys(filter(None, (author.display_name, author.global_name, author.name)))),
        text=titled(forum_post.name, text) if forum_post else text,
        sent_at=message.created_at,
        reply_to=reply_target([embed.description or "" for embed in message.embeds]) if is_copy else reply_to,
        mentions=frozenset(user.id for user in message.mentions),
        tags=tuple(tag.name for tag in forum_post.applied_tags) if forum_post else (),
        has_media=bool(message.attachments or message.stickers or message.poll),
        is_forward=is_forward,
        is_copy=is_copy,
        is_anonymous=is_copy,
    )


def members_message(interaction: discord.Interaction[Heard], message: discord.Message, place: object) -> Message | None:
    """A message that a command is about, with a proxy's copy credited to its sender."""
    converted = convert(message, place) if isinstance(place, Place) else None
    return converted and interaction.client.live.pipeline.proxies.with_sender(converted)


async def find_place(client: discord.Client, place_id: int) -> Place | None:
    """Archived threads are not in the cache. None if it has been deleted or holds no messages."""
    try:
        place = client.get_channel(place_id) or await client.fetch_channel(place_id)
    except discord.NotFound:
        return None
    return place if isinstance(place, Place) else None
