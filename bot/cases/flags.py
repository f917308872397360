"""A member's private "Heard missed this"."""

from datetime import datetime

from bot.alerts import timers
from bot.cases import records
from bot.events import Message
from bot.pipeline import Pipeline
from model.scorer import likeliest_need
from storage import alerts, cases
from storage.rows import AlertKind


async def flag(pipeline: Pipeline, message: Message, now: datetime) -> None:
    """Raises a card, unless moderators have one for this message already. Who flagged is not kept."""
    services, db = pipeline.services, pipeline.services.db
    appraisal = await services.texts.appraise(message)
    async with db.transaction():
        need = likeliest_need(appraisal.reading) if appraisal.judgeable else None
        case = await cases.of_message(db, message.id) or await records.open_case(services, message, need)
        earlier = await alerts.of_case(db, case.id)
        for alert in earlier:
            is_shown = alert.raised_at and not alert.closed_at and alert.kind is not AlertKind.ROUTINE
            if alert.message_id == message.id and (is_shown or alert.kind is AlertKind.FLAG):
                return
        await db.update(case, withdrawn=False)
        await timers.start(services, case, AlertKind.FLAG, message.id, now)
        if case.member == services.author(message):
            await timers.supersede_routine(services, earlier, now)
    await pipeline.rooms.adopt(message)
