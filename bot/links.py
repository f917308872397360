"""Message links, as members paste them."""

import re
from typing import NamedTuple

from bot.errors import InputError

_LINK = re.compile(
    r"discord(?:app)?\.com/channels/(\d{1,19}|@me)/(\d{1,19})/(\d{1,19})(?!\d)", re.IGNORECASE | re.ASCII
)


class Link(NamedTuple):
    guild_id: int | None
    place_id: int
    message_id: int


def parse_link(text: str) -> Link:
    if not (match := _LINK.search(text)):
        raise InputError(
            "That is not a message link. Right-click or long-press a message, and choose Copy Message Link."
        )
    return Link(int(match[1]) if match[1].isdigit() else None, int(match[2]), int(match[3]))
