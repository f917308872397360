"""The Discord client. All that it says and hears is in the cogs, which it loads by name."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC

import aiohttp
import discord
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from discord.ext import commands

from bot.configs import Configs
from bot.courier import Courier
from bot.instance import require_same_application
from bot.keys import Keys
from bot.live import Live
from bot.models import Models
from bot.services import Services
from bot.settings import Settings
from model import InputError, Scorer
from storage.database import Database

log = logging.getLogger(__name__)

# The first provides the courier, which the rest rely on.
COGS = (
    "courier",
    "errors",
    "listeners",
    "moderation",
    "intensity",
    "flagging",
    "setup",
    "watchdog",
    "privacy",
    "report",
)
INTENT_IS_OFF = "Turn on Message Content Intent under Bot > Privileged Gateway Intents in Discord's Developer Portal."
_TOKEN_REFUSED = (
    "Discord refused the token: copy a new one from Bot > Reset Token in the Developer Portal into HEARD_TOKEN."
)
_AUTHENTICATION_FAILED = 4004
_DRAIN_SECONDS = 8

# Heard has no voice, so advice on installing it is noise.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Heard(commands.Bot):
    courier: Courier
    services: Services
    live: Live

    def __init__(self, settings: Settings, db: Database, keys: Keys, scorer: Scorer) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True, guild_messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=discord.app_commands.AppCommandContext(guild=True),
            allowed_installs=discord.app_commands.AppInstallationType(guild=True),
            max_messages=None,
        )
        self.settings = settings
        self.scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        self.command_models = Models(scorer)
        self._models = Models(scorer, settings.llm_extractor())
        self._db, self._keys = db, keys
        self.is_connected = False

    def connect_pipeline(self, courier: Courier) -> None:
        self.courier = courier
        self.services = Services(self._db, self._keys, self._models, courier)
        self.live = Live(self.services, courier)

    def reachable_guilds(self) -> list[discord.Guild]:
        """The servers that Heard holds data on and is hearing from now. Time stands still for the others."""
        found = (self.get_guild(guild_id) for guild_id in self.services.configs) if self.is_connected else ()
        return [guild for guild in found if guild and not guild.unavailable]

    async def setup_hook(self) -> None:
        await require_same_application(self._db, self.application_id)
        for name in COGS:
            await self.load_extension(f"cogs.{name}")
        await self.services.configs.load()
        await self.tree.sync()
        self.scheduler.start()

    async def on_message(self, message: discord.Message, /) -> None:
        """Heard has no prefix commands."""

    async def close(self) -> None:
        """What is not finished in time is read again from the cursors at the next start."""
        if self.scheduler.running:
            self.scheduler.pause()
            with suppress(TimeoutError):
                async with asyncio.timeout(_DRAIN_SECONDS):
                    for name in list(self.cogs):
                        await self.remove_cog(name)
                    await self.live.drain()
        if self._models.llm:
            self._models.llm.close()
        await super().close()


async def serve(settings: Settings, db: Database, keys: Keys) -> None:
    """Runs until SIGTERM or Ctrl-C."""
    async with _leaving_no_task(), Heard(settings, db, keys, Scorer(settings.model, threads=1)) as bot:
        session = asyncio.create_task(bot.start(settings.bot_token()))
        stop = asyncio.Event()
        with suppress(NotImplementedError):  # Windows has no such handlers.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        await asyncio.wait([session, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED)
    if not stop.is_set():
        with _explaining_refusals():
            await session


@asynccontextmanager
async def _leaving_no_task() -> AsyncIterator[None]:
    """Work that was still under way would otherwise meet a closed database."""
    try:
        yield
    finally:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


@dataclass
class Findings:
    invite_link: str
    healthy: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Doctor(commands.Bot):
    """Logs in without reading any message, and is safe to run beside the bot."""

    examine: Callable[[], Awaitable[Findings]]

    def __init__(self, db: Database) -> None:
        super().__init__(command_prefix=(), help_command=None, intents=discord.Intents(guilds=True))
        self.configs = Configs(db)
        self._db = db

    async def setup_hook(self) -> None:
        await require_same_application(self._db, self.application_id)
        await self.configs.load()
        await self.load_extension("cogs.doctor")


async def diagnose(token: str, db: Database) -> Findings:
    with _explaining_refusals():
        async with Doctor(db) as doctor:
            session = asyncio.create_task(doctor.start(token, reconnect=False))
            ready = asyncio.create_task(doctor.wait_until_ready())
            await asyncio.wait([session, ready], return_when=asyncio.FIRST_COMPLETED)
            if session.done():
                await session
                raise ConnectionError
            return await doctor.examine()


@contextmanager
def _explaining_refusals() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure as error:
        raise InputError(_TOKEN_REFUSED) from error
    except discord.PrivilegedIntentsRequired as error:
        raise InputError(INTENT_IS_OFF) from error
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the connection with code {error.code}: try again."
        raise InputError(_TOKEN_REFUSED if error.code == _AUTHENTICATION_FAILED else closed) from error
    except discord.HTTPException as error:
        raise InputError(f"Discord answered with HTTP status {error.status}: try again in a while.") from error
    except (OSError, aiohttp.ClientError) as error:
        raise InputError("Discord cannot be reached: check this machine's connection and try again.") from error
