"""Changes to a server's settings."""

from datetime import datetime, timedelta
from functools import cache
from zoneinfo import available_timezones

from bot.alerts import timers
from bot.configs import Config
from bot.services import Services
from model import InputError
from storage import alerts, guilds
from storage.rows import Channel, Outcome

BACKFILL = timedelta(days=7)


@cache
def time_zones() -> dict[str, str]:
    """Each zone's name, under its lower-case form."""
    return {zone.lower(): zone for zone in sorted(available_timezones()) if zone not in ("localtime", "Factory")}


def time_zone(name: str) -> str:
    if zone := time_zones().get(name.strip().lower().replace(" ", "_")):
        return zone
    raise InputError("That is not a time zone. Use a name such as Europe/London or America/New_York.")


def proposal(current: Config, changes: dict[str, object], channel_ids: set[int], now: datetime) -> Config:
    """The settings as they would be, to be checked before they are stored."""
    guild = current.guild.model_copy(update=changes)
    if (guild.quiet_from is None) != (guild.quiet_until is None):
        raise InputError("Quiet hours need both `quiet_from` and `quiet_until`.")
    if guild.quiet_from is not None and guild.quiet_from == guild.quiet_until:
        raise InputError("Quiet hours cannot start and end at the same hour. To remove them, use `clear`.")
    channels = {one: Channel(id=one, guild_id=guild.id, watched_since=now, read_until=now) for one in channel_ids}
    return Config(guild, channels)


async def change(services: Services, guild_id: int, **changes: object) -> None:
    guild = await guilds.get_or_add(services.db, guild_id)
    if changes:
        await services.db.update(guild, **changes)
    await services.configs.reload(guild_id)


async def watch(services: Services, guild_id: int, channel_ids: set[int], now: datetime, *, backfill: bool) -> None:
    """Watches exactly these channels. Backfill reads new ones' last days for the report, and raises no alerts."""
    db = services.db
    async with db.transaction():
        guild = await guilds.get_or_add(db, guild_id)
        await db.update(guild, set_up_at=guild.set_up_at or now)
        watched = {channel.id: channel for channel in await guilds.channels(db, guild_id)}
        for channel_id in watched.keys() - channel_ids:
            await db.delete(watched[channel_id])
            await _withdraw_routine(services, watched[channel_id], now)
        for channel_id in channel_ids - watched.keys():
            read_until = now - BACKFILL if backfill else now
            await db.insert(Channel(id=channel_id, guild_id=guild_id, watched_since=now, read_until=read_until))
    await services.configs.reload(guild_id)


async def change_channel(services: Services, channel: Channel, now: datetime, **changes: object) -> None:
    async with services.db.transaction():
        if changes and (await services.db.update(channel, **changes)).risk_only:
            await _withdraw_routine(services, channel, now)
    await services.configs.reload(channel.guild_id)


async def _withdraw_routine(services: Services, channel: Channel, now: datetime) -> None:
    for alert in await alerts.routine_in_channel(services.db, channel.guild_id, channel.id):
        await timers.close(services, alert, Outcome.WITHDRAWN, now)
