"""The shape of a card, which the cogs draw as an embed."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from bot.alerts.actions import Action


class Tone(IntEnum):
    """The colour of a card's edge. The title always says the same thing in words."""

    URGENT = 0xD55E00
    RISK = 0xE69F00
    OPEN = 0x0072B2
    GOOD = 0x009E73
    QUIET = 0x99AAB5


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    data: bytes
    alt_text: str | None = None
    """Given for an image, which is then shown under the card."""


@dataclass(frozen=True, slots=True)
class Choice:
    """An alert that can be picked from a list."""

    alert_id: int
    label: str


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    body: str = ""
    tone: Tone = Tone.QUIET
    fields: tuple[Field, ...] = ()
    footer: str = ""
    """On a card that is posted, it is unique: that is how the card is found again after a crash."""
    alert_id: int = 0
    actions: tuple[Action, ...] = ()
    choices: tuple[Choice, ...] = ()
    attachments: tuple[Attachment, ...] = ()


def ago(at: datetime) -> str:
    """Discord shows this as "2 hours ago", and keeps it up to date."""
    return f"<t:{int(at.timestamp())}:R>"


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or f'{singular}s'}"
