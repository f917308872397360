"""Opting out, erasing, and forgetting on time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.alerts import timers
from bot.pipeline import Pipeline
from bot.services import Services
from storage import alerts, cases, guilds
from storage.rows import Alert, Case, Guild, Part, Response

RETENTION = timedelta(days=30)


@dataclass(frozen=True)
class Holdings:
    opted_out: bool
    posts: int
    replies: int
    alerts_moderated: int


async def held_about(services: Services, guild_id: int, user_id: int) -> Holdings:
    member = services.keys.member(guild_id, user_id)
    rows = await cases.messages_of_member(services.db, member)
    replies = sum(row.part is Part.RESPONSE for row in rows)
    moderated = await _moderated_by(services, guild_id, user_id)
    return Holdings(member in services.configs[guild_id].opt_outs, len(rows) - replies, replies, len(moderated))


async def _moderated_by(services: Services, guild_id: int, user_id: int) -> list[Alert]:
    return [
        alert
        for alert in await alerts.touched_by_moderators(services.db, guild_id)
        if user_id in map(services.keys.unseal, filter(None, (alert.claimed_by, alert.closed_by)))
    ]


async def opt_out_and_erase(pipeline: Pipeline, guild_id: int, user_id: int, now: datetime) -> None:
    """Leaves the opt-out and nothing else. Cards that quoted the member are redrawn at the next delivery."""
    services, db = pipeline.services, pipeline.services.db
    member = services.keys.member(guild_id, user_id)
    async with db.transaction():
        await guilds.get_or_add(db, guild_id)
        await guilds.opt_out(db, guild_id, member)
        written = await cases.messages_of_member(db, member)
        for own in await cases.of_member(db, guild_id, member):
            await db.delete(own)
        for case_id in {row.case_id for row in written}:
            await _make_anonymous(services, case_id, member, now)
        await _forget_moderating(services, guild_id, user_id, now)
    await services.configs.reload(guild_id)
    services.texts.forget(row.id for row in written)
    _forget_in_memory(pipeline, guild_id, user_id)
    await db.scrub()


async def _make_anonymous(services: Services, case_id: int, member: str, now: datetime) -> None:
    """The person who was helped stays helped."""
    db = services.db
    case, response = await db.get(Case, case_id), await db.get(Response, case_id, member)
    if not case or not response:
        return
    theirs = {row.id: row for row in await cases.messages(db, case_id) if row.member == member}
    about_them = [alert for alert in await alerts.of_case(db, case_id) if alert.message_id in theirs]
    for row in (response, *theirs.values(), *about_them):
        await db.delete(row)
    supported_at = min(filter(None, (case.anonymous_support_at, response.supported_at)), default=None)
    await db.update(case, anonymous_replies=case.anonymous_replies + 1, anonymous_support_at=supported_at)
    await timers.settle(services, case_id, now)


async def _forget_moderating(services: Services, guild_id: int, user_id: int, now: datetime) -> None:
    for alert in await _moderated_by(services, guild_id, user_id):
        if alert.claimed_by and services.keys.unseal(alert.claimed_by) == user_id:
            await timers.release(services, alert, now)
        if alert.closed_by and services.keys.unseal(alert.closed_by) == user_id:
            await services.db.update(alert, closed_by=None)


async def opt_in(services: Services, guild_id: int, user_id: int) -> None:
    await guilds.opt_in(services.db, guild_id, services.keys.member(guild_id, user_id))
    await services.configs.reload(guild_id)


async def forget_old_cases(services: Services, guild_id: int, now: datetime) -> None:
    """Their cards lose their quotes at the next delivery."""
    if await cases.delete_older(services.db, guild_id, now - RETENTION):
        await services.db.scrub()


async def forget_server(pipeline: Pipeline, guild_id: int) -> None:
    services = pipeline.services
    await services.db.delete(Guild(id=guild_id))
    await services.configs.reload(guild_id)
    _forget_in_memory(pipeline, guild_id, None)
    await services.db.scrub()


def _forget_in_memory(pipeline: Pipeline, guild_id: int, user_id: int | None) -> None:
    pipeline.services.texts.forget_written(guild_id, user_id)
    pipeline.rooms.forget(guild_id)
