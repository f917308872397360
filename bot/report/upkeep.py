"""What time does to a server's records: weeks end, their reports fall due, and old cases give way to totals."""

from datetime import datetime, timedelta
from itertools import takewhile

from bot import privacy
from bot.report import counting, weeks
from bot.services import Services
from storage import reports
from storage.reports import DueReport, Week

# Heartbeats come once a minute, so a quick restart is not downtime.
_LONGEST_PAUSE = timedelta(minutes=3)


async def beat(services: Services, guild_id: int, now: datetime) -> None:
    await reports.beat(services.db, guild_id, now, _LONGEST_PAUSE)


async def ask_for_first_report(services: Services, guild_id: int, now: datetime) -> None:
    await reports.make_due(services.db, DueReport(guild_id=guild_id, due_at=now, is_first=True))


async def is_needed(services: Services, guild_id: int, now: datetime) -> bool:
    return bool(await _ended_weeks(services, guild_id, now) or await _expired_since(services, guild_id, now))


async def keep_up(services: Services, guild_id: int, now: datetime) -> None:
    """Each step can be cut short and done again. Run it between the server's events."""
    db = services.db
    async with db.transaction():
        # A week can be fixed only once, and so its report can fall due only once.
        if ended := await _ended_weeks(services, guild_id, now):
            for week in ended:
                await db.insert(week)
            await reports.make_due(db, DueReport(guild_id=guild_id, due_at=ended[-1].ends_at))
    if oldest := await _expired_since(services, guild_id, now):
        for week in await reports.fixed_weeks(db, guild_id):
            if week.starts_at < now - privacy.RETENTION and oldest < week.ends_at:
                await counting.freeze(services, week, now)
        await privacy.forget_old_cases(services, guild_id, now)


async def _ended_weeks(services: Services, guild_id: int, now: datetime) -> list[Week]:
    """Nothing is fixed before the first weekly report, so a new server can still choose its day and zone freely."""
    config = services.configs[guild_id]
    unfixed = weeks.weeks_after(config, await reports.fixed_weeks(services.db, guild_id), now)
    ended = list(takewhile(lambda week: weeks.due_at(config, week) <= now, unfixed))
    return ended if ended and weeks.was_watched(config, ended[-1]) else []


async def _expired_since(services: Services, guild_id: int, now: datetime) -> datetime | None:
    """When the oldest case was opened, if it is too old to keep."""
    oldest = await reports.oldest_case_at(services.db, guild_id)
    return oldest if oldest and oldest < now - privacy.RETENTION else None
