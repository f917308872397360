"""Works out a week's tally for each channel, from its cases or from the totals that outlive them."""

import asyncio
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.configs import Config
from bot.report.tally import HOURS_IN_PART, JUDGED, PARTS_OF_DAY, Fate, Tally
from bot.services import Services
from model import Cue, Kind, Level, Need
from storage import reports
from storage.reports import Total, Week
from storage.rows import AlertKind, Outcome

Tallies = dict[int, Tally]

_GOT = {(Kind.INFORMATIONAL in need.kinds, Kind.EMOTIONAL in need.kinds): need for need in Need}


async def tallies(services: Services, week: Week, now: datetime, *, with_cues: bool) -> Tallies:
    """Cues are slow to count, and a report shows only its own week's."""
    if frozen := await reports.totals(services.db, week):
        return {total.channel_id: Tally.model_validate_json(total.tally) for total in frozen}
    return await _count(services, week, now, tuple(Cue) if with_cues else ())


async def freeze(services: Services, week: Week, now: datetime) -> None:
    """Keeps a fixed week's totals, whole and only once, so that its cases can go."""
    db = services.db
    if await reports.totals(db, week):
        return
    counted = await _count(services, week, now, tuple(Cue))
    async with db.transaction():
        for channel_id, tally in counted.items():
            json = tally.model_dump_json()
            await db.insert(Total(guild_id=week.guild_id, starts_at=week.starts_at, channel_id=channel_id, tally=json))


async def _count(services: Services, week: Week, now: datetime, cues: Sequence[Cue]) -> Tallies:
    db, config = services.db, services.configs[week.guild_id]
    by_channel = await asyncio.to_thread(_count_posts, await reports.posts(db, week), config, week, now)
    for channel_id, informational, emotional, count, *showing in await reports.replies(db, week, cues):
        tally = by_channel[channel_id]
        tally.levels[Kind.INFORMATIONAL][Level(informational)] += count
        tally.levels[Kind.EMOTIONAL][Level(emotional)] += count
        tally.cues.update(dict(zip(cues, showing, strict=True)))
    for channel_id, kind, outcome, waited in await reports.raised_alerts(db, week):
        tally = by_channel[channel_id]
        tally.alerts[AlertKind(kind)] += 1
        if outcome == Outcome.NOT_NEEDED:
            tally.not_needed += 1
        if waited is not None:
            tally.claims[_minutes(waited)] += 1
    return dict(by_channel)


def _count_posts(posts: list[sqlite3.Row], config: Config, week: Week, now: datetime) -> defaultdict[int, Tally]:
    by_channel, zone = defaultdict[int, Tally](Tally), ZoneInfo(week.time_zone)
    for post in posts:
        tally, at = by_channel[post["channel_id"]], datetime.fromtimestamp(post["opened_at"], zone)
        fate = _fate(post)
        if fate in (Fate.NO_REPLY, Fate.WEAK_REPLIES) and now - at < config.wait(post["channel_id"]):
            fate = Fate.TOO_RECENT
        tally.fates[fate] += 1
        # The levels of replies to a post that could not be read say nothing.
        unscored = post["replies"] - (post["scored"] if post["need"] else 0)
        if unscored and post["wants_replies"]:
            tally.unscored_replies += unscored
        if fate not in JUDGED:
            continue
        part_of_week = at.weekday() * len(PARTS_OF_DAY) + at.hour // HOURS_IN_PART
        tally.posts_at[part_of_week] += 1
        if fate is Fate.SUPPORTED:
            tally.waits[_minutes(post["waited"])] += 1
        else:
            tally.unhelped_at[part_of_week] += 1
        if post["need"] and not unscored:
            tally.got[Need(post["need"])][_GOT[bool(post["informational"]), bool(post["emotional"])]] += 1
    return by_channel


def _fate(post: sqlite3.Row) -> Fate:
    if not post["wants_replies"]:
        return Fate.WANTED_NO_REPLIES
    if post["waited"] is not None:
        return Fate.SUPPORTED
    if not post["replies"]:
        return Fate.NO_REPLY
    # A reply that was not scored may have been the one that helped.
    return Fate.WEAK_REPLIES if post["need"] and post["scored"] == post["replies"] else Fate.UNJUDGED


def _minutes(seconds: float) -> int:
    return max(0, round(seconds) // 60)
