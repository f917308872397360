"""What a moderator's click does."""

from datetime import datetime, timedelta
from enum import StrEnum

from bot.alerts import timers
from bot.errors import InputError
from bot.events import Message
from bot.services import Services
from storage import alerts
from storage.rows import Alert, Outcome

CLAIM_LAPSES_AFTER = timedelta(minutes=30)
_BY_MODERATORS = (Outcome.HANDLED, Outcome.NOT_NEEDED)


class ErasedError(InputError):
    def __init__(self) -> None:
        super().__init__("This case has been erased.")


class Action(StrEnum):
    CLAIM = "claim"
    RELEASE = "release"
    HANDLED = "handled"
    NOT_NEEDED = "not_needed"
    UNDO = "undo"


def available(alert: Alert) -> tuple[Action, ...]:
    if alert.closed_at:
        return (Action.UNDO,) if alert.outcome in _BY_MODERATORS else ()
    return (Action.RELEASE if alert.claimed_by else Action.CLAIM, Action.HANDLED, Action.NOT_NEEDED)


async def find(services: Services, guild_id: int, alert_id: int) -> Alert:
    alert = await services.db.get(Alert, alert_id)
    if not alert or alert.guild_id != guild_id:
        raise ErasedError
    return alert


async def act(services: Services, guild_id: int, alert_id: int, action: Action, user_id: int, now: datetime) -> None:
    db = services.db
    async with db.transaction():
        alert = await find(services, guild_id, alert_id)
        if action not in available(alert):
            if alert.claimed_by and not alert.closed_at and action is Action.CLAIM:
                raise InputError(f"<@{services.keys.unseal(alert.claimed_by)}> has already claimed this.")
            raise InputError("This card has changed since you opened it, so nothing was done.")
        match action:
            case Action.CLAIM:
                await db.update(
                    alert,
                    claimed_by=services.keys.seal(user_id),
                    first_claimed_at=alert.first_claimed_at or now,
                    claim_lapses_at=now + CLAIM_LAPSES_AFTER,
                    ping_at=None,
                )
            case Action.RELEASE:
                await timers.release(services, alert, now)
            case Action.HANDLED | Action.NOT_NEEDED:
                await timers.close(services, alert, Outcome(action), now, services.keys.seal(user_id))
            case Action.UNDO:
                await db.update(alert, closed_at=None, outcome=None, closed_by=None)
                await timers.settle(services, alert.case_id, now)


async def note_reply(services: Services, case_id: int, reply: Message) -> None:
    """A claim holds for good once the moderator who made it has answered."""
    for alert in await alerts.of_case(services.db, case_id):
        if alert.claimed_by and alert.claim_lapses_at and services.keys.unseal(alert.claimed_by) == reply.author_id:
            await services.db.update(alert, claim_lapses_at=None)
