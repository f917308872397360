"""/privacy: what is held about the caller, and opting out."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot import clock, privacy
from bot.cards.privacy import privacy_card
from bot.client import Heard
from cogs import drawing
from cogs.access import guild_of
from cogs.errors import ExplainingView


class Choice(ExplainingView):
    def __init__(self, guild_id: int, *, opted_out: bool) -> None:
        super().__init__()
        self.guild_id = guild_id
        self.remove_item(self.opt_out if opted_out else self.opt_in)

    @discord.ui.button(label="Opt out and erase", style=discord.ButtonStyle.danger)
    async def opt_out(self, interaction: discord.Interaction[Heard], _: discord.ui.Button[Any]) -> None:
        await interaction.response.defer()
        live = interaction.client.live
        erase = partial(privacy.opt_out_and_erase, live.pipeline, self.guild_id, interaction.user.id, clock.now())
        await live.in_turn(self.guild_id, erase)
        await _show(interaction, self.guild_id)

    @discord.ui.button(label="Opt back in")
    async def opt_in(self, interaction: discord.Interaction[Heard], _: discord.ui.Button[Any]) -> None:
        await interaction.response.defer()
        await privacy.opt_in(interaction.client.services, self.guild_id, interaction.user.id)
        await _show(interaction, self.guild_id)


async def _show(interaction: discord.Interaction[Heard], guild_id: int) -> None:
    bot = interaction.client
    held = await privacy.held_about(bot.services, guild_id, interaction.user.id)
    card = privacy_card(bot.services.configs[guild_id], bot.settings, held)
    await drawing.answer(interaction, card, Choice(guild_id, opted_out=held.opted_out))


@app_commands.command(name="privacy", description="See what Heard reads and holds about you, or opt out and erase it")
async def privacy_command(interaction: discord.Interaction[Heard]) -> None:
    await interaction.response.defer(ephemeral=True)
    await _show(interaction, guild_of(interaction).id)


async def setup(bot: Heard) -> None:
    bot.tree.add_command(privacy_command)
