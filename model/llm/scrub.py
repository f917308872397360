"""Takes what points to a member, a channel or a server out of text that is about to leave the host."""

import re
from collections.abc import Iterable

from model.sentences import Span

_IDENTIFYING = re.compile(
    r"""
    (?:https?://)?(?:\w{1,10}\.)?discord(?:app)?\.(?:com|net)/(?:channels|users|attachments)/[^\s>)]*
    |<(?:@[!&]?|\#)\d+>
    |(?<![^\W_])@[\w.\#-]*\w
    |\d{17,}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BLANK = "\0"


def scrub(text: str, spans: Iterable[Span]) -> list[str]:
    """The words of each span, without mentions, @names, ids or links to messages, profiles and attachments."""
    # Blanking in place keeps the offsets, and catches an id that a span's edge cuts in two.
    blanked = _IDENTIFYING.sub(lambda match: _BLANK * len(match[0]), text)
    # Half of a surrogate pair cannot be sent as UTF-8.
    blanked = blanked.encode(errors="replace").decode()
    return [" ".join(span.of(blanked).replace(_BLANK, " ").split()) for span in spans]
