"""What moderators are told about an alert, as plain data for a card, a terminal or a page."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from bot.alerts.actions import ErasedError
from bot.events import Message, UnavailableError, jump_link
from bot.excerpts import ELLIPSIS, Excerpt, Piece, excerpt
from bot.services import Services
from model import Cue, Kind, Level, Need
from model.labels import EVIDENCE_CUES, without_implied
from storage import cases
from storage.rows import DELETED, Alert, AlertKind, Case, CaseMessage, Part, Quote, Response

_POST_CHARS = 280
_RISK_CHARS = 500
_QUOTE_CHARS = 160
_CUES_NAMED = 5
_HEADLINES = {
    AlertKind.URGENT: "Urgent risk",
    AlertKind.POSSIBLE: "Possible risk",
    AlertKind.HARM: "A reply may be hurtful",
    AlertKind.FLAG: "Flagged by a member",
}
NEEDS = {
    Need.EMOTIONAL: "emotional support",
    Need.INFORMATIONAL: "advice or information",
    Need.BOTH: "advice and emotional support",
}


@dataclass(frozen=True, slots=True)
class QuoteView:
    words: Excerpt
    cues: tuple[Cue, ...]

    @property
    def cue_names(self) -> str:
        return ", ".join(cue.label for cue in without_implied(self.cues)[:_CUES_NAMED])


@dataclass(frozen=True, slots=True)
class ResponseView:
    """It names nobody: a card judges the situation, not the volunteer who tried."""

    levels: dict[Kind, Level] | None
    quotes: tuple[QuoteView, ...]
    link: str

    @property
    def verdict(self) -> str:
        if not self.levels:
            return "Unscored"
        return " · ".join(f"{kind.capitalize()}: {level}" for kind, level in self.levels.items())


@dataclass(frozen=True, slots=True)
class AlertView:
    alert: Alert
    case: Case
    headline: str
    author: str | None
    """The poster's name, if their message could be fetched."""
    place_id: int
    sent_at: datetime
    link: str
    words: Excerpt
    """The message that the alert is about. Where it is empty, `why_no_words` says why."""
    why_no_words: str
    is_forward: bool
    responses: tuple[ResponseView, ...]
    in_reply_to: Excerpt
    """The post, where the alert is about one reply to it. The other replies are then left out."""

    @property
    def looking_for(self) -> str | None:
        return NEEDS.get(Need(self.case.need or Need.NONE))


def headline(alert: Alert, has_replies: bool) -> str:
    return _HEADLINES.get(alert.kind) or ("May still need a reply" if has_replies else "No reply yet")


def alert_row(alert: Alert, case: Case, rows: list[CaseMessage]) -> CaseMessage:
    """The message that the alert is about, or the post if that has gone."""
    by_id = {row.id: row for row in rows}
    return by_id.get(alert.message_id) or by_id[case.post_id]


async def read_case(services: Services, alert: Alert) -> tuple[Case, list[CaseMessage], list[Response]]:
    """In one transaction, because cards are drawn while messages arrive."""
    db = services.db
    async with db.transaction():
        if not (case := await db.get(Case, alert.case_id)):
            raise ErasedError
        return case, await cases.messages(db, case.id), await cases.responses(db, case.id)


async def view_alert(services: Services, alert: Alert) -> AlertView:
    """Text that cannot be fetched is left out: that never holds an alert back. Raises `ErasedError`."""
    case, rows, responses = await read_case(services, alert)
    about = alert_row(alert, case, rows)
    message = await _fetch(services, about)
    why_no_words = "The message has no text that Heard can read." if message else "The message could not be fetched."
    words: Excerpt = ()
    is_reply = about.part is Part.RESPONSE
    post = await _fetch(services, next(row for row in rows if row.id == case.post_id)) if is_reply else None
    if about.digest == DELETED or about.id != alert.message_id:
        why_no_words = "The message has been deleted."
    elif message and alert.kind.is_risk:
        words = await _riskiest_part(services, message.text)
    elif message:
        burst = [row for row in rows if row.part is Part.POST and row.id > about.id] if about.part is Part.POST else []
        rest = [more.text for row in burst[:4] if (more := await _fetch(services, row))]
        for text in (message.text, *rest):
            if (room := _POST_CHARS - sum(len(piece.text) for piece in words)) > 20:
                words += (Piece(" / ", hidden=False),) * bool(words and text) + excerpt(text, room)
    return AlertView(
        alert=alert,
        case=case,
        headline=headline(alert, bool(responses or case.anonymous_replies)),
        author=message.names[0] if message and not is_reply else None,
        place_id=about.place_id,
        sent_at=about.sent_at,
        link=jump_link(case.guild_id, about.place_id, about.id),
        words=words,
        why_no_words=why_no_words,
        is_forward=bool(message and message.is_forward),
        responses=tuple([await _view_response(services, case, one, rows) for one in responses if not is_reply]),
        in_reply_to=excerpt(post.text, _POST_CHARS) if post else (),
    )


async def _fetch(services: Services, row: CaseMessage) -> Message | None:
    with suppress(UnavailableError):
        return await services.texts.message(row)
    return None


async def _riskiest_part(services: Services, text: str) -> Excerpt:
    """In a long message, the words that matter are often not the first."""
    if len(text) <= _RISK_CHARS:
        return excerpt(text, _RISK_CHARS)
    starts = [text.rfind(" ", max(0, at - 30), at) + 1 or at for at in range(0, len(text) - 100, _RISK_CHARS - 150)]
    safe = [(await services.models.appraise(text[at : at + _RISK_CHARS - 50])).reading.risk[0] for at in starts]
    start = starts[safe.index(min(safe))]
    return (Piece(ELLIPSIS, hidden=False),) * bool(start) + excerpt(text, _RISK_CHARS, start)


async def _view_response(services: Services, case: Case, response: Response, rows: list[CaseMessage]) -> ResponseView:
    theirs = {row.id: row for row in rows if row.member == response.member}
    first = next(iter(theirs.values()))
    link = jump_link(case.guild_id, first.place_id, first.id)
    if not response.informational or not response.emotional:
        return ResponseView(None, (), link)
    levels = {Kind.INFORMATIONAL: Level(response.informational), Kind.EMOTIONAL: Level(response.emotional)}
    quotes = []
    for quote in _most_telling(response.evidence, levels) or [Quote(message_id=first.id, start=0, end=4000, cues=())]:
        row = theirs.get(quote.message_id)
        message = await _fetch(services, row) if row else None
        # Offsets into a message that was edited unseen would quote the wrong words.
        if row and message and services.keys.digest(message.text) == row.digest:
            words = excerpt(message.text, _QUOTE_CHARS, quote.start, quote.end)
            quotes.append(QuoteView(words, tuple(map(Cue, quote.cues))))
    return ResponseView(levels, tuple(quotes), link)


def _most_telling(evidence: tuple[Quote, ...], levels: dict[Kind, Level]) -> list[Quote]:
    """Two quotes in the order written, with one for each kind that is above weak."""
    kinds = [kind for kind, level in levels.items() if level is not Level.WEAK]
    for_kinds = [[quote for quote in evidence if set(quote.cues) & set(EVIDENCE_CUES[kind])][:1] for kind in kinds]
    best = list(dict.fromkeys([*(quote for found in for_kinds for quote in found), *evidence]))[:2]
    return sorted(best, key=lambda quote: (quote.message_id, quote.start))
