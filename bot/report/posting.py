"""Posts the report that is due, exactly once. Nothing is marked done until Discord is known to have it."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from cachetools import TTLCache

from bot.cards.card import Card
from bot.courier import Courier
from bot.events import UnavailableError
from bot.live import Live
from bot.report.card import report_card
from bot.report.figures import gather
from bot.report.report import CAVEAT, Report, compose
from bot.report.weeks import last_days, weeks_until
from storage import reports
from storage.reports import DueReport


class Poster:
    def __init__(self, live: Live, courier: Courier) -> None:
        self._live = live
        self._services = live.services
        self._courier = courier
        # Most servers' reports fall due on the same hour.
        self._one_at_a_time = asyncio.Lock()
        self._unsent: TTLCache[int, Card] = TTLCache(20, ttl=600)

    async def post_due(self, guild_id: int, channel_names: Mapping[int, str], now: datetime) -> bool:
        """False if a report is still due afterwards."""
        guild = self._services.configs[guild_id].guild
        channel_id = guild.report_channel_id or guild.alert_channel_id
        if not channel_id or not (due := await reports.due(self._services.db, guild_id)):
            return True
        if not self._live.is_caught_up(guild_id):
            return False
        try:
            if not await self._is_posted(due, channel_id):
                await self._send(due, channel_id, await self._card(due, channel_names, now))
        except UnavailableError:
            return False
        await self._services.db.delete(due)
        self._unsent.pop(due.id, None)
        return True

    async def _is_posted(self, due: DueReport, channel_id: int) -> bool:
        """It is asked even the first time, so that nothing is painted for a channel that cannot be used."""
        sought = Card("", footer=_footer(due))
        if due.channel_id and due.channel_id != channel_id:
            with suppress(UnavailableError):
                if await self._courier.find(due.channel_id, sought, due.due_at):
                    return True
        return bool(await self._courier.find(channel_id, sought, due.due_at))

    async def _card(self, due: DueReport, channel_names: Mapping[int, str], now: datetime) -> Card:
        if not (card := self._unsent.get(due.id)):
            async with self._one_at_a_time:
                card = await report_card(self._report(due, channel_names, now))
            card = self._unsent[due.id] = replace(card, footer=_footer(due))
        return card

    async def _report(self, due: DueReport, channel_names: Mapping[int, str], now: datetime) -> Report:
        services = self._services
        if due.is_first:
            weeks = [last_days(services.configs[due.guild_id], due.due_at)]
        else:
            weeks = [week for week in await weeks_until(services, due.guild_id, now) if week.ends_at <= due.due_at]
        return compose(await gather(services, weeks, now), channel_names)

    async def _send(self, due: DueReport, channel_id: int, card: Card) -> None:
        await self._services.db.update(due, channel_id=channel_id)
        nonce = f"report {due.id}"
        try:
            await self._courier.send(channel_id, card, nonce)
        except UnavailableError:
            # The moderators' channel need not allow files. After a fault, the courier pauses and refuses this too.
            await self._courier.send(channel_id, replace(card, attachments=()), nonce)


def _footer(due: DueReport) -> str:
    return f"Report {due.id} · {CAVEAT}"
