"""The life of an alert: started, raised when due, and closed. Time is always passed in."""

from datetime import datetime, timedelta

from bot.events import Message
from bot.linking.rooms import CASE_LIFETIME
from bot.services import Services
from model import Risk
from storage import alerts, cases
from storage.rows import Alert, AlertKind, Case, CaseMessage, Outcome, Part, Reason

# Past this, a member at risk gets a fresh card, because moderators may have stopped looking at the old one.
SAME_EPISODE = timedelta(hours=3)
# While a moderator who has just closed a risk card talks with the member, more possible risk waits this long.
_AFTER_CLOSING = timedelta(minutes=30)
_MAY_REOPEN = (Outcome.SUPPORTED, Outcome.WITHDRAWN)


async def start_routine(services: Services, case: Case) -> None:
    if _wants_routine_alerts(services, case, case.opened_at):
        due_at = case.opened_at + services.configs[case.guild_id].wait(case.channel_id)
        await start(services, case, AlertKind.ROUTINE, case.post_id, due_at)


async def start_harm(services: Services, case: Case, reply: Message, at: datetime) -> None:
    """One card for each member in a case, however many such replies they send."""
    async with services.db.transaction():
        rows = await cases.messages(services.db, case.id)
        member = next((row.member for row in rows if row.id == reply.id), None)
        theirs = {row.id for row in rows if row.member == member}
        earlier = [one for one in await alerts.of_case(services.db, case.id) if one.outcome is not Outcome.WITHDRAWN]
        already = any(alert.kind is AlertKind.HARM and alert.message_id in theirs for alert in earlier)
        if not already and _wants_routine_alerts(services, case, at):
            await start(services, case, AlertKind.HARM, reply.id, at)


async def start_risk(services: Services, case: Case, message: Message, risk: Risk, at: datetime) -> None:
    db, config = services.db, services.configs[case.guild_id]
    await db.update(case, risk=max(risk, Risk(case.risk), key=lambda one: one.rank), withdrawn=False)
    channel = config.channels.get(message.channel_id)
    if channel and at < channel.watched_since:
        return
    kind = AlertKind(risk)
    due_at = at if risk is Risk.URGENT else at + config.risk_wait(message.channel_id)
    earlier = await alerts.of_case(db, case.id)
    latest = next((alert for alert in reversed(earlier) if alert.kind.is_risk), None)
    if latest and latest.closed_at is None and at - latest.due_at <= SAME_EPISODE:
        if latest.kind is AlertKind.POSSIBLE and kind is AlertKind.URGENT:
            await db.update(
                latest, kind=kind, message_id=message.id, due_at=min(at, latest.due_at), pings=0, ping_at=at
            )
        return
    if latest and latest.closed_at and kind is AlertKind.POSSIBLE:
        due_at = max(due_at, latest.closed_at + _AFTER_CLOSING)
    await start(services, case, kind, message.id, due_at)
    await supersede_routine(services, [alert for alert in earlier if alert.raised_at is None], at)


async def start(services: Services, case: Case, kind: AlertKind, message_id: int, due_at: datetime) -> None:
    alert = Alert(guild_id=case.guild_id, case_id=case.id, kind=kind, message_id=message_id, due_at=due_at)
    await services.db.insert(alert)


def _wants_routine_alerts(services: Services, case: Case, at: datetime) -> bool:
    channel = services.configs[case.guild_id].channels.get(case.channel_id)
    return channel is not None and not channel.risk_only and at >= channel.watched_since and case.wants_replies


async def close(services: Services, alert: Alert, outcome: Outcome, at: datetime, by: str | None = None) -> None:
    if alert.closed_at is None:
        await services.db.update(alert, closed_at=at, outcome=outcome, closed_by=by)


async def withdraw_harm(services: Services, reply: CaseMessage, at: datetime) -> None:
    for alert in await alerts.of_case(services.db, reply.case_id):
        if alert.kind is AlertKind.HARM and alert.message_id == reply.id:
            await close(services, alert, Outcome.WITHDRAWN, at)


async def supersede_routine(services: Services, among: list[Alert], at: datetime) -> None:
    for alert in among:
        if alert.kind is AlertKind.ROUTINE:
            await close(services, alert, Outcome.SUPERSEDED, at)


async def settle(services: Services, case_id: int, at: datetime) -> None:
    """After any change to a case, brings its support, its alerts and its cards into line."""
    db = services.db
    if not (case := await db.get(Case, case_id)):
        return
    responses = await cases.responses(db, case_id)
    times = [time for time in (case.anonymous_support_at, *(one.supported_at for one in responses)) if time]
    await db.update(case, supported_at=min(times, default=None))
    # Nothing can be said of the replies to a post that could not be read, except that there are some.
    answered = bool(times) or (case.need is None and bool(responses or case.anonymous_replies))
    for alert in await alerts.of_case(db, case_id):
        is_routine = alert.kind is AlertKind.ROUTINE
        if (case.withdrawn and not alert.kind.is_risk) or (is_routine and not case.wants_replies):
            await close(services, alert, Outcome.WITHDRAWN, at)
        elif is_routine and answered:
            await close(services, alert, Outcome.SUPPORTED, at)
        elif is_routine and alert.outcome in _MAY_REOPEN and _is_waiting_again(services, case, at):
            await db.update(alert, closed_at=None, outcome=None, due_at=max(at, alert.due_at))
    await alerts.outdate_cards(db, case_id)


def _is_waiting_again(services: Services, case: Case, at: datetime) -> bool:
    return case.risk == Risk.NONE and at - case.opened_at < CASE_LIFETIME and _wants_routine_alerts(services, case, at)


async def advance(services: Services, guild_id: int, now: datetime) -> list[Alert]:
    """Acts on every timer that has run out, and returns the alerts that this raised."""
    db, raised = services.db, []
    # One timer can uncover the next: after days away, an alert falls due and has expired too.
    while await alerts.with_timer_run_out(db, guild_id, now, now - CASE_LIFETIME):
        async with db.transaction():
            for alert in await alerts.with_timer_run_out(db, guild_id, now, now - CASE_LIFETIME):
                if alert.raised_at is None:
                    raised.append(await _raise(services, alert))
                elif alert.claim_lapses_at and alert.claim_lapses_at <= now:
                    await release(services, alert, alert.claim_lapses_at)
                else:
                    await close(services, alert, Outcome.EXPIRED, now)
    return raised


async def _raise(services: Services, alert: Alert) -> Alert:
    db, at = services.db, alert.due_at
    if alert.kind.is_risk:
        await supersede_routine(services, await alerts.of_case(db, alert.case_id), at)
        return await db.update(alert, raised_at=at, reason=Reason.RISK, ping_at=at)
    case = await db.get(Case, alert.case_id)
    replied = any(row.part is Part.RESPONSE for row in await cases.messages(db, alert.case_id))
    reason = Reason.WEAK_REPLIES if replied or (case and case.anonymous_replies) else Reason.NO_REPLY
    return await db.update(alert, raised_at=at, reason=reason if alert.kind is AlertKind.ROUTINE else None)


async def release(services: Services, alert: Alert, at: datetime) -> None:
    """A risk card that nobody holds any more calls for someone again."""
    pings = {"ping_at": at, "pings": min(alert.pings, 1)} if alert.kind.is_risk else {}
    await services.db.update(alert, claimed_by=None, claim_lapses_at=None, **pings)
