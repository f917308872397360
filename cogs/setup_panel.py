"""The pickers that /heard setup shows. Nothing is stored until it has all been checked."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from bot import clock, setup
from bot.cards.card import Card, Field, Tone
from bot.cards.privacy import notice
from bot.cards.status import TEST_CARD, bullets, settings_fields
from bot.client import Heard
from bot.configs import Config
from bot.events import UnavailableError
from cogs import drawing
from cogs.access import require_manage_server
from cogs.checkup import problems
from cogs.errors import ExplainingView

Interaction = discord.Interaction[Heard]

_OPEN_SECONDS = 60 * 60  # Long enough to go and mend a channel's permissions.
_TEXT = [discord.ChannelType.text]
_WATCHABLE = [discord.ChannelType.text, discord.ChannelType.news, discord.ChannelType.forum]


class SetupPanel(ExplainingView):
    def __init__(self, guild: discord.Guild, config: Config, changes: dict[str, object]) -> None:
        super().__init__(timeout=_OPEN_SECONDS)
        # A picker cannot show what has been deleted, so that counts as not chosen.
        current = config.guild
        existing = {
            "alert_channel_id": guild.get_channel(current.alert_channel_id or 0),
            "report_channel_id": guild.get_channel(current.report_channel_id or 0),
            "duty_role_id": guild.get_role(current.duty_role_id or 0),
        }
        self.guild = guild
        self.changes = dict.fromkeys(name for name, found in existing.items() if not found) | changes
        self.watched = {channel_id for channel_id in config.channels if guild.get_channel(channel_id)}
        self._config = config

    def card(self, found: list[str] | None = None) -> Card:
        """Also sets the pickers to what has been chosen, since Discord clears them when the message is edited."""
        chosen = self._config.guild.model_copy(update=self.changes)
        for picker, ids in (
            (self.pick_watched, self.watched),
            (self.pick_alerts, {chosen.alert_channel_id}),
            (self.pick_reports, {chosen.report_channel_id}),
        ):
            picker.default_values = [channel for one in ids if one and (channel := self.guild.get_channel(one))]
        role = self.guild.get_role(chosen.duty_role_id or 0)
        self.pick_duty.default_values = [role] if role else []
        body = (
            "Choose, in this order:\n1. the channels to watch\n2. the moderators' channel, for cards\n"
            "3. a channel for the weekly report, if not the moderators'\n4. the on-duty role, pinged for risk only\n\n"
            f"The time zone is `{chosen.time_zone}`. To change it, run `/heard setup time_zone:`."
        )
        fields = (Field("Not saved: fix this, then save again", bullets(found)),) if found else ()
        return Card("Set up Heard", body, Tone.RISK if found else Tone.OPEN, fields)

    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        return require_manage_server(interaction)

    @discord.ui.select(
        cls=discord.ui.ChannelSelect,
        channel_types=_WATCHABLE,
        placeholder="Channels to watch",
        min_values=0,
        max_values=25,
    )
    async def pick_watched(self, interaction: Interaction, picker: discord.ui.ChannelSelect[Any]) -> None:
        self.watched = {channel.id for channel in picker.values}
        await self._picked(interaction)

    @discord.ui.select(cls=discord.ui.ChannelSelect, channel_types=_TEXT, placeholder="Moderators' channel")
    async def pick_alerts(self, interaction: Interaction, picker: discord.ui.ChannelSelect[Any]) -> None:
        await self._picked(interaction, alert_channel_id=picker.values[0].id)

    @discord.ui.select(cls=discord.ui.ChannelSelect, channel_types=_TEXT, placeholder="Report channel", min_values=0)
    async def pick_reports(self, interaction: Interaction, picker: discord.ui.ChannelSelect[Any]) -> None:
        await self._picked(interaction, report_channel_id=picker.values[0].id if picker.values else None)

    @discord.ui.select(cls=discord.ui.RoleSelect, placeholder="On-duty role", min_values=0)
    async def pick_duty(self, interaction: Interaction, picker: discord.ui.RoleSelect[Any]) -> None:
        await self._picked(interaction, duty_role_id=picker.values[0].id if picker.values else None)

    @discord.ui.button(label="Save", style=discord.ButtonStyle.primary)
    async def save(self, interaction: Interaction, _: discord.ui.Button[Any]) -> None:
        await self._save(interaction, backfill=False)

    @discord.ui.button(label="Save and read the last 7 days")
    async def save_and_read(self, interaction: Interaction, _: discord.ui.Button[Any]) -> None:
        await self._save(interaction, backfill=True)

    async def _picked(self, interaction: Interaction, **changes: object) -> None:
        self.changes |= changes
        await interaction.response.edit_message(embeds=drawing.embeds(self.card()), view=self)

    async def _save(self, interaction: Interaction, *, backfill: bool) -> None:
        await interaction.response.defer()
        bot, guild_id, now = interaction.client, self.guild.id, clock.now()
        proposed = setup.proposal(bot.services.configs[guild_id], self.changes, self.watched, now)
        alert_channel_id = proposed.guild.alert_channel_id
        found = await problems(self.guild, proposed) if alert_channel_id else ["Choose the moderators' channel."]
        if found or not alert_channel_id:
            await drawing.answer(interaction, self.card(found), self)
            return
        has_new_channels = bool(self.watched - bot.services.configs[guild_id].channels.keys())
        await setup.change(bot.services, guild_id, **self.changes)
        await setup.watch(bot.services, guild_id, self.watched, now, backfill=backfill)
        if backfill:
            # At once, because the next message would move the cursors past the days that are to be read.
            bot.live.fall_behind(guild_id)
        self.stop()
        body = "Heard could not send its test card. Check `/heard status`."
        with suppress(UnavailableError):
            await bot.courier.send(alert_channel_id, TEST_CARD, nonce=None)
            body = f"A test card is in <#{alert_channel_id}>. `/heard settings` and `/heard channel` have more."
        config = bot.services.configs[guild_id]
        if not config.guild.duty_role_id:
            body += "\n**With no on-duty role, a risk card pings nobody.**"
        pin = Field("Please pin this in each watched channel", f"```\n{notice(bot.settings)}\n```")
        saved = Card("Heard is set up", body, Tone.GOOD, (*settings_fields(config), pin))
        if backfill and has_new_channels:
            saved = replace(saved, footer="Reading the last 7 days. A first report will follow, with no old alerts.")
            bot.dispatch("heard_backfill", guild_id)
        elif backfill:
            saved = replace(saved, footer="Nothing older is read: that is done only when a channel is first watched.")
        await drawing.answer(interaction, saved)
