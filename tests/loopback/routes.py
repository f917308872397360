"""The REST routes, each named by its path in the OpenAPI description."""

import re
from datetime import datetime, timedelta

from . import limits, mentions, messages, writing
from .channels import CATEGORY, FORUM
from .errors import ApiError, invalid, unknown
from .members import User
from .permissions import require

NONCE_LIFETIME = timedelta(minutes=5)
MESSAGE_CONTENT_FLAG = 1 << 19
ROUTES = []


def route(method, template):
    """Register a handler, which takes the server, the request and the path's values."""
    pattern = re.sub(r"{(\w+_id)}", r"(?P<\1>\\d+)", template)
    pattern = re.compile(re.sub(r"{(\w+_token)}", r"(?P<\1>[^/]+)", pattern))

    def register(handler):
        ROUTES.append((method, template, pattern, handler))
        return handler

    return register


@route("GET", "/users/@me")
def get_user(discord, request):
    return discord.user.payload()


@route("GET", "/applications/@me")
@route("GET", "/oauth2/applications/@me")
def get_application(discord, request):
    return {
        "id": str(discord.user.id),
        "name": discord.user.name,
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": User(1, "operator").payload(),
        "verify_key": "",
        "flags": MESSAGE_CONTENT_FLAG if discord.message_content else 0,
    }


@route("GET", "/gateway/bot")
def get_gateway(discord, request):
    limit = {"total": 1000, "remaining": 1000 - discord.gateway.identifies, "reset_after": 0, "max_concurrency": 1}
    return {"url": discord.gateway_url, "shards": discord.shards, "session_start_limit": limit}


@route("GET", "/applications/{application_id}/commands")
@route("GET", "/applications/{application_id}/guilds/{guild_id}/commands")
def list_commands(discord, request, application_id, guild_id=None):
    return discord.commands.get(guild_id, [])


@route("PUT", "/applications/{application_id}/commands")
@route("PUT", "/applications/{application_id}/guilds/{guild_id}/commands")
def sync_commands(discord, request, application_id, guild_id=None):
    defaults = {"application_id": str(application_id), "type": 1, "description": ""}
    commands = [defaults | command | {"id": str(discord.clock.snowflake())} for command in request.body]
    limits.check_commands(commands)
    discord.commands[guild_id] = commands
    return commands


@route("GET", "/users/@me/guilds")
def list_guilds(discord, request):
    after, limit = int(request.query.get("after", 0)), int(request.query.get("limit", 200))
    guilds = [guild for id, guild in sorted(discord.guilds.items()) if guild.has_bot and id > after]
    return [{"id": str(guild.id), "name": guild.name} for guild in guilds[:limit]]


@route("GET", "/guilds/{guild_id}")
def get_guild(discord, request, guild_id):
    payload = _guild(discord, guild_id).payload()
    return {key: value for key, value in payload.items() if key not in ("members", "channels", "threads")}


@route("GET", "/guilds/{guild_id}/channels")
def list_channels(discord, request, guild_id):
    return _guild(discord, guild_id).payload()["channels"]


@route("GET", "/guilds/{guild_id}/roles")
def list_roles(discord, request, guild_id):
    return _guild(discord, guild_id).payload()["roles"]


@route("GET", "/guilds/{guild_id}/members/{user_id}")
def get_member(discord, request, guild_id, user_id):
    return _lookup(_guild(discord, guild_id).members, user_id, "Member").payload()


@route("GET", "/guilds/{guild_id}/threads/active")
def list_active_threads(discord, request, guild_id):
    threads = sorted(_guild(discord, guild_id).active_threads, key=lambda thread: -thread.id)
    return {"threads": [thread.payload() for thread in threads], "members": []}


@route("GET", "/channels/{channel_id}")
def get_channel(discord, request, channel_id):
    return _channel(discord, channel_id).payload()


@route("GET", "/channels/{channel_id}/thread-members/{user_id}")
def get_thread_member(discord, request, channel_id, user_id):
    thread = _channel(discord, channel_id)
    _lookup({member.id: member for member in thread.members}, user_id, "Member")
    return {"id": str(thread.id), "user_id": str(user_id), "join_timestamp": thread.created_at.isoformat(), "flags": 0}


@route("GET", "/channels/{channel_id}/threads/archived/public")
def list_public_archive(discord, request, channel_id):
    channel = _channel(discord, channel_id, "read_message_history")
    return _archive_by_time(request, [thread for thread in channel.threads if not thread.private])


@route("GET", "/channels/{channel_id}/threads/archived/private")
def list_private_archive(discord, request, channel_id):
    channel = _channel(discord, channel_id, "read_message_history", "manage_threads")
    return _archive_by_time(request, [thread for thread in channel.threads if thread.private])


@route("GET", "/channels/{channel_id}/users/@me/threads/archived/private")
def list_joined_archive(discord, request, channel_id):
    channel = _channel(discord, channel_id, "read_message_history")
    joined = [thread for thread in channel.threads if thread.private and channel.guild.me in thread.members]
    return _archive_page(request, joined, lambda thread: thread.id, int)


