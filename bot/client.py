"""The Discord client. All that it says and hears is in the cogs, which it loads by name."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC

import discord
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from discord.ext import commands

from bot.configs import Configs
from bot.courier import Courier
from bot.keys import Keys
from bot.live import Live
from bot.models import Models
from bot.services import Services
from bot.settings import Settings
from model import InputError, Scorer
from storage.database import Database

log = logging.getLogger(__name__)

# The first provides the courier, which the rest rely on.
COGS = ("courier", "errors", "listeners", "moderation", "intensity", "flagging", "setup", "watchdog", "privacy")
INTENT_IS_OFF = "Turn on Message Content Intent under Bot > Privileged Gateway Intents in Discord's Developer Portal."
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
            self.scheduler.shutdown(wait=False)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.live.drain(), _DRAIN_SECONDS)
        if self._models.llm:
            self._models.llm.close()
        await super().close()


async def serve(settings: Settings, db: Database, keys: Keys) -> None:
    """Runs until SIGTERM or Ctrl-C."""
    async with Heard(settings, db, keys, Scorer(settings.model, threads=1)) as bot:
        session = asyncio.create_task(bot.start(settings.bot_token()))
        stop = asyncio.Event()
        with suppress(NotImplementedError):  # Windows has no such handlers.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        await asyncio.wait([session, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED)
    if stop.is_set():
        session.cancel()
        return
    with _explaining_refusals():
        await session


@dataclass
class Findings:
    invite_link: str = ""
    healthy: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


class Doctor(commands.Bot):
    """Logs in without reading any message, and is safe to run beside the bot."""

    examine: Callable[[], Awaitable[None]]

    def __init__(self, configs: Configs) -> None:
        super().__init__(command_prefix=(), help_command=None, intents=discord.Intents(guilds=True))
        self.configs = configs
        self.findings = Findings()

    async def setup_hook(self) -> None:
        await self.load_extension("cogs.doctor")

    async def on_ready(self) -> None:
        try:
            await self.examine()
        finally:
            await self.close()


async def diagnose(token: str, configs: Configs) -> Findings:
    with _explaining_refusals():
        async with Doctor(configs) as doctor:
            await doctor.start(token, reconnect=False)
    return doctor.findings


@contextmanager
def _explaining_refusals() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure as error:
        raise InputError(
            "Discord refused the token: copy a new one from Bot > Reset Token in the Developer Portal into HEARD_TOKEN."
        ) from error
    except discord.PrivilegedIntentsRequired as error:
        raise InputError(INTENT_IS_OFF) from error
    except (OSError, discord.DiscordServerError) as error:
        raise InputError("Discord cannot be reached: check this machine's connection and try again.") from error
