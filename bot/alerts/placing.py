"""Gives each raised alert a card of its own, or a line in a digest."""

from collections.abc import Set
from datetime import datetime, timedelta

from bot.cards.lists import MOST_LINES
from bot.services import Services
from storage import alerts
from storage.rows import Alert, AlertKind, PostedCard

_FLOOD_CARDS = 5
_FLOOD_WINDOW = timedelta(minutes=10)


async def place(services: Services, guild_id: int, now: datetime, held: Set[int]) -> None:
    """Held channels, quiet hours and floods concern routine alerts only: nothing delays any other."""
    db, config = services.db, services.configs[guild_id]
    if not await alerts.without_card(db, guild_id, held):
        return
    async with db.transaction():
        waiting = await alerts.without_card(db, guild_id, held)
        routine = [alert for alert in waiting if alert.kind is AlertKind.ROUTINE]
        await _on_own_cards(services, [alert for alert in waiting if alert.kind is not AlertKind.ROUTINE], now)
        if not routine or config.is_quiet(now):
            return
        recent = await alerts.routine_cards_since(db, guild_id, now - _FLOOD_WINDOW)
        digest = next((card for card in reversed(recent) if card.is_digest), None)
        were_held = any(config.is_quiet(alert.due_at) for alert in routine)
        if digest or were_held or len(recent) + len(routine) > _FLOOD_CARDS:
            await _in_digests(services, routine, digest, now)
        else:
            await _on_own_cards(services, routine, now)


async def _on_own_cards(services: Services, waiting: list[Alert], now: datetime) -> None:
    for alert in waiting:
        card = await services.db.insert(PostedCard(guild_id=alert.guild_id, is_digest=False, made_at=now))
        await services.db.update(alert, card_id=card.id)


async def _in_digests(services: Services, waiting: list[Alert], digest: PostedCard | None, now: datetime) -> None:
    db = services.db
    for alert in waiting:
        if not digest or len(await alerts.on_card(db, digest.id)) >= MOST_LINES:
            digest = await db.insert(PostedCard(guild_id=alert.guild_id, is_digest=True, made_at=now))
        await db.update(alert, card_id=digest.id)
