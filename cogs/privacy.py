"""/privacy: what is held about the caller, and opting out."""

from functools import partial
from typing import Any, Self

import discord
from discord import app_commands

from bot import clock, privacy
from bot.cards.privacy import privacy_card
from bot.client import Heard
from cogs import drawing
from cogs.access import guild_of
from cogs.errors import ExplainingView


class Choice(ExplainingView):
    """One lasting instance takes every click by its id, so that opting out works after a restart too."""

    @classmethod
    def shown(cls, *, opted_out: bool) -> Self:
        view = cls(timeout=None)
        view.remove_item(view.opt_out if opted_out else view.opt_in)
        view.stop()
        return view

    @discord.ui.button(label="Opt out and erase", style=discord.ButtonStyle.danger, custom_id="heard-privacy:out")
    async def opt_out(self, interaction: discord.Interaction[Heard], _: discord.ui.Button[Any]) -> None:
        await interaction.response.defer()
        live, guild_id = interaction.client.live, guild_of(interaction).id
        erase = partial(privacy.opt_out_and_erase, live.pipeline, guild_id, interaction.user.id, clock.now())
        await live.in_turn(guild_id, erase)
        await _show(interaction)

    @discord.ui.button(label="Opt back in", custom_id="heard-privacy:in")
    async def opt_in(self, interaction: discord.Interaction[Heard], _: discord.ui.Button[Any]) -> None:
        await interaction.response.defer()
        await privacy.opt_in(interaction.client.services, guild_of(interaction).id, interaction.user.id)
        await _show(interaction)


async def _show(interaction: discord.Interaction[Heard]) -> None:
    bot, guild_id = interaction.client, guild_of(interaction).id
    held = await privacy.held_about(bot.services, guild_id, interaction.user.id)
    card = privacy_card(bot.services.configs[guild_id], bot.settings, held)
    await drawing.answer(interaction, card, Choice.shown(opted_out=held.opted_out))


@app_commands.command(name="privacy", description="See what Heard reads and holds about you, or opt out and erase it")
async def privacy_command(interaction: discord.Interaction[Heard]) -> None:
    await interaction.response.defer(ephemeral=True)
    await _show(interaction)


async def setup(bot: Heard) -> None:
    bot.add_view(Choice(timeout=None))
    bot.tree.add_command(privacy_command)
