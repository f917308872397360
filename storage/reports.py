"""The rows and queries behind reports: weeks, their counts, reports still to post, and uptime."""

import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from storage.database import Database
from storage.rows import Row

_IN_WEEK = "cases.guild_id = ?1 AND opened_at >= ?2 AND opened_at < ?3 AND NOT withdrawn"


class Week(Row, frozen=True):
    """Usually seven local days. The one in which the report day or time zone changed is longer or shorter."""

    table = "weeks"
    key = ("guild_id", "starts_at")
    guild_id: int
    starts_at: datetime
    ends_at: datetime
    time_zone: str


class Total(Row, frozen=True):
    table = "totals"
    key = ("guild_id", "starts_at", "channel_id")
    guild_id: int
    starts_at: datetime
    channel_id: int
    tally: str


class DueReport(Row, frozen=True):
    """It is deleted once it is known to be in Discord. With a channel, sending may have succeeded."""

    table = "due_reports"
    id: int = 0
    guild_id: int
    due_at: datetime
    is_first: bool = False
    channel_id: int | None = None


async def fixed_weeks(db: Database, guild_id: int) -> list[Week]:
    return await db.rows(Week, "guild_id = ? ORDER BY starts_at", guild_id)


async def totals(db: Database, week: Week) -> list[Total]:
    return await db.rows(Total, "guild_id = ? AND starts_at = ?", week.guild_id, week.starts_at)


async def due(db: Database, guild_id: int) -> DueReport | None:
    return await db.row(DueReport, "guild_id = ?", guild_id)


async def make_due(db: Database, report: DueReport) -> None:
    """It takes the place of one that could not be posted, so that reports never arrive in a flood."""
    async with db.transaction():
        await db.query("DELETE FROM due_reports WHERE guild_id = ?", report.guild_id)
        await db.insert(report)


async def oldest_case_at(db: Database, guild_id: int) -> datetime | None:
    ((at,),) = await db.query("SELECT min(opened_at) FROM cases WHERE guild_id = ?", guild_id)
    return None if at is None else datetime.fromtimestamp(at, UTC)


async def posts(db: Database, week: Week) -> list[sqlite3.Row]:
    """Each post, with its numbers of replies and scored replies, and whether any was above weak in each kind."""
    sql = f"""SELECT channel_id, opened_at, need, wants_replies, cases.supported_at - opened_at AS waited,
            count(case_id) + anonymous_replies AS replies, count(emotional) AS scored,
            max(informational != 'weak') AS informational, max(emotional != 'weak') AS emotional
        FROM cases LEFT JOIN responses ON case_id = id WHERE {_IN_WEEK} GROUP BY opened_at, id"""
    return await db.query(sql, *_limits(week))


async def replies(db: Database, week: Week, cues: Sequence[str]) -> list[sqlite3.Row]:
    """How many scored replies had each pair of levels, and then how many of those showed each cue."""
    # Searching the text is several times quicker than parsing it, and the quotes keep a cue from matching another.
    showing = "".join(f", sum(instr(evidence, ?{number}) > 0)" for number in range(4, 4 + len(cues)))
    sql = f"""SELECT channel_id, informational, emotional, count(*){showing} FROM cases JOIN responses ON case_id = id
        WHERE {_IN_WEEK} AND wants_replies AND need IS NOT NULL AND emotional IS NOT NULL GROUP BY 1, 2, 3"""
    return await db.query(sql, *_limits(week), *(f'"{cue}"' for cue in cues))


async def raised_alerts(db: Database, week: Week) -> list[sqlite3.Row]:
    """Those on the week's posts, whenever they were raised."""
    sql = f"""SELECT channel_id, kind, outcome, first_claimed_at - raised_at AS waited
        FROM cases JOIN alerts ON case_id = cases.id WHERE {_IN_WEEK} AND raised_at IS NOT NULL"""
    return await db.query(sql, *_limits(week))


async def still_waiting(db: Database, guild_id: int, channel_id: int | None) -> int:
    """The posts that have an open alert and no support."""
    sql = """SELECT count(DISTINCT case_id) FROM alerts JOIN cases ON case_id = cases.id
        WHERE alerts.guild_id = ? AND closed_at IS NULL AND raised_at IS NOT NULL AND kind != 'harm'
        AND supported_at IS NULL AND channel_id = coalesce(?, channel_id)"""
    ((count,),) = await db.query(sql, guild_id, channel_id)
    return int(count)


async def beat(db: Database, guild_id: int, now: datetime, longest_pause: timedelta) -> None:
    sql = "UPDATE uptime SET until = max(until, ?) WHERE guild_id = ? AND until >= ? RETURNING since"
    if not await db.query(sql, now, guild_id, now - longest_pause):
        await db.query("INSERT INTO uptime SELECT id, ?1, ?1 FROM guilds WHERE id = ?2", now, guild_id)


async def downtime(db: Database, week: Week) -> timedelta:
    sql = """SELECT total(max(0, min(back, ?3) - max(until, ?2)))
        FROM (SELECT until, lead(since) OVER (ORDER BY since) AS back FROM uptime WHERE guild_id = ?1)"""
    ((seconds,),) = await db.query(sql, *_limits(week))
    return timedelta(seconds=seconds)


def _limits(week: Week) -> tuple[int, datetime, datetime]:
    return week.guild_id, week.starts_at, week.ends_at
