"""The one path from message events to alerts. The live bot, catch-up and `heard audit` all feed it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime

from bot.alerts import timers
from bot.cases.grading import Grader
from bot.cases.intake import Intake
from bot.cases.recall import Rooms
from bot.cases.revisions import Revisions
from bot.events import Deletion, Edit, Event, Message, PlaceDeletion
from bot.proxies import Proxies
from bot.services import Services
from storage import cases
from storage.rows import Alert


class Pipeline:
    """Each server's events must come one at a time; different servers' may interleave."""

    def __init__(self, services: Services, on_raised: Callable[[Alert], Awaitable[None]] | None = None) -> None:
        self.services = services
        self.rooms = Rooms(services)
        self.grader = Grader(services)
        self.proxies = Proxies()
        self._intake = Intake(services, self.rooms, self.grader)
        self._revisions = Revisions(services, self.rooms, self.grader, self._intake)
        self._on_raised = on_raised

    async def advance(self, guild_id: int, now: datetime) -> None:
        """Lets time pass. Call it only once every message sent before `now` has been handled."""
        await self.grader.grade_stale(guild_id, now)
        for alert in await timers.advance(self.services, guild_id, now):
            if self._on_raised:
                await self._on_raised(alert)

    async def handle(self, event: Event) -> None:
        """An event that comes twice counts once."""
        match event:
            case Message() if self._watches(event):
                await self.advance(event.guild_id, event.sent_at)
                await self._receive(event)
            case Edit(message) if self._watches(message):
                await self._revisions.edit(replace(event, message=self.proxies.with_sender(message)))
            case Deletion():
                await self._revisions.delete(event)
            case PlaceDeletion(guild_id, place_id, at):
                rows = await cases.messages_in_place(self.services.db, place_id)
                await self._revisions.delete(Deletion(guild_id, tuple(row.id for row in rows), at))

    def _watches(self, message: Message) -> bool:
        return message.channel_id in self.services.configs[message.guild_id].channels

    async def _receive(self, message: Message) -> None:
        if not message.is_copy:
            self.proxies.note(message)
            await self._intake.receive(message)
            return
        message, original_id = self.proxies.match(message)
        await (self._revisions.swap_in(message, original_id) if original_id else self._intake.receive(message))
