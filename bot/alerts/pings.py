"""Who is called for a risk card: the on-duty role twice, then the backup role, then nobody."""

from datetime import datetime, timedelta

from bot.alerts.views import headline
from bot.courier import Ping
from bot.services import Services
from model import Level
from storage import cases
from storage.rows import Alert, AlertKind

_PING_EVERY = timedelta(minutes=10)


async def due_ping(services: Services, alert: Alert, now: datetime) -> Ping | None:
    guild = services.configs[alert.guild_id].guild
    ladder = [role for role in (guild.duty_role_id, guild.duty_role_id, guild.backup_role_id) if role]
    if alert.closed_at or not alert.ping_at or alert.ping_at > now or alert.pings >= len(ladder):
        return None
    responses = await cases.responses(services.db, alert.case_id)
    if alert.kind is AlertKind.POSSIBLE and any(Level.STRONG in (r.informational, r.emotional) for r in responses):
        return None
    state = "is still unclaimed" if alert.pings else "needs a moderator"
    return Ping(ladder[alert.pings], f"{headline(alert, has_replies=False)}: a case {state}.")


async def record_ping(services: Services, before: Alert, ping: Ping | None, now: datetime) -> None:
    """Schedules the next one, unless a click or a worse message came while this one was on its way."""
    async with services.db.transaction():
        alert = await services.db.get(Alert, before.id)
        if alert and alert.ping_at and (alert.ping_at, alert.kind) == (before.ping_at, before.kind):
            next_at = now + _PING_EVERY if ping and not alert.claimed_by else None
            await services.db.update(alert, pings=alert.pings + bool(ping), ping_at=next_at)
