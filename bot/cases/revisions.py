"""Edits and deletions."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.alerts import timers
from bot.cases import records
from bot.cases.grading import Grader, read_post
from bot.cases.intake import Intake
from bot.cases.recall import Rooms
from bot.cases.rules import asks_for_no_replies
from bot.events import Deletion, Edit, Message
from bot.models import Appraisal
from bot.services import Services
from model import Need, Risk
from model.scorer import likeliest_need
from storage import alerts, cases
from storage.rows import DELETED, AlertKind, Case, CaseMessage, Outcome, Part, Response

_STILL_IN_THE_FLOW = timedelta(minutes=15)
_NO_LONGER_ASKS_FROM = 0.95


class Revisions:
    def __init__(self, services: Services, rooms: Rooms, grader: Grader, intake: Intake) -> None:
        self._services = services
        self._rooms = rooms
        self._grader = grader
        self._intake = intake

    async def edit(self, edit: Edit) -> None:
        services, message = self._services, edit.message
        rows = await cases.messages_with_ids(services.db, message.id)
        if rows:
            if rows[0].digest != services.keys.digest(message.text):
                await self._edit_in_cases(edit, rows)
            return
        held = services.texts.peek(message.id)
        if not services.may_read(message) or (held and held.text == message.text):
            return
        if edit.at - message.sent_at <= _STILL_IN_THE_FLOW:
            self._rooms.drop(message.guild_id, {message.id}, set())
            await self._intake.receive(replace(message, sent_at=edit.at))
        else:
            await self._screen(replace(message, sent_at=edit.at), await services.texts.appraise(message), edit.at)

    async def _edit_in_cases(self, edit: Edit, rows: list[CaseMessage]) -> None:
        services, db, message = self._services, self._services.db, edit.message
        appraisal = await services.texts.appraise(message)
        # Risk comes first: once the new digest is stored, this edit counts as dealt with.
        await self._screen(message, appraisal, edit.at)
        for row in rows:
            if not (case := await db.get(Case, row.case_id)):
                continue
            if row.part is Part.RESPONSE:
                await self._grader.screen_for_harm(case, message, appraisal, edit.at)
            changes = await self._reread_post(case, message, appraisal) if row.part is Part.POST else {}
            async with db.transaction():
                await db.update(row, digest=services.keys.digest(message.text))
                if changes:
                    await db.update(case, **changes)
                for response in await cases.responses(db, case.id):
                    if response.member == row.member or row.part is Part.POST:
                        await db.update(response, stale=True, evidence=())
                await timers.settle(services, case.id, edit.at)
        await self._grader.grade_stale(message.guild_id, edit.at)

    async def _reread_post(self, case: Case, message: Message, appraisal: Appraisal) -> dict[str, object]:
        changes: dict[str, object] = {"wants_replies": False} if asks_for_no_replies(message) else {}
        if post := await read_post(self._services, case):
            taken_back = post.need[Need.NONE.rank] >= _NO_LONGER_ASKS_FROM and appraisal.risk is Risk.NONE
            changes |= {"need": likeliest_need(post), "withdrawn": bool(taken_back) and case.risk == Risk.NONE}
        return changes

    async def _screen(self, message: Message, appraisal: Appraisal, at: datetime) -> None:
        """Mending a typo in a message whose risk is already known raises nothing."""
        services = self._services
        async with services.db.transaction():
            case = await cases.of_message(services.db, message.id)
            known = Risk(case.risk) if case and case.member == services.author(message) else Risk.NONE
            if appraisal.risk.rank > known.rank:
                await records.record_risk(services, message, appraisal.risk, likeliest_need(appraisal.reading), at)

    async def delete(self, deletion: Deletion) -> None:
        services, db, at = self._services, self._services.db, deletion.at
        withdrawn = set()
        async with db.transaction():
            services.texts.forget(deletion.message_ids)
            for row in await cases.messages_with_ids(db, *deletion.message_ids):
                if await self._delete_row(row, at):
                    withdrawn.add(row.case_id)
            for message_id in deletion.message_ids:
                if case_id := self._rooms.unread_replies.pop(message_id, None):
                    await records.count_anonymous_replies(services, case_id, -1, at)
        self._rooms.drop(deletion.guild_id, set(deletion.message_ids), withdrawn)
        await self._grader.grade_stale(deletion.guild_id, at)

    async def _delete_row(self, row: CaseMessage, at: datetime) -> bool:
        """True if that withdraws the case. A member's own rows stay, because a risk case still points at them."""
        services, db = self._services, self._services.db
        case = await db.get(Case, row.case_id)
        withdraws = case is not None and row.id == case.post_id and case.risk == Risk.NONE
        if case and withdraws:
            await db.update(case, withdrawn=True)
        if response := await db.get(Response, row.case_id, row.member):
            await db.delete(row)
            remains = any(other.member == row.member for other in await cases.messages(db, row.case_id))
            await (db.update(response, stale=True, evidence=()) if remains else db.delete(response))
        else:
            await db.update(row, digest=DELETED)
        for alert in await alerts.of_case(db, row.case_id):
            if alert.kind is AlertKind.HARM and alert.message_id == row.id:
                await timers.close(services, alert, Outcome.WITHDRAWN, at)
        await timers.settle(services, row.case_id, at)
        return withdraws
