"""The card for one alert."""

from bot.alerts import actions
from bot.alerts.views import AlertView, QuoteView, ResponseView
from bot.cards.card import Card, Field, Tone, ago, counted
from bot.cards.quoting import name, quoted
from bot.keys import Keys
from storage.rows import Alert, AlertKind, Outcome

_RESPONSES_SHOWN = 4
_POST_WIDTH, _QUOTE_WIDTH = 1000, 300
_TONES = {AlertKind.URGENT: Tone.URGENT, AlertKind.POSSIBLE: Tone.RISK}
CLOSED = {
    Outcome.SUPPORTED: "Answered",
    Outcome.HANDLED: "Handled",
    Outcome.NOT_NEEDED: "Not needed",
    Outcome.EXPIRED: "Expired",
    Outcome.WITHDRAWN: "Withdrawn",
    Outcome.SUPERSEDED: "Moved to a newer card",
}

ERASED = Card("Erased", "This case and its quotes have been erased.")
WITHHELD = Card("Withheld", "Members who are not staff can read this channel. `/queue` shows this case privately.")


def alert_card(view: AlertView, keys: Keys) -> Card:
    alert = view.alert
    verb = "forwarded this" if view.is_forward else "wrote"
    who = f"**{name(view.author)}** {verb}" if view.author else "Written"
    lines = [
        f"{who} in <#{view.place_id}> {ago(view.sent_at)}",
        f"> {quoted(view.words, _POST_WIDTH)}" if view.words else f"*{view.why_no_words}*",
        *_context(view),
        f"**[Go to the message]({view.link})**",
        *_status(alert, keys),
    ]
    shown = sorted(enumerate(view.responses, 1), key=lambda pair: -_strength(pair[1]))[:_RESPONSES_SHOWN]
    fields = [_response_field(number, response) for number, response in sorted(shown, key=lambda pair: pair[0])]
    if view.in_reply_to:
        fields.append(Field("In reply to", f"> {quoted(view.in_reply_to, _POST_WIDTH)}"))
    elif others := _other_replies(view):
        fields.append(Field("Also", others))
    caveat = "Heard is not a crisis service, and can be wrong." if alert.kind.is_risk else "Heard can be wrong."
    return Card(
        title=_title(view),
        body="\n".join(lines),
        tone=_tone(alert),
        fields=tuple(fields),
        footer=f"Alert {alert.id} · {caveat}",
        alert_id=alert.id,
        actions=actions.available(alert),
    )


def quote_line(quote: QuoteView) -> str:
    return f"> {quoted(quote.words, _QUOTE_WIDTH)}" + (f" — *{quote.cue_names}*" if quote.cues else "")


def _title(view: AlertView) -> str:
    outcome = view.alert.outcome
    if not outcome:
        return view.headline
    return CLOSED[outcome] if view.alert.kind is AlertKind.ROUTINE else f"{CLOSED[outcome]}: {view.headline.lower()}"


def _tone(alert: Alert) -> Tone:
    if alert.outcome:
        return Tone.GOOD if alert.outcome in (Outcome.SUPPORTED, Outcome.HANDLED) else Tone.QUIET
    return _TONES.get(alert.kind, Tone.OPEN)


def _context(view: AlertView) -> list[str]:
    if view.alert.kind is AlertKind.ROUTINE and view.looking_for:
        return [f"Looking for {view.looking_for}"]
    if view.alert.kind.is_risk and not view.responses and not view.case.anonymous_replies:
        return ["No reply yet"]
    return []


def _status(alert: Alert, keys: Keys) -> list[str]:
    if alert.closed_at and alert.closed_by:
        return [f"Closed by <@{keys.unseal(alert.closed_by)}> {ago(alert.closed_at)}"]
    if alert.claimed_by and not alert.closed_at:
        return [f"Claimed by <@{keys.unseal(alert.claimed_by)}>"]
    return []


def _strength(response: ResponseView) -> int:
    return sum(level.rank for level in response.levels.values()) if response.levels else 1


def _response_field(number: int, response: ResponseView) -> Field:
    lines = [quote_line(quote) for quote in response.quotes] if response.levels else ["Heard cannot judge this one."]
    return Field(f"Reply {number}", "\n".join([f"[{response.verdict}]({response.link})", *lines]))


def _other_replies(view: AlertView) -> str:
    more, unscored = len(view.responses) - _RESPONSES_SHOWN, view.case.anonymous_replies
    parts = [
        *([counted(more, "more reply", "more replies")] if more > 0 else []),
        *([counted(unscored, "unscored reply", "unscored replies")] if unscored else []),
    ]
    return " and ".join(parts)
