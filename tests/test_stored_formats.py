"""A database of each released format opens whole. The dumps in databases/ are never edited."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.keys import Keys
from bot.report.asking import report_on_request
from bot.services import Services
from storage.database import Database
from storage.migrating import MIGRATIONS
from storage.rows import Row

DUMPS = sorted(Path(__file__).with_name("databases").glob("format-*.sql"))
LANTERN = 700000000697468183
DUMPED_AT = datetime(2027, 1, 7, 12, tzinfo=UTC)


def test_the_current_format_has_a_dump():
    assert f"format-{len(MIGRATIONS)}.sql" in [dump.name for dump in DUMPS]


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_a_released_database_opens_whole(dump, tmp_path):
    path = tmp_path / "heard.sqlite"
    with closing(sqlite3.connect(path)) as old:
        old.executescript(dump.read_text(encoding="utf-8"))
        tables = [name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        counts = {table: old.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}

    async with Database.open(path) as db:
        assert {table: (await db.query(f"SELECT count(*) FROM {table}"))[0][0] for table in tables} == counts
        for kind in Row.__subclasses__():
            assert len(await db.rows(kind, "TRUE")) == counts.get(kind.table, 0)
        assert await db.query("PRAGMA foreign_key_check") == []

        services = Services(db, Keys(), None, None)
        await services.configs.load()
        from_totals = await report_on_request(services, LANTERN, {}, DUMPED_AT, weeks_ago=4)
    assert (from_totals.dates, from_totals.context) == ("7–13 Dec 2026", "That is 14 of 25.")
