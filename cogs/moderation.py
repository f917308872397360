"""Moderators' buttons, the menu of cases, and /queue."""

import re
from typing import Any, Self

import discord
from discord import app_commands

from bot import clock
from bot.alerts import actions
from bot.alerts.actions import Action
from bot.alerts.views import view_alert
from bot.cards.alert import alert_card
from bot.cards.lists import queue_card
from bot.client import Heard
from bot.errors import InputError
from cogs import access, drawing
from cogs.errors import explain

Interaction = discord.Interaction[Heard]


def _moderated_guild(interaction: Interaction) -> int:
    """Checked on every click: a role can be taken away while a card is on screen."""
    guild_id = access.guild_of(interaction).id
    if not access.is_moderator(interaction.user, interaction.client.services.configs[guild_id]):
        raise InputError("Only moderators can do this.")
    return guild_id


async def _show_privately(interaction: Interaction, guild_id: int, alert_id: int) -> None:
    services = interaction.client.services
    view = await view_alert(services, await actions.find(services, guild_id, alert_id))
    await drawing.answer(interaction, alert_card(view, services.keys))


class AlertButton(discord.ui.DynamicItem[discord.ui.Button[Any]], template=drawing.BUTTON_ID):
    def __init__(self, action: Action, alert_id: int) -> None:
        super().__init__(drawing.button(action, alert_id))
        self.action, self.alert_id = action, alert_id

    @classmethod
    async def from_custom_id(cls, interaction: Any, item: Any, match: re.Match[str], /) -> Self:
        return cls(Action(match["action"]), int(match["alert_id"]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        bot: Heard = interaction.client
        try:
            guild_id = _moderated_guild(interaction)
            await interaction.response.defer()
            await actions.act(bot.services, guild_id, self.alert_id, self.action, interaction.user.id, clock.now())
            # A posted card is redrawn by delivery, which checks again who can read its channel.
            bot.live.deliver(guild_id)
            if interaction.message and interaction.message.flags.ephemeral:
                await _show_privately(interaction, guild_id, self.alert_id)
        except Exception as error:
            await explain(interaction, error)


class CasePicker(discord.ui.DynamicItem[discord.ui.Select[Any]], template=drawing.PICKER_ID):
    @classmethod
    async def from_custom_id(cls, interaction: Any, item: Any, match: re.Match[str], /) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        try:
            guild_id = _moderated_guild(interaction)
            await interaction.response.defer(ephemeral=True, thinking=True)
            await _show_privately(interaction, guild_id, int(self.item.values[0]))
        except Exception as error:
            await explain(interaction, error)


@app_commands.command(description="List the open cases, risk first (moderators)")
async def queue(interaction: Interaction) -> None:
    guild_id = _moderated_guild(interaction)
    await interaction.response.defer(ephemeral=True)
    await drawing.answer(interaction, await queue_card(interaction.client.services, guild_id))


async def setup(bot: Heard) -> None:
    bot.add_dynamic_items(AlertButton, CasePicker)
    bot.tree.add_command(queue)
