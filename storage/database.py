"""The connection, its transactions, and reading and writing typed rows."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite
from pydantic_core import to_json

from storage.migrating import migrate
from storage.rows import Row

R = TypeVar("R", bound=Row)

# With secure_delete, what a member erases is overwritten in the file and not merely unlinked.
_PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"


class Database:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._lock = asyncio.Lock()
        self._writer: asyncio.Task[Any] | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path | None = None) -> AsyncIterator[Self]:
        """Opens and migrates the file, or a database in memory."""
        async with aiosqlite.connect(path or ":memory:", isolation_level=None, timeout=1) as connection:
            await migrate(connection)
            await connection.executescript(_PRAGMAS)
            connection.row_factory = sqlite3.Row
            yield cls(connection)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        """All or nothing; it may be nested. Every server waits for it, so nothing slow belongs inside."""
        if self._writer is asyncio.current_task():
            yield
            return
        async with self._lock:
            self._writer = asyncio.current_task()
            try:
                await self._connection.execute("BEGIN IMMEDIATE")
                yield
                await self._connection.commit()
            except BaseException:
                await self._connection.rollback()
                raise
            finally:
                self._writer = None

    async def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """Runs one statement, and never inside another task's transaction."""
        if self._writer is asyncio.current_task():
            return list(await self._connection.execute_fetchall(sql, _stored(values)))
        async with self._lock:
            return list(await self._connection.execute_fetchall(sql, _stored(values)))

    async def rows(self, kind: type[R], where: str, *values: object) -> list[R]:
        found = await self.query(f"SELECT * FROM {kind.table} WHERE {where}", *values)
        return [kind.model_validate(dict(row)) for row in found]

    async def row(self, kind: type[R], where: str, *values: object) -> R | None:
        return next(iter(await self.rows(kind, f"{where} LIMIT 1", *values)), None)

    async def get(self, kind: type[R], *key: object) -> R | None:
        return await self.row(kind, _matching(kind), *key)

    async def insert(self, row: R) -> R:
        """An `id` of 0 is replaced by a new one."""
        fields = {name: value for name, value in row if (name, value) != ("id", 0)}
        sql = f"INSERT INTO {row.table} ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))}) RETURNING *"
        return row.model_validate(dict((await self.query(sql, *fields.values()))[0]))

    async def update(self, row: R, **changes: object) -> R:
        """Writes only the named columns, and returns the row with them changed."""
        columns = ", ".join(f"{name} = ?" for name in changes)
        await self.query(f"UPDATE {row.table} SET {columns} WHERE {_matching(row)}", *changes.values(), *_key(row))
        return row.model_copy(update=changes)

    async def delete(self, row: Row) -> None:
        await self.query(f"DELETE FROM {row.table} WHERE {_matching(row)}", *_key(row))

    async def scrub(self) -> None:
        """Empties the write-ahead log, which still holds rows that have been deleted."""
        await self.query("PRAGMA wal_checkpoint(TRUNCATE)")


def _matching(row: Row | type[Row]) -> str:
    return " AND ".join(f"{name} = ?" for name in row.key)


def _key(row: Row) -> list[object]:
    return [getattr(row, name) for name in row.key]


def _stored(values: Iterable[object]) -> list[object]:
    return [
        value.timestamp()
        if isinstance(value, datetime)
        else to_json(value).decode()
        if isinstance(value, tuple)
        else value
        for value in values
    ]
