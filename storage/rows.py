"""A typed row for each table."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator
from pydantic_core import from_json


class Row(BaseModel, frozen=True):
    table: ClassVar[str]
    key: ClassVar[tuple[str, ...]] = ("id",)


class Guild(Row, frozen=True):
    """A server's settings, with their defaults."""

    table = "guilds"
    id: int
    set_up_at: datetime | None = None
    alert_channel_id: int | None = None
    risk_channel_id: int | None = None
    report_channel_id: int | None = None
    duty_role_id: int | None = None
    backup_role_id: int | None = None
    moderator_role_id: int | None = None
    lead_role_id: int | None = None
    time_zone: str = "UTC"
    wait_minutes: int = 60
    risk_wait_minutes: int = 10
    quiet_from: int | None = None
    quiet_until: int | None = None
    report_weekday: int = 0
    report_hour: int = 9
    own_replies_only: bool = False
    crisis_resources: str | None = None


class Channel(Row, frozen=True):
    """A watched channel. `read_until` is its cursor, and covers its threads too."""

    table = "channels"
    id: int
    guild_id: int
    watched_since: datetime
    read_until: datetime
    wait_minutes: int | None = None
    risk_wait_minutes: int | None = None
    risk_only: bool = False


class Case(Row, frozen=True):
    """`place_id` is the channel or thread of the post. `need` is None if the post could not be read."""

    table = "cases"
    id: int = 0
    guild_id: int
    channel_id: int
    place_id: int
    post_id: int
    member: str
    opened_at: datetime
    active_at: datetime
    need: str | None
    risk: str = "none"
    wants_replies: bool = True
    withdrawn: bool = False
    anonymous_replies: int = 0
    anonymous_support_at: datetime | None = None
    supported_at: datetime | None = None


class Part(StrEnum):
    POST = "post"
    FOLLOW_UP = "follow_up"
    RESPONSE = "response"


DELETED = ""


class CaseMessage(Row, frozen=True):
    """Its `digest` is `DELETED` once it has gone from Discord."""

    table = "messages"
    key = ("case_id", "id")
    case_id: int
    id: int
    place_id: int
    member: str
    part: Part
    sent_at: datetime
    digest: str


class Quote(BaseModel, frozen=True):
    message_id: int
    start: int
    end: int
    cues: tuple[str, ...]


class Response(Row, frozen=True):
    """All that one member has said to a case. Its levels are None while it is unscored."""

    table = "responses"
    key = ("case_id", "member")
    case_id: int
    member: str
    first_at: datetime
    stale: bool = True
    informational: str | None = None
    emotional: str | None = None
    supported_at: datetime | None = None
    evidence: Annotated[tuple[Quote, ...], BeforeValidator(lambda v: from_json(v) if isinstance(v, str) else v)] = ()
    extractor: str | None = None


class AlertKind(StrEnum):
    ROUTINE = "routine"
    POSSIBLE = "possible"
    URGENT = "urgent"
    HARM = "harm"
    FLAG = "flag"

    @property
    def is_risk(self) -> bool:
        return self in (AlertKind.POSSIBLE, AlertKind.URGENT)


class Reason(StrEnum):
    NO_REPLY = "no_reply"
    WEAK_REPLIES = "weak_replies"
    RISK = "risk"


class Outcome(StrEnum):
    SUPPORTED = "supported"
    HANDLED = "handled"
    NOT_NEEDED = "not_needed"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"


class Alert(Row, frozen=True):
    """A timer until `raised_at`, then a job for moderators until `closed_at`. Moderators' ids are sealed."""

    table = "alerts"
    id: int = 0
    guild_id: int
    case_id: int
    kind: AlertKind
    message_id: int
    due_at: datetime
    raised_at: datetime | None = None
    reason: Reason | None = None
    card_id: int | None = None
    pings: int = 0
    ping_at: datetime | None = None
    first_claimed_at: datetime | None = None
    claimed_by: str | None = None
    claim_lapses_at: datetime | None = None
    closed_at: datetime | None = None
    outcome: Outcome | None = None
    closed_by: str | None = None


class PostedCard(Row, frozen=True):
    """A message that is, or is to be, in Discord. With a channel and no message, sending may have succeeded."""

    table = "cards"
    id: int = 0
    guild_id: int
    is_digest: bool
    made_at: datetime
    channel_id: int | None = None
    message_id: int | None = None
    revision: int = 1
    shown_revision: int = 0
