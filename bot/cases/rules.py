"""What counts as support, as a post that can be read, and as asking for no replies."""

import re
from collections.abc import Set

from bot.events import Message
from bot.models import Appraisal
from model import Cue, Kind, Level, Need
from model.labels import EVIDENCE_CUES

_REPLIES = r"(?:repl(?:y|ies)|respon(?:d|ses?)|answers?|comments?|interact(?:ions?)?)"
_A_REPLY = r"(?:advice\ or\ )?(?:repl(?:y|ies)|responses?)"
_TO_ME = r"(?:\ to\ (?:this|me))?(?=\s*+(?:$|[^\w\s'’?]|(?:please|pls|plz|btw|just|i|im|thanks|ty)\b))"
_PLEASE = r"(?:please|pls|plz|venting)"
# "No replies" and "but don't reply" are also how people say that they are ignored, so only a request counts.
_NO_REPLIES = re.compile(
    rf"""
    (?:^|[.!(\[|*]|\b{_PLEASE}\b,?)\s*+do(?:\ not|n['’]?t)\ (?:reply|respond|comment|interact){_TO_ME}
    | (?:^|[.,;:!(\[|*\-—/]|\b(?:{_PLEASE}|but)\b)\s*+(?:
        (?:no\ need\ (?:to|for(?:\ any|\ a)?)|you\ don['’]?t\ (?:have|need)\ to)\ {_REPLIES}{_TO_ME}
      | (?:i(?:['’]?m|\ am)?\ )?(?:not\ looking\ for|do(?:n['’]?t|\ not)\ (?:want|need))\ (?:any\ |a\ )?
            {_A_REPLY}\b(?!\ (?:from|like|that|telling|saying))
    )
    | \bno\ {_A_REPLY},?\ (?:please|pls|plz|needed|necessary|wanted|required|thanks)\b
    | \b{_PLEASE},?\ no\ {_A_REPLY}\b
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


def is_readable_post(message: Message, appraisal: Appraisal) -> bool:
    """A title that asks for nothing, over a picture, says too little about what the picture holds."""
    only_a_title = message.starts_forum_post and message.has_media and "\n" not in message.text
    return appraisal.judgeable and not (only_a_title and appraisal.reading.need[Need.NONE.rank] >= 0.5)


def asks_for_no_replies(message: Message) -> bool:
    return any(_NO_REPLIES.search(text) for text in (message.text, *(f"[{tag}]" for tag in message.tags)))
