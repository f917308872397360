"""Any member's private way to point moderators to a message that Heard missed."""

from functools import partial

import discord
from discord import app_commands

from bot import clock
from bot.cards.card import Card, Tone
from bot.cases.flags import flag
from bot.client import Heard
from bot.errors import InputError
from cogs import drawing
from cogs.messages import members_message

_THANKS = Card(
    "Flagged for the moderators",
    "Nobody is told who flagged it. Moderators may not see it at once, and Heard is not a crisis service: "
    "if someone is in danger now, contact a moderator directly or call emergency services.",
    Tone.GOOD,
)


@app_commands.context_menu(name="Flag for support")
@app_commands.checks.cooldown(3, 3600, key=lambda interaction: (interaction.guild_id, interaction.user.id))
async def flag_menu(interaction: discord.Interaction[Heard], message: discord.Message) -> None:
    services, live = interaction.client.services, interaction.client.live
    flagged = members_message(interaction, message, interaction.channel)
    if (
        not flagged
        or flagged.channel_id not in services.configs[flagged.guild_id].channels
        or not services.may_read(flagged)
    ):
        raise InputError("Heard does not handle this message. Please contact a moderator directly.")
    await interaction.response.defer(ephemeral=True)
    await live.in_turn(flagged.guild_id, partial(flag, live.pipeline, flagged, clock.now()))
    await drawing.answer(interaction, _THANKS)


async def setup(bot: Heard) -> None:
    bot.tree.add_command(flag_menu)
