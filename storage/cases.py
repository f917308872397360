"""Queries on cases, their messages and their responses."""

from datetime import datetime

from storage.database import Database
from storage.rows import Case, CaseMessage, Response


async def of_guild(db: Database, guild_id: int) -> list[Case]:
    return await db.rows(Case, "guild_id = ? ORDER BY id", guild_id)


async def of_member(db: Database, guild_id: int, member: str) -> list[Case]:
    return await db.rows(Case, "guild_id = ? AND member = ? ORDER BY active_at DESC", guild_id, member)


async def of_message(db: Database, message_id: int) -> Case | None:
    """The case that a message is in. One that both answers a case and opens another counts for the latter."""
    where = "id = (SELECT case_id FROM messages WHERE id = ? ORDER BY part = 'response', case_id DESC LIMIT 1)"
    return await db.row(Case, where, message_id)


async def recent_in_place(db: Database, place_id: int, since: datetime, limit: int) -> list[Case]:
    where = "id IN (SELECT case_id FROM messages WHERE place_id = ? AND sent_at > ?) ORDER BY id DESC LIMIT ?"
    return await db.rows(Case, where, place_id, since, limit)


async def delete_older(db: Database, guild_id: int, than: datetime) -> int:
    return len(await db.query("DELETE FROM cases WHERE guild_id = ? AND opened_at < ? RETURNING id", guild_id, than))


async def messages(db: Database, case_id: int) -> list[CaseMessage]:
    return await db.rows(CaseMessage, "case_id = ? ORDER BY id", case_id)


async def messages_with_ids(db: Database, *message_ids: int) -> list[CaseMessage]:
    return await db.rows(CaseMessage, "id IN (SELECT value FROM json_each(?))", message_ids)


async def messages_in_place(db: Database, place_id: int) -> list[CaseMessage]:
    where = "place_id = ?1 OR case_id IN (SELECT id FROM cases WHERE channel_id = ?1)"
    return await db.rows(CaseMessage, where, place_id)


async def messages_of_member(db: Database, member: str) -> list[CaseMessage]:
    return await db.rows(CaseMessage, "member = ? ORDER BY id", member)


async def renumber_message(db: Database, old_id: int, new_id: int) -> list[CaseMessage]:
    """Returns the rows that now bear the new id, or none if there were none to renumber."""
    async with db.transaction():
        found = await db.query("UPDATE OR REPLACE messages SET id = ? WHERE id = ? RETURNING case_id", new_id, old_id)
        for (case_id,) in found:
            values = (new_id, case_id, old_id)
            await db.query("UPDATE cases SET post_id = ? WHERE id = ? AND post_id = ?", *values)
            await db.query("UPDATE alerts SET message_id = ? WHERE case_id = ? AND message_id = ?", *values)
        return await messages_with_ids(db, new_id) if found else []


async def responses(db: Database, case_id: int) -> list[Response]:
    return await db.rows(Response, "case_id = ? ORDER BY first_at, rowid", case_id)


async def stale_responses(db: Database, guild_id: int) -> list[Response]:
    return await db.rows(Response, "stale AND (SELECT guild_id FROM cases WHERE id = case_id) = ?", guild_id)
