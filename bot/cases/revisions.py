"""Edits, deletions, and the copies that proxies put in a message's place."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.alerts import timers
from bot.cases import records
from bot.cases.grading import Grader, read_post
from bot.cases.intake import Intake
from bot.cases.recall import Rooms
from bot.cases.rules import asks_for_no_replies
from bot.events import Deletion, Edit, Message, UnavailableError
from bot.models import Appraisal
from bot.services import Services
from model import Need, Risk
from model.scorer import likeliest_need
from storage import alerts, cases
from storage.rows import DELETED, AlertKind, Case, CaseMessage, Part, Response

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
        held = services.texts.peek(message.id)
        if rows := await cases.messages_with_ids(services.db, message.id):
            # The digest does not cover a forum post's tags.
            retagged = message.starts_forum_post and not (held and held.tags == message.tags)
            if retagged or rows[0].digest != services.keys.digest(message.text):
                await self._edit_in_cases(edit, rows)
        elif not services.may_read(message) or (held and held.text == message.text):
            return
        elif edit.at - message.sent_at <= _STILL_IN_THE_FLOW:
            self._rooms.drop(message.guild_id, {message.id}, set())
            await self._intake.receive(replace(message, sent_at=edit.at))
        else:
            await self._screen(replace(message, sent_at=edit.at), edit.at)

    async def swap_in(self, copy: Message, original_id: int) -> None:
        """Puts a proxy's copy in the place of its original, whether or not that has been deleted yet."""
        services = self._services
        if case_id := self._rooms.unread_replies.pop(original_id, None):
            self._rooms.unread_replies[copy.id] = case_id
            return
        if not services.texts.peek(original_id):
            case = await cases.of_message(services.db, original_id)
            if case and case.withdrawn:
                await services.db.delete(case)
            await self._intake.receive(copy)
        if not services.may_read(copy):
            return
        self._rooms.renumber(copy, original_id)
        rows = await cases.renumber_message(services.db, original_id, copy.id)
        services.texts.forget([original_id])
        await services.texts.appraise(copy)
        if rows:
            await self._edit_in_cases(Edit(copy, copy.sent_at), rows)

    async def _edit_in_cases(self, edit: Edit, rows: list[CaseMessage]) -> None:
        services, db, message = self._services, self._services.db, edit.message
        # Risk comes first: once the new digest is stored, this edit counts as dealt with.
        appraisal = await self._screen(message, edit.at)
        for row in rows:
            if not (case := await db.get(Case, row.case_id)):
                continue
            is_harmful = row.part is Part.RESPONSE and await self._grader.is_harmful(appraisal)
            changes = await self._reread(case, row) if row.part is not Part.RESPONSE else {}
            async with db.transaction():
                await db.update(row, digest=services.keys.digest(message.text))
                if changes:
                    await db.update(case, **changes)
                if is_harmful:
                    await timers.start_harm(services, case, message, edit.at)
                else:
                    await timers.withdraw_harm(services, row, edit.at)
                for response in await cases.responses(db, case.id):
                    if response.member == row.member or row.part is Part.POST:
                        await db.update(response, stale=True, evidence=())
                await timers.settle(services, case.id, edit.at)
        await self._grader.grade_stale(message.guild_id, edit.at)

    async def _reread(self, case: Case, edited: CaseMessage) -> dict[str, object]:
        """What the poster's messages now ask for. If they cannot all be fetched, the case stays as it was."""
        services = self._services
        own = [row for row in await cases.messages(services.db, case.id) if row.part is not Part.RESPONSE]
        try:
            said = {row.id: message for row in own if (message := await services.texts.message(row))}
            post = await read_post(services, case) if edited.part is Part.POST else None
        except UnavailableError:
            return {}
        changes: dict[str, object] = {"wants_replies": not any(map(asks_for_no_replies, said.values()))}
        if post and case.post_id in said:
            # A flagged message may never have looked like a request.
            flagged = any(alert.kind is AlertKind.FLAG for alert in await alerts.of_case(services.db, case.id))
            taken_back = post.need[Need.NONE.rank] >= _NO_LONGER_ASKS_FROM and case.risk == Risk.NONE and not flagged
            changes |= {"need": likeliest_need(post), "withdrawn": bool(taken_back)}
        return changes

    async def _screen(self, message: Message, at: datetime) -> Appraisal:
        """Mending a typo in a message whose risk is already known raises nothing."""
        services = self._services
        before = services.texts.last_appraisal(message.id)
        appraisal = await services.texts.appraise(message)
        async with services.db.transaction():
            case = await cases.of_message(services.db, message.id)
            known = Risk(case.risk) if case and case.member == services.author(message) else Risk.NONE
            if appraisal.risk.rank <= min(known.rank, before.risk.rank if before else known.rank):
                return appraisal
            await records.record_risk(services, message, appraisal.risk, likeliest_need(appraisal.reading), at)
        await self._rooms.adopt(message)
        return appraisal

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
        await timers.withdraw_harm(services, row, at)
        await timers.settle(services, row.case_id, at)
        return withdraws
