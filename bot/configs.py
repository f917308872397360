"""Each server's settings, held in memory because every message consults them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from storage import guilds
from storage.database import Database
from storage.rows import Channel, Guild


@dataclass(frozen=True)
class Config:
    guild: Guild
    channels: dict[int, Channel] = field(default_factory=dict)
    opt_outs: frozenset[str] = frozenset()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.guild.time_zone)

    @property
    def moderator_roles(self) -> set[int]:
        guild = self.guild
        return {role for role in (guild.moderator_role_id, guild.duty_role_id, guild.backup_role_id) if role}

    @property
    def staff_roles(self) -> set[int]:
        return self.moderator_roles | ({self.guild.lead_role_id} if self.guild.lead_role_id else set())

    @property
    def private_channels(self) -> list[int]:
        """Where Heard posts, the moderators' channel first."""
        channels = (self.guild.alert_channel_id, self.guild.risk_channel_id, self.guild.report_channel_id)
        return list(dict.fromkeys(channel for channel in channels if channel))

    def wait(self, channel_id: int) -> timedelta:
        channel = self.channels.get(channel_id)
        return timedelta(minutes=(channel and channel.wait_minutes) or self.guild.wait_minutes)

    def risk_wait(self, channel_id: int) -> timedelta:
        channel = self.channels.get(channel_id)
        minutes = channel.risk_wait_minutes if channel else None
        return timedelta(minutes=self.guild.risk_wait_minutes if minutes is None else minutes)

    def is_quiet(self, at: datetime) -> bool:
        start, end = self.guild.quiet_from, self.guild.quiet_until
        if start is None or end is None:
            return False
        return (at.astimezone(self.zone).hour - start) % 24 < (end - start) % 24


class Configs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._configs: dict[int, Config] = {}

    def __getitem__(self, guild_id: int) -> Config:
        return self._configs.get(guild_id) or Config(Guild(id=guild_id))

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._configs))

    async def load(self) -> None:
        for guild in await guilds.all_guilds(self._db):
            await self.reload(guild.id)

    async def reload(self, guild_id: int) -> None:
        async with self._db.transaction():
            if guild := await self._db.get(Guild, guild_id):
                channels = {channel.id: channel for channel in await guilds.channels(self._db, guild_id)}
                self._configs[guild_id] = Config(guild, channels, await guilds.opt_outs(self._db, guild_id))
            else:
                self._configs.pop(guild_id, None)
