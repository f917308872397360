"""An audit, week by week: each week's report, and the alerts that would have fired."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.alerts.views import AlertView
from bot.audit import Audit
from bot.cards.card import counted
from bot.excerpts import without_spoilers
from bot.report import weeks
from bot.report.figures import gather
from bot.report.report import Report, compose, duration
from model import Risk
from storage.rows import AlertKind

LIMITS = "Heard is not a crisis service. It misses people, and its levels are a model's estimates."
_INVENTED = "This server is invented: a language model wrote every message, and none of its members is real."
_KINDS = (AlertKind.URGENT, AlertKind.POSSIBLE, AlertKind.HARM, AlertKind.FLAG, AlertKind.ROUTINE)


@dataclass(frozen=True)
class Fired:
    view: AlertView
    origin: str
    """Who wrote it, where and when."""
    context: str
    certainty: float
    """How sure the model is that the quoted words speak of risk, or 0 for any other kind of alert."""


@dataclass(frozen=True)
class ReviewedWeek:
    report: Report
    alerts: dict[str, list[Fired]]
    """Under their headlines, the gravest first."""


@dataclass(frozen=True)
class Review:
    server: str
    scope: str
    """What was read."""
    invented: str | None
    """The notice for a server that is not real."""
    weeks: list[ReviewedWeek]
    """Oldest first, without those in which nobody asked for support."""

    @property
    def main_week(self) -> ReviewedWeek | None:
        """The latest, unless it is a stub at the end of the export."""
        sizes = [week.report.figures.tally.judged for week in self.weeks]
        return next(
            (week for week, size in zip(self.weeks[::-1], sizes[::-1], strict=True) if 2 * size >= max(sizes)), None
        )

    @property
    def alert_counts(self) -> Counter[str]:
        return Counter(headline for week in self.weeks for headline, fired in week.alerts.items() for _ in fired)


async def review(audit: Audit, *, is_invented: bool) -> Review:
    export, services = audit.export, audit.services
    zone = services.configs[export.guild_id].zone
    views = sorted(audit.alerts, key=lambda view: (_KINDS.index(view.alert.kind), view.headline, view.sent_at))
    calendar, reviewed = await weeks.weeks_until(services, export.guild_id, audit.ended_at), []
    for number, week in enumerate(calendar, 1):
        figures = await gather(services, calendar[:number], audit.ended_at)
        alerts: dict[str, list[Fired]] = {}
        for view in views:
            if week.starts_at <= view.case.opened_at < week.ends_at:
                alerts.setdefault(view.headline, []).append(await _fired(audit, view, zone))
        if figures.channels or alerts:
            reviewed.append(ReviewedWeek(compose(figures, export.channel_names, replayed=True), alerts))
    return Review(export.guild_name or "Your server", _scope(audit, zone), _INVENTED if is_invented else None, reviewed)


def _scope(audit: Audit, zone: ZoneInfo) -> str:
    messages = audit.export.messages
    read = f"{counted(len(messages), 'message')} in {counted(len(audit.export.channel_names), 'channel')}"
    if not messages:
        return f"{read}."
    first, last = (message.sent_at.astimezone(zone).date() for message in (messages[0], messages[-1]))
    return f"{read}, {weeks.span(first, last)}. Times are in {zone.key}."


async def _fired(audit: Audit, view: AlertView, zone: ZoneInfo) -> Fired:
    waited = round(((view.alert.raised_at or view.sent_at) - view.sent_at).total_seconds() / 60)
    context = [f"Raised after {duration(waited)}" if waited > 0 else "Raised at once"]
    if view.alert.kind is AlertKind.ROUTINE and view.looking_for:
        context.append(f"Looking for {view.looking_for}")
    if view.case.anonymous_replies:
        context.append(counted(view.case.anonymous_replies, "unscored reply", "unscored replies"))
    who = f"{view.author}, forwarding," if view.author and view.is_forward else view.author or "Written"
    channel = audit.export.channel_names.get(view.case.channel_id, "")
    origin = f"{who} in #{channel}, {_moment(view.sent_at.astimezone(zone))}"
    return Fired(view, origin, " · ".join(context), await _certainty(audit, view))


async def _certainty(audit: Audit, view: AlertView) -> float:
    if not view.alert.kind.is_risk:
        return 0
    appraisal = await audit.services.models.appraise(without_spoilers(view.words))
    return float(appraisal.reading.risk[Risk(view.alert.kind).rank])


def _moment(at: datetime) -> str:
    return f"{at:%a} {weeks.day_and_month(at)} {at:%H:%M}"
