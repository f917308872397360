"""A server's weeks, which follow each other with no gap or overlap whatever happens to its settings."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.configs import Config
from bot.services import Services
from bot.setup import BACKFILL
from storage import reports
from storage.reports import Week

_DAY = timedelta(days=1)
_SHORTEST_WEEK = 4 * _DAY


async def weeks_until(services: Services, guild_id: int, now: datetime) -> list[Week]:
    """From the earliest that can hold a post to the one that holds `now`."""
    fixed = await reports.fixed_weeks(services.db, guild_id)
    return fixed + weeks_after(services.configs[guild_id], fixed, now)


def weeks_after(config: Config, fixed: list[Week], now: datetime) -> list[Week]:
    """Those that are not fixed yet, as the present settings cut them."""
    guild, weeks = config.guild, []
    earliest = min(guild.set_up_at or now, now) - BACKFILL - 7 * _DAY
    start = fixed[-1].ends_at if fixed else _next_start(config, earliest)
    while start <= now:
        end = _next_start(config, start + _SHORTEST_WEEK - _DAY / 2)
        weeks.append(Week(guild_id=guild.id, starts_at=start, ends_at=end, time_zone=guild.time_zone))
        start = end
    return weeks


def last_days(config: Config, until: datetime) -> Week:
    """What a first report covers."""
    return Week(guild_id=config.guild.id, starts_at=until - BACKFILL, ends_at=until, time_zone=config.guild.time_zone)


def was_watched(config: Config, week: Week) -> bool:
    return config.guild.set_up_at is not None and config.guild.set_up_at < week.ends_at


def due_at(config: Config, week: Week) -> datetime:
    """An hour that a clock change repeats is its first time round, and one that it skips is the hour after."""
    return _at(config, week.ends_at.astimezone(config.zone).date(), config.guild.report_hour)


def days(week: Week) -> tuple[date, date]:
    """The first and the last, in local time."""
    zone = ZoneInfo(week.time_zone)
    return week.starts_at.astimezone(zone).date(), (week.ends_at - timedelta.resolution).astimezone(zone).date()


def day_and_month(day: date) -> str:
    return f"{day.day} {day:%b}"


def span(first: date, last: date) -> str:
    """The month and year are given once where they are shared."""
    if first.year != last.year:
        start = f"{day_and_month(first)} {first.year} – "
    elif first.month != last.month:
        start = f"{day_and_month(first)} – "
    else:
        start = "" if first == last else f"{first.day}–"
    return f"{start}{day_and_month(last)} {last.year}"


def _next_start(config: Config, after: datetime) -> datetime:
    day = after.astimezone(config.zone).date() + _DAY
    return _at(config, day + (config.guild.report_weekday - day.weekday()) % 7 * _DAY, 0)


def _at(config: Config, day: date, hour: int) -> datetime:
    return datetime.combine(day, time(hour), config.zone).astimezone(UTC)
