"""The bounded window of recent text. It lives in memory only; what falls out is fetched again."""

from collections.abc import Iterable
from dataclasses import dataclass

from cachetools import LRUCache

from bot.events import Message, Source
from bot.models import Appraisal, Models
from storage.rows import DELETED, CaseMessage

_WINDOW_SENTENCES = 12_000


@dataclass(slots=True)
class _Held:
    message: Message
    appraisal: Appraisal | None = None


class Texts:
    def __init__(self, source: Source, models: Models) -> None:
        self.source = source
        self._models = models
        self._held: LRUCache[int, _Held] = LRUCache(_WINDOW_SENTENCES, lambda held: 1 + len(held.message.text) // 80)

    def peek(self, message_id: int) -> Message | None:
        held = self._held.get(message_id)
        return held.message if held else None

    async def message(self, row: CaseMessage) -> Message | None:
        """None if it has been deleted. Raises `UnavailableError`."""
        if row.digest == DELETED:
            return None
        if message := self.peek(row.id):
            return message
        if message := await self.source.fetch(row.place_id, row.id):
            self._held[row.id] = _Held(message)
        return message

    def last_appraisal(self, message_id: int) -> Appraisal | None:
        held = self._held.get(message_id)
        return held.appraisal if held else None

    def known(self, message: Message) -> Appraisal | None:
        held = self._held.get(message.id)
        return held.appraisal if held and held.message.text == message.text else None

    async def appraise(self, message: Message) -> Appraisal:
        """The encoder runs once for each version of a message."""
        appraisal = self.known(message) or await self._models.appraise(message.text, message.has_media)
        self._held[message.id] = _Held(message, appraisal)
        return appraisal

    async def appraise_rows(self, rows: Iterable[CaseMessage]) -> list[tuple[CaseMessage, Message, Appraisal]]:
        """Leaves out messages that have been deleted."""
        return [(row, message, await self.appraise(message)) for row in rows if (message := await self.message(row))]

    def forget(self, message_ids: Iterable[int]) -> None:
        for message_id in message_ids:
            self._held.pop(message_id, None)

    def forget_written(self, guild_id: int, author_id: int | None = None) -> None:
        """Forgets one member's messages in a server, or everyone's."""
        messages = [held.message for held in self._held.values()]
        self.forget(m.id for m in messages if m.guild_id == guild_id and author_id in (None, m.author_id))
