"""The /heard commands, for members who can manage the server."""

from calendar import day_name
from itertools import islice
from typing import Any, Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot import clock
from bot import setup as configuring
from bot.cards.card import Card, Tone
from bot.cards.status import problems_card, settings_fields, status_card
from bot.client import Heard
from bot.errors import InputError
from cogs import drawing
from cogs.access import guild_of, require_manage_server
from cogs.checkup import health, problems
from cogs.setup_panel import SetupPanel

Interaction = discord.Interaction[Heard]
Hour = Range[int, 0, 23]
Wait = Range[int, 1, 1440]
RiskWait = Range[int, 0, 60]
Clearable = Literal["risk channel", "backup role", "moderator role", "lead role", "quiet hours", "crisis resources"]

_CLEARS = {
    "risk channel": ["risk_channel_id"],
    "backup role": ["backup_role_id"],
    "moderator role": ["moderator_role_id"],
    "lead role": ["lead_role_id"],
    "quiet hours": ["quiet_from", "quiet_until"],
    "crisis resources": ["crisis_resources"],
}
_SHARED_OPTIONS = {
    "time_zone": "For quiet hours and reports, such as Europe/London",
    "moderator_role": "May use cards and /queue, as anyone who can manage messages may",
    "lead_role": "May use /report",
}


async def _zones(interaction: Interaction, typed: str) -> list[Choice[str]]:
    matches = (zone for lower, zone in configuring.time_zones().items() if typed.lower().replace(" ", "_") in lower)
    return [Choice(name=zone, value=zone) for zone in islice(matches, 25)]


def _given(time_zone: str | None = None, **options: Any) -> dict[str, object]:
    """The options that were filled in, with roles and channels as their ids."""
    options["time_zone"] = time_zone and configuring.time_zone(time_zone)
    return {name: getattr(value, "id", value) for name, value in options.items() if value is not None}


@app_commands.default_permissions(manage_guild=True)
class HeardCommands(app_commands.Group, name="heard", description="Set up Heard, and check on it"):
    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        return require_manage_server(interaction)

    @app_commands.command(description="Choose the channels to watch, and where cards and reports go")
    @app_commands.describe(**_SHARED_OPTIONS)
    @app_commands.autocomplete(time_zone=_zones)
    async def setup(
        self,
        interaction: Interaction,
        time_zone: str | None = None,
        moderator_role: discord.Role | None = None,
        lead_role: discord.Role | None = None,
    ) -> None:
        guild = guild_of(interaction)
        changes = _given(time_zone, moderator_role_id=moderator_role, lead_role_id=lead_role)
        panel = SetupPanel(guild, interaction.client.services.configs[guild.id], changes)
        await drawing.answer(interaction, panel.card(), panel)

    @app_commands.command(description="Change waits, quiet hours, roles and the report's time")
    @app_commands.describe(
        **_SHARED_OPTIONS,
        wait="Minutes without support before a card",
        risk_wait="Minutes before a card for possible risk. Urgent risk never waits",
        risk_channel="A channel for risk cards alone",
        backup_role="Pinged when the on-duty role has not claimed a risk card",
        quiet_from="The hour from which routine cards are held for a digest",
        quiet_until="The hour at which the digest is sent",
        report_day="The day of the weekly report",
        report_hour="The local hour of the weekly report",
        own_replies_only="Let members run /intensity on their own replies only",
        crisis_resources="Shown in place of a grade when a draft speaks of its writer's risk",
        clear="A setting to remove",
    )
    @app_commands.autocomplete(time_zone=_zones)
    @app_commands.choices(report_day=[Choice(name=name, value=number) for number, name in enumerate(day_name)])
    async def settings(
        self,
        interaction: Interaction,
        wait: Wait | None = None,
        risk_wait: RiskWait | None = None,
        risk_channel: discord.TextChannel | None = None,
        backup_role: discord.Role | None = None,
        moderator_role: discord.Role | None = None,
        lead_role: discord.Role | None = None,
        quiet_from: Hour | None = None,
        quiet_until: Hour | None = None,
        time_zone: str | None = None,
        report_day: int | None = None,
        report_hour: Hour | None = None,
        own_replies_only: bool | None = None,
        crisis_resources: Range[str, 1, 1000] | None = None,
        clear: Clearable | None = None,
    ) -> None:
        changes = dict.fromkeys(_CLEARS[clear] if clear else []) | _given(
            time_zone,
            wait_minutes=wait,
            risk_wait_minutes=risk_wait,
            risk_channel_id=risk_channel,
            backup_role_id=backup_role,
            moderator_role_id=moderator_role,
            lead_role_id=lead_role,
            quiet_from=quiet_from,
            quiet_until=quiet_until,
            report_weekday=report_day,
            report_hour=report_hour,
            own_replies_only=own_replies_only,
            crisis_resources=crisis_resources,
        )
        await interaction.response.defer(ephemeral=True)
        guild, services = guild_of(interaction), interaction.client.services
        current = services.configs[guild.id]
        proposed = configuring.proposal(current, changes, set(current.channels), clock.now())
        known = await problems(guild, current)
        if new := [problem for problem in await problems(guild, proposed) if problem not in known]:
            await drawing.answer(interaction, problems_card("Not saved", new))
            return
        await configuring.change(services, guild.id, **changes)
        await _show_settings(interaction)

    @app_commands.command(description="Change one watched channel's waits, or make it risk-only")
    @app_commands.describe(
        channel="A watched channel",
        wait="Minutes without support before a card",
        risk_wait="Minutes before a card for possible risk",
        risk_only="Raise only risk cards, for a channel where people just want to vent",
        reset="Go back to the server's settings",
    )
    async def channel(
        self,
        interaction: Interaction,
        channel: discord.TextChannel | discord.ForumChannel,
        wait: Wait | None = None,
        risk_wait: RiskWait | None = None,
        risk_only: bool | None = None,
        reset: bool = False,
    ) -> None:
        services = interaction.client.services
        if not (watched := services.configs[channel.guild.id].channels.get(channel.id)):
            raise InputError(f"{channel.mention} is not watched. Add it with `/heard setup`.")
        await interaction.response.defer(ephemeral=True)
        defaults: dict[str, object] = {"wait_minutes": None, "risk_wait_minutes": None, "risk_only": False}
        changes = (defaults if reset else {}) | _given(
            wait_minutes=wait, risk_wait_minutes=risk_wait, risk_only=risk_only
        )
        await configuring.change_channel(services, watched, clock.now(), **changes)
        await _show_settings(interaction)

    @app_commands.command(description="Show settings, permissions, backlog, model and recent faults")
    async def status(self, interaction: Interaction) -> None:
        await interaction.response.defer(ephemeral=True)
        guild, bot = guild_of(interaction), interaction.client
        config = bot.services.configs[guild.id]
        await drawing.answer(interaction, status_card(bot.live, config, await health(guild, config)))


async def _show_settings(interaction: Interaction) -> None:
    config = interaction.client.services.configs[guild_of(interaction).id]
    await drawing.answer(interaction, Card("Heard's settings", "", Tone.GOOD, settings_fields(config)))


async def setup(bot: Heard) -> None:
    bot.tree.add_command(HeardCommands())
