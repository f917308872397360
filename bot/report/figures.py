"""Gathers all the numbers for one report."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.report.counting import Tallies, tallies
from bot.report.tally import Tally
from bot.services import Services
from storage import reports
from storage.reports import Week

_WEEKS_SHOWN = 12
_WEEKS_POOLED = 4
_STILL_NEWS = timedelta(days=7)


@dataclass(frozen=True)
class Figures:
    history: list[tuple[Week, Tally]]
    """Oldest first, ending with the report's own week."""
    channels: Tallies
    channel_id: int | None
    """The one channel that the report is about, if it is not about them all."""
    is_unfinished: bool
    still_waiting: int | None
    """At the time of the report. A report on an older week does not say."""
    minutes_offline: int

    @property
    def week(self) -> Week:
        return self.history[-1][0]

    @property
    def tally(self) -> Tally:
        return self.history[-1][1]

    @property
    def week_before(self) -> Tally:
        return self.history[-2][1] if len(self.history) > 1 else Tally()

    @property
    def recent(self) -> list[Tally]:
        """The weeks that are pooled for a rota, since one alone has too few posts at most hours."""
        return [tally for _, tally in self.history[-_WEEKS_POOLED:]]


async def gather(services: Services, weeks: list[Week], now: datetime, channel_id: int | None = None) -> Figures:
    """For the last of these weeks."""
    latest, history = weeks[-1], list[tuple[Week, Tally]]()
    for week in weeks[-_WEEKS_SHOWN:]:
        counted = await tallies(services, week, now, with_cues=week is latest)
        channels = {one: tally for one, tally in counted.items() if channel_id in (None, one)}
        if history or channels or week is latest:
            history.append((week, Tally.of(channels.values())))
    is_news = now - latest.ends_at < _STILL_NEWS
    return Figures(
        history=history,
        channels=channels,
        channel_id=channel_id,
        is_unfinished=now < latest.ends_at,
        still_waiting=await reports.still_waiting(services.db, latest.guild_id, channel_id) if is_news else None,
        minutes_offline=round(await reports.downtime(services.db, latest) / timedelta(minutes=1)),
    )
