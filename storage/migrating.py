"""Brings a database up to date with the numbered files in migrations/."""

from pathlib import Path

import aiosqlite

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("[0-9]*.sql"))


class NewerDatabaseError(Exception):
    """The database was written by a later version, and has been left as it was."""


async def migrate(connection: aiosqlite.Connection) -> None:
    ((version,),) = await connection.execute_fetchall("PRAGMA user_version")
    if version > len(MIGRATIONS):
        raise NewerDatabaseError(
            f"The database is from a newer Heard (format {version}; this one reads up to {len(MIGRATIONS)}), "
            "so upgrade Heard or restore a backup."
        )
    for number, path in enumerate(MIGRATIONS[version:], version + 1):
        script = path.read_text(encoding="utf-8")
        await connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")
