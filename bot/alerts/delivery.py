"""Makes the cards in Discord match the database. Nothing is marked done until Discord has accepted it."""

import logging
from collections.abc import Callable, Set
from contextlib import suppress
from datetime import datetime

from cachetools import LRUCache

from bot.alerts import pings, placing
from bot.alerts.actions import ErasedError
from bot.alerts.views import alert_row, read_case, view_alert
from bot.cards.alert import ERASED, WITHHELD, alert_card
from bot.cards.card import Card
from bot.cards.lists import digest_card
from bot.courier import Courier, NotPrivateError, Ping
from bot.events import Deletion, Edit, Event, UnavailableError
from bot.services import Services
from storage import alerts
from storage.rows import DELETED, Alert, PostedCard

log = logging.getLogger(__name__)


async def withhold_cards(services: Services, guild_id: int, channel_id: int) -> None:
    """Redrawing a card checks who can read it, so this empties the cards of a channel that is no longer private."""
    await alerts.outdate_cards_in_channel(services.db, guild_id, channel_id)


class Delivery:
    def __init__(self, services: Services, courier: Courier, submit: Callable[[Event], None]) -> None:
        self._services = services
        self._courier = courier
        self._submit = submit
        self._refreshed: LRUCache[int, bool] = LRUCache(1000)

    async def deliver(self, guild_id: int, now: datetime, held: Callable[[], Set[int]]) -> None:
        """Looks for the most pressing card afresh each time, so that risk never queues behind routine edits.

        `held` gives the channels whose routine alerts have to wait.
        """
        db, tried = self._services.db, set()
        while True:
            await placing.place(self._services, guild_id, now, held())
            outdated = [card for card in await alerts.outdated_cards(db, guild_id) if card.id not in tried]
            listed = await alerts.on_card(db, outdated[0].id) if outdated else []
            if not any(alert.kind.is_risk for alert in listed):
                await self._send_pings(guild_id, now)
            if not outdated:
                return
            tried.add(outdated[0].id)
            try:
                await self._show(outdated[0], listed, now)
            except (UnavailableError, ErasedError):
                continue
            except Exception:
                log.exception("Card %s could not be shown; it will be tried again", outdated[0].id)

    async def _show(self, posted: PostedCard, listed: list[Alert], now: datetime) -> None:
        db = self._services.db
        if not posted.channel_id and not any(alert.closed_at is None for alert in listed):
            await db.delete(posted)
            return
        if not posted.channel_id and posted.id not in self._refreshed:
            self._refreshed[posted.id] = True
            if await self._report_unseen_changes(listed, now):
                return
        card = await self._card(posted, listed)
        if posted.channel_id and not posted.message_id:
            found = await self._find(posted.channel_id, posted, card)
            posted = await db.update(posted, message_id=found, channel_id=found and posted.channel_id)
        if posted.channel_id and posted.message_id:
            if await self._edit(posted.channel_id, posted.message_id, card):
                await (db.update(posted, shown_revision=posted.revision) if listed else db.delete(posted))
                return
            posted = await db.update(posted, channel_id=None, message_id=None)
        if any(alert.closed_at is None for alert in listed):
            await self._send(posted, listed, card, now)

    async def _card(self, posted: PostedCard, listed: list[Alert]) -> Card:
        if listed and posted.is_digest:
            return await digest_card(self._services, posted.id, listed)
        if listed:
            return alert_card(await view_alert(self._services, listed[0]), self._services.keys)
        return ERASED

    async def _find(self, channel_id: int, posted: PostedCard, card: Card) -> int | None:
        """If the channel cannot be searched, a second card is better than none."""
        with suppress(UnavailableError):
            return await self._courier.find(channel_id, card, posted.made_at)
        return None

    async def _edit(self, channel_id: int, message_id: int, card: Card) -> bool:
        """False if the card needs a new home."""
        try:
            return await self._courier.edit(channel_id, message_id, card, harmless=card is ERASED)
        except NotPrivateError:
            await self._courier.edit(channel_id, message_id, WITHHELD, harmless=True)
            return False

    async def _send(self, posted: PostedCard, listed: list[Alert], card: Card, now: datetime) -> None:
        db, guild = self._services.db, self._services.configs[posted.guild_id].guild
        ping = await pings.due_ping(self._services, listed[0], now)
        homes = (guild.risk_channel_id if listed[0].kind.is_risk else None, guild.alert_channel_id)
        for channel_id in filter(None, homes):
            await db.update(posted, channel_id=channel_id)
            with suppress(UnavailableError):
                message_id = await self._courier.send(channel_id, card, f"card {posted.id} {posted.revision}", ping)
                async with db.transaction():
                    await db.update(posted, message_id=message_id, shown_revision=posted.revision)
                    if ping:
                        await pings.record_ping(self._services, listed[0], ping, now)
                return

    async def _send_pings(self, guild_id: int, now: datetime) -> None:
        for alert in await alerts.with_ping_due(self._services.db, guild_id, now):
            posted = await self._services.db.get(PostedCard, alert.card_id)
            if posted and posted.channel_id and posted.message_id:
                ping = await pings.due_ping(self._services, alert, now)
                if not ping or await self._ping(alert, ping, posted.channel_id, posted.message_id):
                    await pings.record_ping(self._services, alert, ping, now)

    async def _ping(self, alert: Alert, ping: Ping, card_channel_id: int, card_message_id: int) -> bool:
        """Under the card, or in the moderators' channel if the card's own is out of reach."""
        nonce = f"{alert.id} {alert.kind[0]}{alert.pings} {int((alert.ping_at or alert.due_at).timestamp())}"
        homes = (card_channel_id, self._services.configs[alert.guild_id].guild.alert_channel_id)
        for channel_id in filter(None, dict.fromkeys(homes)):
            with suppress(UnavailableError):
                await self._courier.ping(channel_id, card_message_id, ping, nonce)
                return True
        return False

    async def _report_unseen_changes(self, listed: list[Alert], now: datetime) -> bool:
        """Edits and deletions made while Heard was away send no event, so a post is fetched again before its card."""
        changes: list[Event] = []
        for alert in listed:
            if alert.kind.is_risk or alert.closed_at:
                continue
            case, rows, _ = await read_case(self._services, alert)
            row = alert_row(alert, case, rows)
            with suppress(UnavailableError):
                message = await self._courier.fetch(row.place_id, row.id)
                if not message and row.digest != DELETED:
                    changes.append(Deletion(case.guild_id, (row.id,), now))
                elif message and self._services.keys.digest(message.text) != row.digest:
                    changes.append(Edit(message, now))
        for change in changes:
            self._submit(change)
        return bool(changes)
