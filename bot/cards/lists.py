"""The digest and the queue: a line for each alert, with no quotes and no names."""

from bot.alerts.actions import ErasedError
from bot.alerts.views import alert_row, headline, read_case
from bot.cards.alert import CLOSED
from bot.cards.card import Card, Choice, Field, Tone, ago, counted
from bot.events import jump_link
from bot.services import Services
from storage import alerts
from storage.rows import Alert

# With the longest ids, this many lines still fit in an embed's 6,000 characters and a menu's 25 options.
MOST_LINES = 22
_LINES_IN_BODY, _LINES_IN_FIELD = 14, 4


async def digest_card(services: Services, card_id: int, listed: list[Alert]) -> Card:
    waiting = sum(alert.closed_at is None for alert in listed)
    title = f"{counted(waiting, 'post')} may still need a reply" if waiting else "Nobody on this list is still waiting"
    return await _list_card(services, title, listed, f"Digest {card_id} · Pick one to claim or close it.")


async def queue_card(services: Services, guild_id: int) -> Card:
    listed, count = await alerts.queue(services.db, guild_id, MOST_LINES)
    if not listed:
        return Card("No open cases", "Heard can miss people, so the channels are still worth a look.", Tone.GOOD)
    more = f" {count - len(listed):,} more will show as these are closed." if count > len(listed) else ""
    return await _list_card(services, counted(count, "open case"), listed, f"Risk first, then the longest wait.{more}")


async def _list_card(services: Services, title: str, listed: list[Alert], footer: str) -> Card:
    entries = [await _entry(services, number, alert) for number, alert in enumerate(listed, 1)]
    lines = [line for line, _ in entries]
    overflow = range(_LINES_IN_BODY, len(lines), _LINES_IN_FIELD)
    waiting = [alert for alert in listed if alert.closed_at is None]
    return Card(
        title=title,
        body="\n".join(lines[:_LINES_IN_BODY]),
        tone=Tone.RISK if any(alert.kind.is_risk for alert in waiting) else Tone.OPEN if waiting else Tone.GOOD,
        fields=tuple(Field("\u200b", "\n".join(lines[at : at + _LINES_IN_FIELD])) for at in overflow),
        footer=footer,
        choices=tuple(Choice(alert.id, label) for alert, (_, label) in zip(listed, entries, strict=True)),
    )


async def _entry(services: Services, number: int, alert: Alert) -> tuple[str, str]:
    """A line, and its label in the menu."""
    try:
        case, rows, responses = await read_case(services, alert)
    except ErasedError:
        return f"**{number}.** Erased", f"{number}. Erased"
    row = alert_row(alert, case, rows)
    label = CLOSED[alert.outcome] if alert.outcome else headline(alert, bool(responses or case.anonymous_replies))
    link = f"[{label}]({jump_link(case.guild_id, row.place_id, row.id)})"
    line = f"{f'**{link}**' if alert.kind.is_risk else link} in <#{row.place_id}> {ago(row.sent_at)}"
    if alert.closed_at:
        line = f"~~{line}~~"
    elif alert.claimed_by:
        line += f" · claimed by <@{services.keys.unseal(alert.claimed_by)}>"
    return f"**{number}.** {line}", f"{number}. {label}"
