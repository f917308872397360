"""What admins are told about Heard's settings and health."""

from calendar import day_name
from collections.abc import Iterable

from bot.cards.card import Card, Field, Tone, ago, counted
from bot.configs import Config
from bot.live import Live
from bot.logs import recent_faults
from storage.rows import Channel

TEST_CARD = Card(
    "Heard is set up",
    "This is a test card. When someone may still need a reply, their card will appear here, and `/queue` lists the "
    "open ones. Heard misses things and is not a crisis service.",
    Tone.GOOD,
)
_LIST_WIDTH = 950


def bullets(lines: Iterable[str]) -> str:
    """As many as fit in a field."""
    remaining, text = list(lines), ""
    while remaining and len(text) + len(remaining[0]) < _LIST_WIDTH:
        text += f"- {remaining.pop(0)}\n"
    return text + (f"…and {len(remaining)} more" if remaining else "")


def problems_card(title: str, problems: Iterable[str]) -> Card:
    return Card(title, bullets(problems), Tone.RISK)


def settings_fields(config: Config) -> tuple[Field, ...]:
    guild = config.guild
    quiet = "none" if guild.quiet_from is None else f"{guild.quiet_from:02}:00 to {guild.quiet_until:02}:00"
    alerts = (
        f"Cards: {_channel(guild.alert_channel_id)}, after {guild.wait_minutes} min",
        f"Risk cards: {_channel(guild.risk_channel_id or guild.alert_channel_id)}, after {guild.risk_wait_minutes} min "
        "or at once if urgent",
        f"Quiet hours: {quiet}",
        f"Report: {_channel(guild.report_channel_id or guild.alert_channel_id)}, "
        f"{day_name[guild.report_weekday]}s at {guild.report_hour:02}:00",
        f"Time zone: `{guild.time_zone}`",
        f"/intensity: {'own replies only' if guild.own_replies_only else 'any reply'}",
        f"Crisis resources: {'your own' if guild.crisis_resources else 'findahelpline.com'}",
    )
    roles = (
        f"On duty: {_role(guild.duty_role_id)} · Backup: {_role(guild.backup_role_id)}",
        f"Moderators: {_role(guild.moderator_role_id)} · Leads: {_role(guild.lead_role_id)}",
    )
    watched = bullets(map(_watched, config.channels.values())) or "None yet. Run `/heard setup`."
    return Field("Watched", watched), Field("Settings", bullets(alerts)), Field("Roles", bullets(roles))


def status_card(live: Live, config: Config, problems: list[str]) -> Card:
    guild_id, models = config.guild.id, live.services.models
    health = (
        f"Backlog: {counted(live.backlog(guild_id), 'event')}{'' if live.is_caught_up(guild_id) else ', catching up'}",
        f"Model: `{models.scorer.manifest.encoder}`, on this host",
        *([models.llm.summary()] if models.llm else []),
    )
    faults = bullets(f"`{kind}` {ago(at)}" for at, kind in list(recent_faults)[:-6:-1]) or "None since Heard started."
    return Card(
        title="Heard needs attention" if problems else "Heard is working",
        body=bullets(problems) or "It has every permission that it needs.",
        tone=Tone.RISK if problems else Tone.GOOD,
        fields=(*settings_fields(config), Field("Health", bullets(health)), Field("Recent faults on the host", faults)),
    )


def _watched(channel: Channel) -> str:
    notes = (
        "risk only" if channel.risk_only else None,
        f"wait {channel.wait_minutes} min" if channel.wait_minutes else None,
        None if channel.risk_wait_minutes is None else f"risk wait {channel.risk_wait_minutes} min",
    )
    return " · ".join([f"<#{channel.id}>", *filter(None, notes)])


def _channel(channel_id: int | None) -> str:
    return f"<#{channel_id}>" if channel_id else "not set"


def _role(role_id: int | None) -> str:
    return f"<@&{role_id}>" if role_id else "not set"
