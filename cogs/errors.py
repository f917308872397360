"""Tells the member, privately, when a command could not be carried out."""

import logging
from contextlib import suppress
from math import ceil
from typing import Any

import discord
from discord import app_commands

from bot.cards.card import Card
from bot.client import Heard
from bot.errors import InputError
from cogs import drawing

log = logging.getLogger(__name__)


async def explain(interaction: discord.Interaction[Heard], error: Exception) -> None:
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    if isinstance(cause, app_commands.CommandOnCooldown):
        card = Card("Not so fast", f"Please try again in {ceil(cause.retry_after / 60)} min.")
    elif isinstance(cause, InputError | app_commands.CheckFailure):
        card = Card("Not done", str(cause))
    else:
        log.error("A command failed", exc_info=cause)
        card = Card("Something went wrong", "Heard could not do that just now. Please try again.")
    with suppress(discord.HTTPException):
        if interaction.response.type is discord.InteractionResponseType.deferred_message_update:
            await interaction.followup.send(embeds=drawing.embeds(card), ephemeral=True)
        else:
            await drawing.answer(interaction, card)


class ExplainingView(discord.ui.View):
    async def on_error(self, interaction: discord.Interaction[Any], error: Exception, item: Any, /) -> None:
        await explain(interaction, error)


async def setup(bot: Heard) -> None:
    bot.tree.error(explain)
