"""Draws a card as embeds, components and files."""

from io import BytesIO
from typing import Any

import discord

from bot.alerts.actions import Action
from bot.cards.card import Card

BUTTON_ID = r"heard:(?P<action>claim|release|handled|not_needed|undo):(?P<alert_id>\d{1,18})"
PICKER_ID = "heard:pick"
_STYLES = {Action.CLAIM: discord.ButtonStyle.primary, Action.HANDLED: discord.ButtonStyle.success}


def button(action: Action, alert_id: int) -> discord.ui.Button[Any]:
    return discord.ui.Button(
        label=action.replace("_", " ").capitalize(),
        style=_STYLES.get(action, discord.ButtonStyle.secondary),
        custom_id=f"heard:{action}:{alert_id}",
    )


def embeds(card: Card) -> list[discord.Embed]:
    embed = discord.Embed(title=card.title, description=card.body or None, colour=card.tone)
    for field in card.fields:
        embed.add_field(name=field.name, value=field.value, inline=False)
    if card.footer:
        embed.set_footer(text=card.footer)
    # Discord crops plain attachments into a mosaic, and shows an embed's image whole. `set_image` takes no alt text.
    images = [
        {"url": f"attachment://{one.name}", "description": one.alt_text} for one in card.attachments if one.alt_text
    ]
    return [embed, *(discord.Embed.from_dict({"image": image, "color": card.tone}) for image in images)]


def files(card: Card) -> list[discord.File]:
    return [discord.File(BytesIO(one.data), one.name, description=one.alt_text) for one in card.attachments]


def view(card: Card) -> discord.ui.View:
    """Only the look of the components. Clicks are found by their ids, so they work after a restart."""
    components = discord.ui.View(timeout=None)
    for action in card.actions:
        components.add_item(button(action, card.alert_id))
    if card.choices:
        options = [discord.SelectOption(label=choice.label, value=str(choice.alert_id)) for choice in card.choices]
        components.add_item(discord.ui.Select(custom_id=PICKER_ID, placeholder="Open a case", options=options))
    components.stop()  # A finished view is not kept in discord.py's memory.
    return components


async def answer(interaction: discord.Interaction[Any], card: Card, components: discord.ui.View | None = None) -> None:
    """Answers privately, in place of the "thinking" notice or the clicked message if the interaction was deferred."""
    components = components or view(card)
    if interaction.response.is_done():
        await interaction.edit_original_response(embeds=embeds(card), attachments=files(card), view=components)
    else:
        await interaction.response.send_message(embeds=embeds(card), files=files(card), view=components, ephemeral=True)
