"""The report that someone asks for."""

from collections.abc import Mapping
from datetime import datetime

from bot.errors import InputError
from bot.report.figures import gather
from bot.report.report import Report, compose
from bot.report.weeks import was_watched, weeks_until
from bot.services import Services


async def report_on_request(
    services: Services,
    guild_id: int,
    channel_names: Mapping[int, str],
    now: datetime,
    *,
    weeks_ago: int | None = None,
    channel_id: int | None = None,
) -> Report:
    """By default the last finished week, or this one so far on a server that has none yet."""
    config = services.configs[guild_id]
    if not config.guild.set_up_at:
        raise InputError("Heard is not set up here yet. An admin can run `/heard setup`.")
    weeks = await weeks_until(services, guild_id, now)
    if weeks_ago is None:
        weeks_ago = 1 if any(was_watched(config, week) for week in weeks[:-1]) else 0
    until_then = weeks[: max(0, len(weeks) - weeks_ago)]
    figures = await gather(services, until_then, now, channel_id) if until_then else None
    if not figures or not (figures.channels or was_watched(config, figures.week)):
        raise InputError("Heard was not watching that far back.")
    if channel_id and channel_id not in config.channels and not figures.channels:
        raise InputError(f"<#{channel_id}> is not watched, so there is nothing to report on it.")
    return compose(figures, channel_names)
