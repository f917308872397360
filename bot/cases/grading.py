"""Scores all that one member has said to a case, and stores the levels and offsets."""

import asyncio
import logging
from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from bot.alerts import timers
from bot.cases.rules import is_readable_post, supports
from bot.events import Message, UnavailableError
from bot.models import Appraisal
from bot.services import Services
from model import Kind, Level, Need, Score
from model.reading import Reading, join
from storage import cases
from storage.rows import Case, CaseMessage, Part, Quote, Response

log = logging.getLogger(__name__)

_SCORED_FIELDS = ("informational", "emotional", "supported_at", "evidence", "extractor")


async def read_post(services: Services, case: Case) -> Reading | None:
    """The post with the rest of its burst, if any of it can be judged. Raises `UnavailableError`."""
    rows = [row for row in await cases.messages(services.db, case.id) if row.part is Part.POST]
    found = await services.texts.appraise_rows(rows)
    readings = [appraisal.reading for _, message, appraisal in found if is_readable_post(message, appraisal)]
    return join(readings) if readings else None


@dataclass(frozen=True)
class _Said:
    """A member's messages to a case, and those of them that can be judged."""

    case: Case
    member: str
    rows: list[CaseMessage]
    readings: dict[int, Reading]
    at: datetime


class Grader:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._consulting: set[asyncio.Task[None]] = set()

    async def take_reply(self, case: Case, message: Message, appraisal: Appraisal) -> None:
        """A later "lol" must not undo the support that came before it, so adding a message never lowers a level."""
        await self.grade(case, self._services.author(message), message.sent_at, keep_best=True)
        if await self.is_harmful(appraisal):
            await timers.start_harm(self._services, case, message, message.sent_at)

    async def is_harmful(self, appraisal: Appraisal) -> bool:
        if not appraisal.judgeable:
            return False
        score = await self._services.models.score("", appraisal.reading)
        return score.harmful and score.emotional.level is Level.WEAK

    async def grade_stale(self, guild_id: int, at: datetime) -> None:
        """Scores what an edit, a deletion or a fault has left out of date."""
        for response in await cases.stale_responses(self._services.db, guild_id):
            if case := await self._services.db.get(Case, response.case_id):
                await self.grade(case, response.member, at)

    async def grade(self, case: Case, member: str, at: datetime, *, keep_best: bool = False) -> None:
        services = self._services
        rows = await self._rows(case, member)
        try:
            post = await read_post(services, case) or ""
            found = await services.texts.appraise_rows(rows)
        except UnavailableError:
            return  # The response stays stale, and is tried again.
        said = _Said(case, member, rows, {row.id: one.reading for row, _, one in found if one.judgeable}, at)
        if not said.readings:
            await self._store(said, None, keep_best)
            return
        reply = join(list(said.readings.values()))
        await self._store(said, await services.models.score(post, reply), keep_best)
        if services.models.llm:
            task = asyncio.create_task(self._consult(said, post, reply, keep_best and len(rows) > 1))
            self._consulting.add(task)
            task.add_done_callback(self._consulting.discard)

    async def finish(self) -> None:
        """Waits for the LLM extractor's outstanding answers."""
        await asyncio.gather(*self._consulting)

    async def _consult(self, said: _Said, post: Reading | str, reply: Reading, keep_best: bool) -> None:
        """Runs beside the pipeline, so that a slow LLM never delays an alert."""
        try:
            if score := await self._services.models.score_with_llm(post, reply):
                await self._store(said, score, keep_best)
        except Exception:
            log.exception("The LLM extractor's score could not be stored; the local one stands")

    async def _rows(self, case: Case, member: str) -> list[CaseMessage]:
        return [row for row in await cases.messages(self._services.db, case.id) if row.member == member]

    async def _store(self, said: _Said, score: Score | None, keep_best: bool) -> None:
        db = self._services.db
        async with db.transaction():
            response = await db.get(Response, said.case.id, said.member)
            if not response or await self._rows(said.case, said.member) != said.rows:
                return
            graded = _graded(response, said, score) if score else _unscored(response)
            if keep_best:
                graded = _no_worse(graded, response)
            # The help may be in the voice message, whatever the few words beside it say.
            if len(said.readings) < len(said.rows) and {graded.informational, graded.emotional} == {Level.WEAK}:
                graded = _unscored(response)
            await db.update(response, stale=False, **{name: getattr(graded, name) for name in _SCORED_FIELDS})
            await timers.settle(self._services, said.case.id, said.at)


def _unscored(response: Response) -> Response:
    return Response(case_id=response.case_id, member=response.member, first_at=response.first_at)


def _graded(response: Response, said: _Said, score: Score) -> Response:
    levels = {kind: score.grade(kind).level for kind in Kind}
    supported = supports(Need(said.case.need or Need.BOTH), levels, score.cues)
    return response.model_copy(
        update={
            "informational": levels[Kind.INFORMATIONAL],
            "emotional": levels[Kind.EMOTIONAL],
            "supported_at": (response.supported_at or said.at) if supported else None,
            "evidence": _quotes(score, said.readings),
            "extractor": score.extractor,
        }
    )


def _no_worse(new: Response, old: Response) -> Response:
    """A level that is kept keeps the quotes that earned it."""
    kept: dict[str, object] = {
        kind: before
        for kind in Kind
        if (before := getattr(old, kind)) and Level(before).rank > Level(getattr(new, kind) or Level.WEAK).rank
    }
    if kept:
        quoted = {(quote.message_id, quote.start) for quote in old.evidence}
        kept["evidence"] = old.evidence + tuple(q for q in new.evidence if (q.message_id, q.start) not in quoted)
    return new.model_copy(update=kept | {"supported_at": old.supported_at or new.supported_at})


def _quotes(score: Score, readings: dict[int, Reading]) -> tuple[Quote, ...]:
    """Turns offsets into the joined text back into offsets into each message."""
    message_ids = list(readings)
    starts = [0, *accumulate(len(reading.text) + 1 for reading in readings.values())]
    quotes = []
    for evidence in score.evidence:
        index = bisect_right(starts, evidence.start) - 1
        start, end = evidence.start - starts[index], evidence.end - starts[index]
        quotes.append(Quote(message_id=message_ids[index], start=start, end=end, cues=evidence.cues))
    return tuple(quotes)
