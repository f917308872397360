"""/intensity, and the same from a message's menu. Discord gives a slash command no replied-to message."""

import discord
from discord import app_commands

from bot import clock
from bot.client import Heard
from bot.errors import InputError
from bot.events import Message
from bot.intensity import NOT_GRADED, Intensity
from bot.links import parse_link
from cogs import access, drawing
from cogs.messages import Place, find_place, members_message

Interaction = discord.Interaction[Heard]

_HISTORY_SEARCHED = 100
# The same words for a message that is hidden and one that does not exist, so that neither can be probed for.
_CANNOT_READ = "That message is not in a place on this server that both you and Heard can read."
_rate_limited = app_commands.checks.cooldown(10, 60, key=lambda interaction: interaction.user.id)


@app_commands.command(description="Privately see how much support a reply gives; by default, your latest one here")
@app_commands.describe(
    message="A link to the reply or, with a draft, to the post that it answers",
    draft="A reply that you have not sent yet. It is not stored",
)
@_rate_limited
async def intensity(
    interaction: Interaction, message: str | None = None, draft: app_commands.Range[str, 1, 4000] | None = None
) -> None:
    await interaction.response.defer(ephemeral=True)
    grader, user_id = _grader(interaction), interaction.user.id
    linked = await _linked(interaction, message) if message else None
    if draft:
        post = linked if message else await _post_here(interaction, grader)
        card = await grader.of_draft(draft, access.guild_of(interaction).id, post)
    else:
        reply = linked if message else await _latest_reply(interaction, grader)
        card = await grader.of_reply(reply, user_id) if reply else NOT_GRADED
    await drawing.answer(interaction, card)


@app_commands.context_menu(name="Support intensity")
@_rate_limited
async def intensity_menu(interaction: Interaction, message: discord.Message) -> None:
    await interaction.response.defer(ephemeral=True)
    reply = members_message(interaction, message, interaction.channel)
    card = await _grader(interaction).of_reply(reply, interaction.user.id) if reply else NOT_GRADED
    await drawing.answer(interaction, card)


def _grader(interaction: Interaction) -> Intensity:
    return Intensity(interaction.client.services, interaction.client.command_models)


async def _linked(interaction: Interaction, text: str) -> Message | None:
    link, member = parse_link(text), interaction.user
    if link.guild_id != interaction.guild_id or not isinstance(member, discord.Member):
        raise InputError(_CANNOT_READ)
    try:
        place = await find_place(interaction.client, link.place_id)
        if not place or place.guild.id != interaction.guild_id or not await access.can_read(member, place):
            raise InputError(_CANNOT_READ)
        return members_message(interaction, await place.fetch_message(link.message_id), place)
    except discord.HTTPException as error:
        if error.status >= 500:
            raise
        raise InputError(_CANNOT_READ) from error


def _readable_place(interaction: Interaction) -> Place | None:
    place = interaction.channel
    return place if isinstance(place, Place) and interaction.app_permissions >= access.TO_WATCH else None


async def _post_here(interaction: Interaction, grader: Intensity) -> Message | None:
    if not (place := _readable_place(interaction)) or not interaction.permissions.read_message_history:
        return None
    starter = await grader.thread_starter(place.parent_id, place.id) if isinstance(place, discord.Thread) else None
    return starter or await grader.latest_post(place.guild.id, place.id, interaction.user.id, clock.now())


async def _latest_reply(interaction: Interaction, grader: Intensity) -> Message:
    if not (place := _readable_place(interaction)):
        raise InputError("Heard cannot read this channel. Use Apps > Support intensity on the reply itself.")
    recent = [members_message(interaction, message, place) async for message in place.history(limit=_HISTORY_SEARCHED)]
    if reply := await grader.latest_reply([one for one in recent if one and one.author_id == interaction.user.id]):
        return reply
    raise InputError("You have no recent reply here. Give a `message` link, or check a `draft`.")


async def setup(bot: Heard) -> None:
    bot.tree.add_command(intensity)
    bot.tree.add_command(intensity_menu)
