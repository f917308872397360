"""The private answer to /intensity."""

from bot.alerts.views import QuoteView
from bot.cards.alert import quote_line
from bot.cards.card import Card, Field, Tone
from bot.cards.meter import dots
from bot.excerpts import excerpt
from model import Cue, Evidence, Grade, Kind, Level, Need, Score

_SURE_FROM = 0.6
_QUOTES_FOR_A_KIND = 2
_NOTHING_FOUND = {Kind.INFORMATIONAL: "No advice or information found.", Kind.EMOTIONAL: "No explicit warmth found."}
# For each kind, in the order in which they help most.
_TIPS = {
    Kind.EMOTIONAL: {
        Cue.EMPATHY: "Say in so many words that what they describe sounds hard.",
        Cue.DEEP_EMPATHY: "Name one detail from their post, and say that their feeling about it makes sense.",
        Cue.STRONG_ENCOURAGEMENT: "Point to something that they are doing well, even just having spoken up.",
        Cue.QUESTION: "Ask how they are doing right now, so that they can say more.",
    },
    Kind.INFORMATIONAL: {
        Cue.DETAILED_SOLUTION: "Give one concrete step that fits their situation, and say how or why it helps.",
        Cue.NAMED_RESOURCE: "Name one specific service, site or person that they could turn to.",
        Cue.QUESTION: "Ask what they have tried so far, so that your advice can fit.",
    },
}
_DEFAULT_RESOURCES = (
    "If you are in danger now, call your local emergency number. "
    "You can find a free, confidential helpline for your country at https://findahelpline.com."
)


def intensity_card(score: Score, text: str, *, title: str, note: str, with_tip: bool) -> Card:
    fields = [_kind_field(kind, score, text) for kind in Kind]
    supportive = {quote for kind in Kind for quote in score.evidence_for(kind)}
    if others := [quote for quote in score.evidence if quote not in supportive]:
        fields.append(Field("Also in it", _quotes(others, text)))
    if with_tip and (tip := _tip(score)):
        fields.append(Field("One thing to try", tip))
    footer = "Only you can see this. It is a model's estimate of the words, not a judgement of anyone."
    return Card(title, note, Tone.OPEN, tuple(fields), footer)


def crisis_card(resources: str | None) -> Card:
    body = f"It sounds as if things may be very hard for you right now.\n\n{resources or _DEFAULT_RESOURCES}"
    footer = "Only you can see this. Heard has kept nothing and told nobody, and is not a crisis service."
    return Card("You deserve support too", body, Tone.OPEN, footer=footer)


def _kind_field(kind: Kind, score: Score, text: str) -> Field:
    grade = score.grade(kind)
    quotes = _quotes(score.evidence_for(kind), text) or _NOTHING_FOUND[kind]
    return Field(f"{kind.capitalize()} support: {grade.level} {dots(grade.level)}", f"{_doubt(grade)}{quotes}")


def _doubt(grade: Grade) -> str:
    if grade.confidence >= _SURE_FROM:
        return ""
    runner_up = max(
        (level for level in Level if level is not grade.level), key=lambda one: grade.probabilities[one.rank]
    )
    return f"*Heard is unsure: this may be {runner_up}.*\n"


def _quotes(evidence: list[Evidence], text: str) -> str:
    views = [QuoteView(excerpt(text, 240, one.start, one.end), one.cues) for one in evidence[:_QUOTES_FOR_A_KIND]]
    return "\n".join(map(quote_line, views))


def _tip(score: Score) -> str | None:
    if Cue.DISMISSIVE in score.cues:
        return "Part of this could read as brushing them off. Try it without that part."
    kinds = score.post.need.kinds or Need.BOTH.kinds
    kind = min(reversed(kinds), key=lambda kind: score.grade(kind).level.rank)
    return next((tip for cue, tip in _TIPS[kind].items() if cue not in score.cues), None)