@route("GET", "/channels/{channel_id}/messages")
def list_messages(discord, request, channel_id):
    channel, query, limit = _channel(discord, channel_id), request.query, _page_size(request)
    if not channel.guild.me.can(channel, "read_message_history"):
        return []
    page = channel.messages
    if "around" in query:
        start = max(0, sum(message.id < int(query["around"]) for message in page) - limit // 2)
        page = page[start : start + limit]
    elif "after" in query:
        page = [message for message in page if message.id > int(query["after"])][:limit]
    else:
        page = [message for message in page if message.id < int(query.get("before", 2**64))][-limit:]
    # Newest first, whichever way the caller is paging.
    return [message.payload() for message in reversed(page)]


@route("POST", "/channels/{channel_id}/messages")
def send_message(discord, request, channel_id):
    channel, body = _channel(discord, channel_id), request.body
    if channel.type in (FORUM, CATEGORY):
        raise ApiError(400, 50008, "Cannot send messages in a non-text channel", violation=True)
    require(channel, channel.send_permission, *_needed_for(request))

    nonce = str(body.get("nonce", ""))
    limits.at_most("nonce", nonce, 25)
    earlier = discord.nonces.get(nonce) if body.get("enforce_nonce") else None
    if earlier and discord.now - earlier.created_at < NONCE_LIFETIME:
        return earlier.payload()

    target = _reply_target(channel, body.get("message_reference"))
    type = messages.REPLY if target else messages.DEFAULT
    message = writing.compose(
        channel, body, request.files, default_mentions=mentions.PARSE_ALL, reply_to=target, type=type
    )
    if nonce:
        discord.nonces[nonce] = message
    return message.publish().payload()


@route("GET", "/channels/{channel_id}/messages/{message_id}")
def get_message(discord, request, channel_id, message_id):
    return _lookup(_channel(discord, channel_id, "read_message_history").by_id, message_id, "Message").payload()


@route("PATCH", "/channels/{channel_id}/messages/{message_id}")
def edit_message(discord, request, channel_id, message_id):
    channel = _channel(discord, channel_id, *_needed_for(request))
    message = _lookup(channel.by_id, message_id, "Message")
    if message.author is not channel.guild.me:
        raise ApiError(403, 50005, "Cannot edit a message authored by another user", violation=True)
    if channel.archived:
        raise ApiError(400, 50083, "Thread is archived")
    return writing.revise(message, request.body, request.files).payload()


@route("DELETE", "/channels/{channel_id}/messages/{message_id}")
def delete_message(discord, request, channel_id, message_id):
    channel = _channel(discord, channel_id)
    message = _lookup(channel.by_id, message_id, "Message")
    if message.author is not channel.guild.me:
        require(channel, "manage_messages")
    message.delete()


@route("POST", "/interactions/{interaction_id}/{interaction_token}/callback")
def acknowledge(discord, request, interaction_id, interaction_token):
    return _interaction(discord, interaction_token).acknowledge(request)


@route("POST", "/webhooks/{webhook_id}/{webhook_token}")
def follow_up(discord, request, webhook_id, webhook_token):
    return _interaction(discord, webhook_token).follow_up(request).payload()


@route("GET", "/webhooks/{webhook_id}/{webhook_token}/messages/@original")
@route("GET", "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}")
def get_response(discord, request, webhook_id, webhook_token, message_id=None):
    return _interaction(discord, webhook_token).find(message_id).payload()


@route("PATCH", "/webhooks/{webhook_id}/{webhook_token}/messages/@original")
@route("PATCH", "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}")
def edit_response(discord, request, webhook_id, webhook_token, message_id=None):
    return writing.revise(_interaction(discord, webhook_token).find(message_id), request.body, request.files).payload()


@route("DELETE", "/webhooks/{webhook_id}/{webhook_token}/messages/@original")
@route("DELETE", "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}")
def delete_response(discord, request, webhook_id, webhook_token, message_id=None):
    _interaction(discord, webhook_token).find(message_id).delete()


def _lookup(known, key, kind):
    if key not in known:
        raise unknown(kind)
    return known[key]


def _guild(discord, guild_id):
    guild = _lookup(discord.guilds, guild_id, "Guild")
    if not guild.has_bot:
        raise unknown("Guild")
    return guild


def _channel(discord, channel_id, *needed):
    channel = _lookup(discord.channels, channel_id, "Channel")
    require(channel, *needed)
    return channel


def _interaction(discord, token):
    return _lookup(discord.interactions, token, "Webhook")


def _needed_for(request):
    """The permissions that a message's embeds and files call for."""
    return [
        name for name, used in (("embed_links", request.body.get("embeds")), ("attach_files", request.files)) if used
    ]


def _reply_target(channel, reference):
    if reference is None:
        return None
    require(channel, "read_message_history")
    target = channel.by_id.get(int(reference["message_id"]))
    if target is None and reference.get("fail_if_not_exists", True):
        raise ApiError(400, 50035, "Invalid Form Body: message_reference: Unknown message")
    return target


def _page_size(request):
    limit = int(request.query.get("limit", 50))
    if not 1 <= limit <= 100:
        raise invalid(f"limit is {limit}, not between 1 and 100")
    return limit


def _archive_by_time(request, threads):
    return _archive_page(request, threads, lambda thread: thread.archive_changed_at, datetime.fromisoformat)


def _archive_page(request, threads, key, parse):
    threads = sorted((thread for thread in threads if thread.archived), key=key, reverse=True)
    if "before" in request.query:
        threads = [thread for thread in threads if key(thread) < parse(request.query["before"])]
    limit = _page_size(request)
    return {
        "threads": [thread.payload() for thread in threads[:limit]],
        "members": [],
        "has_more": len(threads) > limit,
    }
