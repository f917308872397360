"""Queries on alerts and the cards that show them."""

from collections.abc import Set
from datetime import datetime

from storage.database import Database
from storage.rows import Alert, PostedCard

_UNCLOSED = "guild_id = ? AND closed_at IS NULL"
_OPEN = f"{_UNCLOSED} AND raised_at IS NOT NULL"
_CHANNEL = "(SELECT channel_id FROM cases WHERE id = case_id)"
_RISK_FIRST = "kind != 'urgent', kind != 'possible', (SELECT opened_at FROM cases WHERE id = case_id), id"


async def of_case(db: Database, case_id: int) -> list[Alert]:
    return await db.rows(Alert, "case_id = ? ORDER BY id", case_id)


async def on_card(db: Database, card_id: int) -> list[Alert]:
    return await db.rows(Alert, "card_id = ? ORDER BY id", card_id)


async def routine_in_channel(db: Database, guild_id: int, channel_id: int) -> list[Alert]:
    where = f"{_UNCLOSED} AND kind = 'routine' AND {_CHANNEL} = ?"
    return await db.rows(Alert, where, guild_id, channel_id)


async def touched_by_moderators(db: Database, guild_id: int) -> list[Alert]:
    return await db.rows(Alert, "guild_id = ? AND (claimed_by IS NOT NULL OR closed_by IS NOT NULL)", guild_id)


async def with_timer_run_out(db: Database, guild_id: int, now: datetime, expired_before: datetime) -> list[Alert]:
    """Those that have fallen due, whose claim has lapsed, or that have grown too old."""
    where = f"""{_UNCLOSED} AND due_at <= ?2 AND (raised_at IS NULL OR claim_lapses_at <= ?2 OR CASE kind
        WHEN 'routine' THEN (SELECT opened_at FROM cases WHERE id = case_id) <= ?3
        ELSE kind IN ('harm', 'flag') AND due_at <= ?3 END) ORDER BY due_at"""
    return await db.rows(Alert, where, guild_id, now, expired_before)


async def queue(db: Database, guild_id: int, limit: int) -> tuple[list[Alert], int]:
    """The first of the open alerts, and how many are open in all."""
    ((count,),) = await db.query(f"SELECT count(*) FROM alerts WHERE {_OPEN}", guild_id)
    return await db.rows(Alert, f"{_OPEN} ORDER BY {_RISK_FIRST} LIMIT ?", guild_id, limit), count


async def without_card(db: Database, guild_id: int, held: Set[int]) -> list[Alert]:
    """Leaves out the routine alerts of the `held` channels."""
    is_held = f"kind = 'routine' AND {_CHANNEL} IN (SELECT value FROM json_each(?))"
    where = f"{_OPEN} AND card_id IS NULL AND NOT ({is_held}) ORDER BY {_RISK_FIRST}"
    return await db.rows(Alert, where, guild_id, tuple(held))


async def with_ping_due(db: Database, guild_id: int, now: datetime) -> list[Alert]:
    return await db.rows(Alert, f"{_OPEN} AND ping_at <= ?", guild_id, now)


async def routine_cards_since(db: Database, guild_id: int, since: datetime) -> list[PostedCard]:
    where = "guild_id = ? AND made_at > ? AND id IN (SELECT card_id FROM alerts WHERE card_id = cards.id AND kind = ?)"
    return await db.rows(PostedCard, f"{where} ORDER BY id", guild_id, since, "routine")


async def outdated_cards(db: Database, guild_id: int) -> list[PostedCard]:
    """Risk cards first, then those that moderators have not seen at all."""
    risky = "EXISTS (SELECT 1 FROM alerts WHERE card_id = cards.id AND kind IN ('possible', 'urgent'))"
    where = f"guild_id = ? AND revision > shown_revision ORDER BY NOT {risky}, message_id IS NOT NULL, id"
    return await db.rows(PostedCard, where, guild_id)


async def outdate_cards_in_channel(db: Database, guild_id: int, channel_id: int) -> None:
    where = "guild_id = ? AND channel_id = ? AND revision = shown_revision"
    await db.query(f"UPDATE cards SET revision = revision + 1 WHERE {where}", guild_id, channel_id)


async def outdate_cards(db: Database, case_id: int) -> None:
    sql = "UPDATE cards SET revision = revision + 1 WHERE id IN (SELECT card_id FROM alerts WHERE case_id = ?)"
    await db.query(sql, case_id)
