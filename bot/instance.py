"""The files that one running bot owns: its database, its lock and its key."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from bot.keys import Keys
from bot.settings import Settings
from model import InputError
from storage import guilds
from storage.database import Database
from storage.migrating import NewerDatabaseError


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise InputError(f"Another Heard is using {path}: stop it, or set another HEARD_DATA_DIR.") from error
    except NewerDatabaseError as error:
        raise InputError(str(error)) from error
    except (OSError, sqlite3.DatabaseError) as error:
        raise InputError(f"Cannot use {path} ({error}).") from error


@asynccontextmanager
async def open_instance(settings: Settings) -> AsyncIterator[tuple[Database, Keys]]:
    path = settings.database_path
    async with AsyncExitStack() as stack:
        with _explaining(path):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=0))
            if not path.exists():
                path.touch(0o600)
            db = await stack.enter_async_context(Database.open(path))
            keys = await _own_keys(db, settings.key_path)
        yield db, keys


async def _own_keys(db: Database, path: Path) -> Keys:
    """Under any other key no member's hash would match, and every opt-out would silently lapse."""
    keys = Keys.load(path, create=not await guilds.all_guilds(db))
    if not await guilds.bind(db, "key", keys.fingerprint):
        raise InputError(f"The key file {path} is not this database's: restore the one that was made with it.")
    return keys


async def require_same_application(db: Database, application_id: int | None) -> None:
    """Another bot is in other servers, so it would erase these as servers that it had left."""
    if not await guilds.bind(db, "application", str(application_id)):
        raise InputError(
            "HEARD_TOKEN is not from the bot that this database belongs to: use that bot's, or another HEARD_DATA_DIR."
        )


def back_up(settings: Settings, to: Path) -> None:
    """One consistent snapshot, by SQLite's own backup."""
    if not settings.database_path.exists():
        raise InputError(f"There is no database at {settings.database_path}: check HEARD_DATA_DIR.")
    if to.exists():
        raise InputError(f"{to} exists already. Name a new file.")
    with _explaining(to):
        to.touch(0o600)
    try:
        with (
            _explaining(settings.database_path),
            closing(sqlite3.connect(settings.database_path)) as source,
            closing(sqlite3.connect(to)) as copy,
        ):
            source.backup(copy)
    except BaseException:
        to.unlink()  # Half a backup would pass for a whole one.
        raise


@asynccontextmanager
async def open_copy(settings: Settings) -> AsyncIterator[Database]:
    """For checks: a running bot's database must never be migrated under it."""
    path = settings.database_path
    async with AsyncExitStack() as stack:
        with _explaining(path):
            copy = None
            if path.exists():
                # Beside the original, because the system's temporary folder may not be encrypted.
                copy = Path(stack.enter_context(TemporaryDirectory(dir=path.parent)), path.name)
                back_up(settings, copy)
            db = await stack.enter_async_context(Database.open(copy))
            if await guilds.all_guilds(db):
                await _own_keys(db, settings.key_path)
        yield db
