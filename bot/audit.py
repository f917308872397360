"""Replays an export through the pipeline, with default settings and no view of the future."""

from collections.abc import AsyncIterator, Callable, Iterable, Set
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.alerts.views import AlertView, view_alert
from bot.errors import InputError
from bot.events import Message
from bot.exports import Export
from bot.keys import Keys
from bot.models import Models
from bot.pipeline import Pipeline
from bot.services import Services
from storage import alerts, cases, guilds
from storage.database import Database
from storage.rows import Alert, AlertKind, Case, Channel, Guild, Part

_LONG_AGO = datetime(2015, 1, 1, tzinfo=UTC)


@dataclass
class _Replayed:
    messages: dict[int, Message] = field(default_factory=dict)

    async def fetch(self, place_id: int, message_id: int) -> Message | None:
        return self.messages.get(message_id)


@dataclass(frozen=True)
class Audit:
    export: Export
    services: Services
    ended_at: datetime
    alerts: list[AlertView]
    """Each as it stood when it was raised."""


@asynccontextmanager
async def replay(
    export: Export,
    models: Models,
    *,
    time_zone: str = "UTC",
    left_out: Set[int] = frozenset(),
    track: Callable[[list[Message]], Iterable[Message]] = iter,
) -> AsyncIterator[Audit]:
    """The audit's database is in memory, and lasts as long as the `with` block."""
    async with Database.open() as db:
        source, raised = _Replayed(), []
        services = Services(db, Keys(), models, source)
        await _set_up(services, export, time_zone, left_out)

        async def remember(alert: Alert) -> None:
            raised.append(await view_alert(services, alert))

        pipeline = Pipeline(services, remember)
        for message in track(export.messages):
            source.messages[message.id] = message
            await pipeline.handle(message)
            await pipeline.grader.finish()
        ended_at = _end(export, services.configs[export.guild_id].wait(0))
        await pipeline.advance(export.guild_id, ended_at)
        yield Audit(export, services, ended_at, raised)


def members_named(export: Export, given: Iterable[str]) -> set[int]:
    """The ids behind ids or names. A name that several members share stands for them all."""
    everyone, found = {str(message.author_id) for message in export.messages}, set[int]()
    for one in map(str.strip, given):
        named = export.member_ids.get(one.lower()) or export.member_ids.get(one.lower().removeprefix("@"))
        if not (ids := {int(one)} if one in everyone else named):
            raise InputError(f"Nobody in this export has the id or name {one!r}, so they cannot be left out.")
        found |= ids
    return found


def _end(export: Export, wait: timedelta) -> datetime:
    """An export that does not say when it was made is taken to be quiet for one wait after its last message."""
    last = export.messages[-1].sent_at if export.messages else _LONG_AGO
    return export.ends_at if export.ends_at and export.ends_at >= last else last + wait


async def _set_up(services: Services, export: Export, time_zone: str, left_out: Set[int]) -> None:
    db, guild_id = services.db, export.guild_id
    began_at = export.messages[0].sent_at if export.messages else None
    await db.insert(Guild(id=guild_id, time_zone=time_zone, set_up_at=began_at))
    for channel_id in export.channel_names:
        await db.insert(Channel(id=channel_id, guild_id=guild_id, watched_since=_LONG_AGO, read_until=_LONG_AGO))
    for user_id in left_out:
        await guilds.opt_out(db, guild_id, services.keys.member(guild_id, user_id))
    await services.configs.reload(guild_id)


async def cases_as_json(audit: Audit) -> AsyncIterator[dict[str, Any]]:
    for case in await cases.of_guild(audit.services.db, audit.export.guild_id):
        yield await _case_as_json(audit.services.db, case)


async def _case_as_json(db: Database, case: Case) -> dict[str, Any]:
    rows = await cases.messages(db, case.id)
    raised = [alert for alert in await alerts.of_case(db, case.id) if alert.raised_at]
    alert = min((one for one in raised if one.reason), key=lambda one: not one.kind.is_risk, default=None)
    return {
        "post_id": str(case.post_id),
        "channel_id": str(case.channel_id),
        "need": case.need,
        "risk": case.risk,
        "alerted": alert is not None,
        "reason": alert and alert.reason,
        "alerted_at": alert and alert.raised_at and alert.raised_at.isoformat(),
        "supported_at": case.supported_at and case.supported_at.isoformat(),
        "follow_ups": [str(row.id) for row in rows if row.part is not Part.RESPONSE and row.id != case.post_id],
        "responses": [
            {
                "message_ids": [str(row.id) for row in rows if row.member == response.member],
                "informational": response.informational,
                "emotional": response.emotional,
                "extractor": response.extractor,
            }
            for response in await cases.responses(db, case.id)
        ],
        "harmful_replies": [str(one.message_id) for one in raised if one.kind is AlertKind.HARM],
    }
