"""Feeds the pipeline from a running bot: each server in order, and what was missed before anything new."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from bot import clock
from bot.alerts.delivery import Delivery
from bot.courier import Courier
from bot.events import Edit, Event, Message, UnavailableError
from bot.pipeline import Pipeline
from bot.services import Services
from bot.workers import Job, Worker, persist
from storage import guilds
from storage.rows import Channel

FURTHEST_CATCH_UP = timedelta(days=7)
MOST_QUEUED = 10_000
# Events can arrive a little out of order, so catching up starts a little before the cursor.
_OVERLAP = timedelta(seconds=5)
# For this long, a channel whose history cannot be read holds back its routine cards: the reply may be in it.
_PATIENCE = timedelta(minutes=15)


@dataclass
class _Server:
    intake: Worker = field(default_factory=Worker)
    outbox: Worker = field(default_factory=Worker)
    behind: dict[int, datetime] = field(default_factory=dict)
    """The channels that have to be caught up, and since when. Their cursors stand still."""
    unread_gap: bool = False
    """Whether catching up has still to be queued ahead of the next event."""
    catching_up: frozenset[int] = frozenset()
    """The channels whose history is being fed to the pipeline now."""
    tick_queued: bool = False


class Live:
    def __init__(self, services: Services, courier: Courier) -> None:
        self.services = services
        self.pipeline = Pipeline(services)
        self._courier = courier
        self._delivery = Delivery(services, courier, self.submit)
        self._servers: defaultdict[int, _Server] = defaultdict(_Server)

    def submit(self, event: Event) -> None:
        guild_id = event.message.guild_id if isinstance(event, Edit) else event.guild_id
        server = self._servers[guild_id]
        if isinstance(event, Message) and len(server.intake.jobs) >= MOST_QUEUED:
            # Discord keeps the message, so it need not wait in memory.
            server.behind.setdefault(event.channel_id, clock.now())
            return
        if server.unread_gap:
            server.unread_gap = False
            server.intake.add(partial(self._catch_up, guild_id))
        server.intake.add(partial(self._handle, guild_id, event))

    async def in_turn(self, guild_id: int, job: Job) -> None:
        """Runs a job between two of the server's events, then shows what it changed."""
        await self._servers[guild_id].intake.run(job)
        self.tick(guild_id)

    def fall_behind(self, guild_id: int) -> None:
        """Discord replays nothing after a new login, so every channel has to be read from its cursor."""
        self._servers[guild_id].unread_gap = True
        self._servers[guild_id].behind |= dict.fromkeys(self.services.configs[guild_id].channels, clock.now())

    def tick(self, guild_id: int) -> None:
        """Time passes in the same queue as messages, so a reply that is waiting there is never overlooked."""
        server = self._servers[guild_id]
        if not server.tick_queued:
            server.tick_queued = True
            server.intake.add(partial(self._tick, guild_id, clock.now()))

    def deliver(self, guild_id: int) -> None:
        server = self._servers[guild_id]
        if not server.outbox.jobs:
            server.outbox.add(partial(self._deliver, guild_id))

    def backlog(self, guild_id: int) -> int:
        server = self._servers[guild_id]
        return max(0, len(server.intake.jobs) - server.tick_queued)

    def is_caught_up(self, guild_id: int) -> bool:
        return not self._held(guild_id)

    async def drain(self) -> None:
        await asyncio.gather(*(server.intake.drain() for server in self._servers.values()))
        await asyncio.gather(*(server.outbox.drain() for server in self._servers.values()))

    async def _handle(self, guild_id: int, event: Event) -> None:
        await self.pipeline.handle(event)
        if isinstance(event, Edit):
            await self.pipeline.advance(guild_id, event.at)
        elif isinstance(event, Message):
            await self.pipeline.advance(guild_id, event.sent_at)
            if event.channel_id not in self._servers[guild_id].behind:
                await guilds.mark_read(self.services.db, event.channel_id, event.sent_at)
        self.deliver(guild_id)

    async def _tick(self, guild_id: int, now: datetime) -> None:
        self._servers[guild_id].tick_queued = False
        await self._catch_up(guild_id)
        await self.pipeline.advance(guild_id, now)
        self.deliver(guild_id)

    async def _deliver(self, guild_id: int) -> None:
        await self._delivery.deliver(guild_id, clock.now(), partial(self._held, guild_id))

    def _held(self, guild_id: int) -> frozenset[int]:
        server, now = self._servers[guild_id], clock.now()
        return server.catching_up | {channel for channel, since in server.behind.items() if now - since <= _PATIENCE}

    async def _catch_up(self, guild_id: int) -> None:
        server, db = self._servers[guild_id], self.services.db
        if not server.behind:
            return
        try:
            behind, started = dict(server.behind), clock.now()
            channels = [channel for channel in await guilds.channels(db, guild_id) if channel.id in behind]
            missed: list[Message] = []
            for channel in channels:
                try:
                    missed += await self._missed(channel, started)
                except UnavailableError:
                    del behind[channel.id]
            server.catching_up = frozenset(behind)
            for message in sorted(missed, key=lambda message: message.id):
                await persist(partial(self._handle, guild_id, message))
            for channel_id, since in behind.items():
                # If it fell behind again meanwhile, it stays behind.
                if server.behind.get(channel_id) is since:
                    del server.behind[channel_id]
                    await guilds.mark_read(db, channel_id, started)
        finally:
            server.catching_up = frozenset()

    async def _missed(self, channel: Channel, now: datetime) -> list[Message]:
        """Nothing records which of an opted-out member's replies were counted, so those are not read twice."""
        found = await self._courier.history(channel.id, max(channel.read_until - _OVERLAP, now - FURTHEST_CATCH_UP))
        return [one for one in found if one.sent_at > channel.read_until or self.services.may_read(one)]
