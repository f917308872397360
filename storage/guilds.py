"""Servers, their watched channels, opt-outs and the problems that moderators have been told of."""

from datetime import datetime

from storage.database import Database
from storage.rows import Channel, Guild


async def all_guilds(db: Database) -> list[Guild]:
    return await db.rows(Guild, "TRUE ORDER BY id")


async def bind(db: Database, name: str, value: str) -> bool:
    """Records what the servers' data belong to. False if there are data, and they belong to something else."""
    conflict = "REPLACE" if not await all_guilds(db) else "IGNORE"
    await db.query(f"INSERT OR {conflict} INTO bindings VALUES (?, ?)", name, value)
    return bool(await db.query("SELECT 1 FROM bindings WHERE name = ? AND value = ?", name, value))


async def get_or_add(db: Database, guild_id: int) -> Guild:
    async with db.transaction():
        return await db.get(Guild, guild_id) or await db.insert(Guild(id=guild_id))


async def channels(db: Database, guild_id: int) -> list[Channel]:
    return await db.rows(Channel, "guild_id = ? ORDER BY id", guild_id)


async def mark_read(db: Database, channel_id: int, until: datetime) -> None:
    await db.query("UPDATE channels SET read_until = max(read_until, ?) WHERE id = ?", until, channel_id)


async def opt_outs(db: Database, guild_id: int) -> frozenset[str]:
    return frozenset(member for (member,) in await db.query("SELECT member FROM opt_outs WHERE guild_id = ?", guild_id))


async def opt_out(db: Database, guild_id: int, member: str) -> None:
    await db.query("INSERT OR IGNORE INTO opt_outs VALUES (?, ?)", guild_id, member)


async def opt_in(db: Database, guild_id: int, member: str) -> None:
    await db.query("DELETE FROM opt_outs WHERE guild_id = ? AND member = ?", guild_id, member)


async def told_problems(db: Database, guild_id: int) -> set[str]:
    return {problem for (problem,) in await db.query("SELECT problem FROM notices WHERE guild_id = ?", guild_id)}


async def set_told_problems(db: Database, guild_id: int, problems: set[str]) -> None:
    async with db.transaction():
        await db.query("DELETE FROM notices WHERE guild_id = ?", guild_id)
        # The join writes nothing for a server that Heard has left since the check began.
        sql = "INSERT INTO notices SELECT guilds.id, value FROM guilds, json_each(?) WHERE guilds.id = ?"
        await db.query(sql, tuple(problems), guild_id)
