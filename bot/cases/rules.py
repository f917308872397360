"""What counts as support, and what counts as asking for none."""

import re
from collections.abc import Set

from bot.events import Message
from model import Cue, Kind, Level, Need
from model.labels import EVIDENCE_CUES

_REPLIES = r"(?:repl(?:y|ies)|respon(?:d|ses?)|answers?|comments?|interact(?:ions?)?)"
# "No replies" is also how people say that they are being ignored, so the words have to stand as a request.
_NO_REPLIES = re.compile(
    rf"""
    (?:^|[.,;:!(\[|*\-—/]|\b(?:please|pls|plz|venting|but)\b)\s*+(?:
        (?:do\ not|don['’]?t|no\ need\ (?:to|for(?:\ any|\ a)?)|you\ don['’]?t\ (?:have|need)\ to)\ {_REPLIES}
            (?:\ to\ (?:this|me))?(?=\s*+(?:$|[^\w\s'’?]|(?:please|pls|plz|btw|just|i|im|thanks|ty)\b))
      | (?:i(?:['’]?m|\ am)?\ )?(?:not\ looking\ for|do(?:n['’]?t|\ not)\ (?:want|need))\ (?:any\ |a\ )?
            (?:advice\ or\ )?(?:repl(?:y|ies)|responses?)\b(?!\ (?:from|like|that|telling|saying))
    )
    | \bno\ (?:advice\ or\ )?(?:repl(?:y|ies)|responses?),?\ (?:please|pls|plz|needed|necessary|wanted|required|thanks)\b
    | \b(?:please|pls|plz|venting),?\ no\ (?:repl(?:y|ies)|responses?)\b
    | [(\[]\s*+(?:no\ {_REPLIES}|nr|dni)\s*+[)\]]
    | ^\W{{0,4}}(?:no\ replies\s*+(?::|//)|dni\b)
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def supports(need: Need, levels: dict[Kind, Level], cues: Set[Cue]) -> bool:
    """Moderate in what the post needs, or strong in either. A bare offer to talk is also how predators open."""
    only_an_offer = cues & set(EVIDENCE_CUES[Kind.EMOTIONAL]) == {Cue.CONTACT_OFFER}
    return any(
        level is Level.STRONG or (level is Level.MODERATE and kind in need.kinds)
        for kind, level in levels.items()
        if not (kind is Kind.EMOTIONAL and only_an_offer)
    )


def asks_for_no_replies(message: Message) -> bool:
    return any(_NO_REPLIES.search(text) for text in (message.text, *(f"[{tag}]" for tag in message.tags)))
