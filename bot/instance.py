"""The files that one running bot owns: its database, its lock and its key."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from bot.configs import Configs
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
        raise InputError(f"Cannot use {path}: {error}.") from error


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
            keys = Keys.load(settings.key_path, create=not await guilds.all_guilds(db))
        yield db, keys


def back_up(settings: Settings, to: Path) -> None:
    """One consistent snapshot, by SQLite's own backup."""
    if not settings.database_path.exists():
        raise InputError(f"There is no database at {settings.database_path}: check HEARD_DATA_DIR.")
    if to.exists():
        raise InputError(f"{to} exists already. Name a new file.")
    with _explaining(to):
        to.touch(0o600)
        with closing(sqlite3.connect(settings.database_path)) as source, closing(sqlite3.connect(to)) as copy:
            source.backup(copy)


async def read_configs(settings: Settings) -> Configs:
    """From a copy, so that a running bot's database is never migrated under it."""
    with TemporaryDirectory() as folder, _explaining(settings.database_path):
        copy = Path(folder, "copy.sqlite")
        if settings.database_path.exists():
            back_up(settings, copy)
        async with Database.open(copy) as db:
            configs = Configs(db)
            await configs.load()
            if list(configs):
                Keys.load(settings.key_path, create=False)
    return configs
