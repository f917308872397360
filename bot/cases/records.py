"""Writes cases and their messages. Callers hold a transaction."""

from datetime import datetime

from bot.alerts import timers
from bot.events import Message
from bot.services import Services
from model import Need, Risk
from storage import alerts, cases
from storage.rows import Case, CaseMessage, Part, Response


async def open_case(services: Services, message: Message, need: Need | None) -> Case:
    case = await services.db.insert(
        Case(
            guild_id=message.guild_id,
            channel_id=message.channel_id,
            place_id=message.place_id,
            post_id=message.id,
            member=services.author(message),
            opened_at=message.sent_at,
            active_at=message.sent_at,
            need=need,
        )
    )
    await add_message(services, case, message, Part.POST)
    return case


async def add_message(services: Services, case: Case, message: Message, part: Part) -> None:
    db, member = services.db, services.author(message)
    await db.insert(
        CaseMessage(
            case_id=case.id,
            id=message.id,
            place_id=message.place_id,
            member=member,
            part=part,
            sent_at=message.sent_at,
            digest=services.keys.digest(message.text),
        )
    )
    if part is not Part.RESPONSE:
        await db.update(case, active_at=message.sent_at)
    elif response := await db.get(Response, case.id, member):
        await db.update(response, stale=True)
    else:
        await db.insert(Response(case_id=case.id, member=member, first_at=message.sent_at))


async def record_risk(services: Services, message: Message, risk: Risk, need: Need, at: datetime) -> Case:
    """Raises the case that the message is its writer's part of, else their open case, else a new one."""
    case = await cases.of_message(services.db, message.id)
    if not case or case.member != services.author(message):
        if case := await open_case_of_writer(services, message, at):
            await add_message(services, case, message, Part.FOLLOW_UP)
        else:
            case = await open_case(services, message, need)
    await timers.start_risk(services, case, message, risk, at)
    return case


async def open_case_of_writer(services: Services, message: Message, at: datetime) -> Case | None:
    for case in await cases.of_member(services.db, message.guild_id, services.author(message)):
        if at - case.active_at > timers.SAME_EPISODE:
            break
        if any(alert.closed_at is None for alert in await alerts.of_case(services.db, case.id)):
            return case
    return None


async def count_anonymous_replies(services: Services, case_id: int, change: int, at: datetime) -> None:
    async with services.db.transaction():
        if case := await services.db.get(Case, case_id):
            await services.db.update(case, anonymous_replies=max(0, case.anonymous_replies + change))
            await timers.settle(services, case_id, at)
