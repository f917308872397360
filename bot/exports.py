"""Reads DiscordChatExporter's JSON as messages."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, ValidationError
from pydantic.alias_generators import to_camel

from bot.events import Message, titled
from bot.proxies import persona_id, reply_target
from model import InputError

MAX_FILE_BYTES = 1 << 30
_HOW_TO_EXPORT = "Export with DiscordChatExporter's `--format Json --include-threads all`."
_OTHER_FORMATS = (".csv", ".html", ".htm", ".txt")
_MEMBERS_OWN = ("default", "reply", "0", "19")

Snowflake = Annotated[int, Field(ge=0, lt=2**63)]
MaybeSnowflake = Annotated[Snowflake | None, BeforeValidator(lambda value: value or None)]
# Bounded so that adding a wait or changing the zone cannot overflow.
Timestamp = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))]


class _Part(BaseModel, alias_generator=to_camel):
    pass


class _Named(_Part):
    id: Snowflake
    name: str = ""


class _Author(_Named):
    nickname: str | None = None
    is_bot: bool = False


class _Channel(_Named):
    type: str | int = ""
    category_id: MaybeSnowflake = None
    category: str | None = None


class _Reference(_Part):
    message_id: MaybeSnowflake = None
    type: str | int = "Default"


class _Embed(_Part):
    description: str | None = None


class _Forwarded(_Part):
    content: str | None = None


class _Message(_Part):
    id: Snowflake
    type: str | int = "Default"
    timestamp: Timestamp
    content: str | None = None
    author: _Author
    attachments: list[_Part] | None = None
    stickers: list[_Part] | None = None
    embeds: list[_Embed] | None = None
    mentions: list[_Named] | None = None
    reference: _Reference | None = None
    forwarded_message: _Forwarded | None = None

    @property
    def proxy_reply(self) -> int | None:
        return reply_target([embed.description or "" for embed in self.embeds or ()])


class _Range(_Part):
    before: datetime | None = None


class _File(_Part):
    guild: _Named
    channel: _Channel
    exported_at: datetime | None = None
    date_range: _Range | None = None
    messages: list[_Message]

    @property
    def ends_at(self) -> datetime | None:
        """Old files give these times with no offset, which makes them useless."""
        times = (self.exported_at, self.date_range.before if self.date_range else None)
        return min((time for time in times if time and time.tzinfo), default=None)


@dataclass(frozen=True)
class Export:
    guild_id: int
    guild_name: str
    channel_names: dict[int, str]
    messages: list[Message]
    """In time order."""
    ends_at: datetime | None
    """When it was exported, or its date range ended: what came later is unknown."""
    member_ids: dict[str, set[int]]
    """By lower-case name or nickname."""


def read_export(path: Path, track: Callable[[list[Path]], Iterable[Path]] = iter) -> Export:
    """A file, or a folder of channels, threads and parts in which a message may appear more than once."""
    messages: dict[int, Message] = {}
    guilds: dict[int, str] = {}
    channel_names: dict[int, str] = {}
    ends = []
    proxies: set[int] = set()
    bots: dict[int, int] = {}
    bot_names = defaultdict(set)
    for file in map(_parse, track(_files(path))):
        guilds[file.guild.id] = file.guild.name
        channel_id, name = _watched_channel(file.channel)
        channel_names[channel_id] = name or channel_names.get(channel_id, "")
        ends.append(file.ends_at)
        for raw in file.messages:
            if str(raw.type).lower() not in _MEMBERS_OWN:
                continue
            message = _message(raw, file, channel_id)
            # A thread's file may repeat the channel message that it was opened from.
            if raw.id not in messages or messages[raw.id].starts_forum_post:
                messages[raw.id] = message
            if raw.author.is_bot:
                bots[raw.id] = raw.author.id
                bot_names[raw.author.id].add(raw.author.name)
                # Exports do not mark webhooks. A proxy gives itself away by its reply embed or its many names.
                if raw.proxy_reply or len(bot_names[raw.author.id]) > 1:
                    proxies.add(raw.author.id)
    if len(guilds) > 1:
        raise InputError(f"{path} holds exports of {len(guilds)} servers. Audit one server at a time.")
    people = [message for message in messages.values() if message.id not in bots or bots[message.id] in proxies]
    member_ids = defaultdict(set)
    for message in people:
        for name in message.names:
            member_ids[name.lower()].add(message.author_id)
    people.sort(key=lambda message: (message.sent_at, message.id))
    # A file that ends before the last message is from an earlier export, which the others continue.
    ends_at = min((end for end in ends if end and (not people or end >= people[-1].sent_at)), default=None)
    return Export(*guilds.popitem(), channel_names, people, ends_at, dict(member_ids))


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    # Media that the exporter downloads go in a folder ending in _Files, and may include JSON stickers.
    files = [
        file
        for file in found
        if file.is_file()
        and not file.name.startswith(".")
        and (file == path or not file.parent.name.endswith("_Files"))
    ]
    exports = [file for file in files if file.suffix.lower() == ".json"]
    if not exports and (other := next((file for file in files if file.suffix.lower() in _OTHER_FORMATS), None)):
        kind = other.suffix[1:].upper()
        raise InputError(f"{other} is {kind}, which lacks the ids and replies that Heard needs. {_HOW_TO_EXPORT}")
    if not exports and path.is_dir():
        raise InputError(f"{path} holds no .json files. {_HOW_TO_EXPORT}")
    return exports or [path]


def _parse(path: Path) -> _File:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over 1 GB. Export it in parts, with `--partition 100mb`.")
        return _File.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. {_HOW_TO_EXPORT}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the file"
        raise InputError(f"{path} is not a whole JSON export ({where}: {problem['msg']}). {_HOW_TO_EXPORT}") from error


def _watched_channel(channel: _Channel) -> tuple[int, str]:
    is_thread = "thread" in str(channel.type).lower() or str(channel.type) in ("10", "11", "12")
    if is_thread and channel.category_id:
        return channel.category_id, channel.category or ""
    return channel.id, channel.name


def _message(raw: _Message, file: _File, channel_id: int) -> Message:
    author, reference = raw.author, raw.reference or _Reference()
    is_forward = raw.forwarded_message is not None or str(reference.type).lower() in ("forward", "1")
    text = (raw.forwarded_message.content if raw.forwarded_message else raw.content) or ""
    return Message(
        id=raw.id,
        guild_id=file.guild.id,
        channel_id=channel_id,
        place_id=file.channel.id,
        author_id=persona_id(author.name) if author.is_bot else author.id,
        names=(author.nickname or author.name, author.name),
        text=titled(file.channel.name, text) if raw.id == file.channel.id else text,
        sent_at=raw.timestamp.astimezone(UTC),
        reply_to=None if is_forward else reference.message_id or (raw.proxy_reply if author.is_bot else None),
        mentions=frozenset(member.id for member in raw.mentions or ()),
        has_media=bool(raw.attachments or raw.stickers),
        is_forward=is_forward,
        is_copy=author.is_bot,
        is_anonymous=author.is_bot,
    )
