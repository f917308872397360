"""Decides what a new message is, and records it."""

from contextlib import suppress
from datetime import timedelta

from bot.alerts import actions, timers
from bot.cases import records
from bot.cases.grading import Grader, read_post
from bot.cases.recall import Rooms
from bot.cases.rules import asks_for_no_replies, is_readable_post
from bot.events import Message, UnavailableError
from bot.linking.features import Anchors, Fresh, Option, options_for
from bot.linking.linker import Linker
from bot.linking.rooms import Conversation, Line, Room, make_line
from bot.models import Appraisal
from bot.services import Services
from model import Need, Risk
from model.scorer import likeliest_need
from storage import cases
from storage.rows import Case, Part

_BURST = timedelta(minutes=3)
# People rarely open a post in a support forum just to chat.
_FORUM_CHATTER_FROM = 0.8


class Intake:
    def __init__(self, services: Services, rooms: Rooms, grader: Grader) -> None:
        self._services = services
        self._rooms = rooms
        self._grader = grader
        self._linker = Linker.load()

    async def receive(self, message: Message) -> None:
        services = self._services
        room = await self._rooms.enter(message)
        if room.holding(message.id) or await cases.of_message(services.db, message.id):
            return
        anchors = await self._rooms.anchors(message, room)
        if not services.may_read(message):
            await self._count_unread(message, room, anchors)
            return
        appraisal = await services.texts.appraise(message)
        line = make_line(message, services.author(message), appraisal)
        self._linker.note_addressees(line, message.text, self._mentioned(message), room)
        choice = self._choose(message, appraisal, line, room, anchors)
        joined = choice if isinstance(choice, Conversation) else None
        case = await services.db.get(Case, joined.case_id) if joined and joined.case_id else None

        own_case = None
        async with services.db.transaction():
            if case:
                part = await self._part(case, line)
                await records.add_message(services, case, message, part)
                own_case = None if part is Part.RESPONSE else case
            elif choice is Fresh.POST:
                own_case = await self._open(message, appraisal)
            if appraisal.risk is not Risk.NONE:
                need = likeliest_need(appraisal.reading)
                own_case = await records.record_risk(services, message, appraisal.risk, need, message.sent_at)
            if own_case and asks_for_no_replies(message):
                await services.db.update(own_case, wants_replies=False)
                await timers.settle(services, own_case.id, message.sent_at)

        if own_case:
            room.add(line, room.of_case(own_case.id), own_case.id)
        else:
            room.add(line, joined)
        if case and part is Part.RESPONSE:
            await self._grader.take_reply(case, message, appraisal)
            await actions.note_reply(services, case.id, message)
        elif case and part is Part.POST:
            with suppress(UnavailableError):
                if post := await read_post(services, case):
                    await services.db.update(case, need=likeliest_need(post))

    def _choose(self, message: Message, appraisal: Appraisal, line: Line, room: Room, anchors: Anchors) -> Option:
        if message.starts_forum_post:
            asks = appraisal.worrying or appraisal.reading.need[Need.NONE.rank] < _FORUM_CHATTER_FROM
            return Fresh.POST if asks or not is_readable_post(message, appraisal) else Fresh.CHATTER
        if message.is_forward:
            return Fresh.CHATTER
        choice = self._linker.choose(line, room, anchors)
        # Too little for a risk card is still too much to pass over as chatter.
        if appraisal.worrying and not (isinstance(choice, Conversation) and choice.case_id):
            choice = Fresh.POST
        if choice is Fresh.POST and not appraisal.judgeable:
            options = options_for(line, room, anchors)
            return Fresh.CHATTER if Fresh.CHATTER in options else options[0]
        return choice

    async def _part(self, case: Case, line: Line) -> Part:
        if case.member != line.member:
            return Part.RESPONSE
        rows = await cases.messages(self._services.db, case.id)
        in_burst = line.at - case.opened_at <= _BURST and all(row.part is Part.POST for row in rows)
        return Part.POST if in_burst else Part.FOLLOW_UP

    async def _open(self, message: Message, appraisal: Appraisal) -> Case | None:
        services = self._services
        if appraisal.risk is not Risk.NONE:
            return None  # Recording the risk raises the writer's open case, or opens one.
        need = likeliest_need(appraisal.reading) if is_readable_post(message, appraisal) else None
        case = await records.open_case(services, message, need)
        await timers.start_routine(services, case)
        return case

    async def _count_unread(self, message: Message, room: Room, anchors: Anchors) -> None:
        """An opted-out member's words are not looked at, so only Discord's own links can place them."""
        mentioned = self._mentioned(message)
        named = [one for one in room.conversations if one.starter in mentioned and one.is_live_case(message.sent_at)]
        linked = (anchors.replied_to, anchors.thread_case, *reversed(named))
        case_id = next((one.case_id for one in linked if one and one.case_id), None)
        if case_id and not message.is_forward and message.id not in self._rooms.unread_replies:
            await records.count_anonymous_replies(self._services, case_id, 1, message.sent_at)
            self._rooms.unread_replies[message.id] = case_id

    def _mentioned(self, message: Message) -> set[str]:
        return {self._services.keys.member(message.guild_id, user_id) for user_id in message.mentions}
