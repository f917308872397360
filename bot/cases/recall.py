"""Keeps the rooms that linking looks at, and rebuilds them from the database after a restart."""

from contextlib import suppress
from dataclasses import replace

from cachetools import LRUCache

from bot.events import Message, UnavailableError
from bot.linking.features import Anchors
from bot.linking.rooms import CASE_LIFETIME, Conversation, Line, Room, make_line
from bot.services import Services
from storage import cases
from storage.rows import Case, CaseMessage

_MOST_LINES = 12_000
_CASES_RECALLED = 8


class Rooms:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._rooms: LRUCache[tuple[int, int], Room] = LRUCache(
            _MOST_LINES, lambda room: 1 + sum(len(one.lines) for one in room.conversations)
        )
        self.unread_replies: LRUCache[int, int] = LRUCache(5000)
        """The case of each opted-out member's reply, so that a chain of replies can pass through it."""

    async def enter(self, message: Message) -> Room:
        key = message.guild_id, message.place_id
        if (room := self._rooms.get(key)) is None:
            room, since = Room(), message.sent_at - CASE_LIFETIME
            for case in await cases.recent_in_place(self._services.db, message.place_id, since, _CASES_RECALLED):
                await self._conversation(room, case, message)
        self._rooms[key] = room  # The cache measures a room only when it is stored.
        return room

    async def anchors(self, message: Message, room: Room) -> Anchors:
        thread_case = await self._case_at(message.place_id, room, message) if message.in_thread else None
        if message.reply_to is None:
            return Anchors(thread_case=thread_case)
        target = room.holding(message.reply_to) or await self._case_at(message.reply_to, room, message)
        return Anchors(is_reply=True, replied_to=target, thread_case=thread_case)

    async def adopt(self, message: Message) -> None:
        """A message that had passed as chatter has opened a case, which what follows it may answer."""
        room = await self.enter(message)
        if not (held := room.holding(message.id)) or held.case_id is None:
            room.drop({message.id}, set())
            await self._case_at(message.id, room, message)

    def drop(self, guild_id: int, message_ids: set[int], case_ids: set[int]) -> None:
        for room in self._of_guild(guild_id):
            room.drop(message_ids, case_ids)

    def renumber(self, message: Message, old_id: int) -> None:
        room = self._rooms.get((message.guild_id, message.place_id), Room())
        for line, _ in room.lines():
            if line.id == old_id:
                line.id = message.id
                line.add_names(message.names)

    def forget(self, guild_id: int) -> None:
        for key in [key for key in self._rooms if key[0] == guild_id]:
            del self._rooms[key]

    def _of_guild(self, guild_id: int) -> list[Room]:
        return [self._rooms[key] for key in list(self._rooms) if key[0] == guild_id]

    async def _case_at(self, message_id: int, room: Room, newcomer: Message) -> Conversation | None:
        db = self._services.db
        case_id = self.unread_replies.get(message_id)
        case = await (db.get(Case, case_id) if case_id else cases.of_message(db, message_id))
        return await self._conversation(room, case, newcomer) if case else None

    async def _conversation(self, room: Room, case: Case, newcomer: Message) -> Conversation | None:
        if case.withdrawn:
            return None
        if not (conversation := room.of_case(case.id)):
            rows = await cases.messages(self._services.db, case.id)
            post = [row for row in rows if row.id == case.post_id]
            recalled = [*post, *[row for row in rows if row not in post][-2:]]
            conversation = Conversation([await self._line(row, newcomer) for row in recalled], case.id)
            room.recall(conversation)
        return conversation

    async def _line(self, row: CaseMessage, newcomer: Message) -> Line:
        """A message that is gone or out of reach still holds its place in the conversation."""
        with suppress(UnavailableError):
            for _, message, appraisal in await self._services.texts.appraise_rows([row]):
                return make_line(message, row.member, appraisal)
        blank = replace(newcomer, id=row.id, names=(), text="", sent_at=row.sent_at)
        return make_line(blank, row.member, await self._services.models.appraise(""))
