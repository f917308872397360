"""Commands, permissions and buttons in SimCord, a simulator that shares no code or assumption with the loopback."""

from contextlib import asynccontextmanager
from types import SimpleNamespace

import discord
import simcord

from bot.client import Heard
from bot.keys import Keys
from bot.settings import Settings
from storage.database import Database

POST = "My dog died this morning and I can't stop crying. I feel so alone."
WARM = "I'm so sorry you lost your dog. That is heartbreaking."
AT_RISK = "I want to kill myself. I have the pills here and I am going to take them tonight."
SEES, BLIND = discord.PermissionOverwrite(view_channel=True), discord.PermissionOverwrite(view_channel=False)


def text_of(shown):
    (embed,) = shown.embeds
    return "\n".join([embed.title, embed.description or "", *(f"{one.name}\n{one.value}" for one in embed.fields)])


@asynccontextmanager
async def simulated(scorer):
    """Not a fixture, because SimCord has to start and end in the test's own context."""
    async with Database.open() as db:
        # SimCord would wait for any nearer tick after every action.
        bot = Heard(Settings(_env_file=None, extractor="local", tick_seconds=60), db, Keys(), scorer)
        async with simcord.run(bot) as env:
            guild = env.create_guild()
            mods = guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True), mentionable=True)
            admins = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
            staff_only = {guild.default_role: BLIND, mods: SEES, admins: SEES, bot.user: SEES}
            yield SimpleNamespace(
                bot=bot,
                env=env,
                guild=guild,
                mods=mods,
                vent=guild.create_text_channel("vent"),
                alerts=guild.create_text_channel("alerts", overwrites=staff_only),
                admin=guild.add_member(env.create_user("admin"), roles=[admins]),
                mod=guild.add_member(env.create_user("morgan"), roles=[mods]),
                ana=guild.add_member(env.create_user("ana")),
                ben=guild.add_member(env.create_user("ben")),
            )


async def set_up(server, alerts=None):
    panel = (await server.admin.slash(server.vent, "heard setup")).response
    pickers = {part.get("placeholder"): part["custom_id"] for row in panel.components for part in row["components"]}
    choices = {"Channels to watch": server.vent, "Moderators' channel": alerts or server.alerts}
    for placeholder, choice in (choices | {"On-duty role": server.mods}).items():
        await server.admin.select(panel, [choice], custom_id=pickers[placeholder])
    await server.admin.click(panel, label="Save")
    return text_of(panel)


async def test_only_admins_are_offered_the_heard_commands(scorer):
    async with simulated(scorer) as server:
        assert "heard setup" in server.admin.available_commands(server.vent)
        offered = server.ana.available_commands(server.vent)
        assert {"intensity", "privacy"} <= set(offered) and not any(name.startswith("heard") for name in offered)


async def test_a_member_who_is_handed_the_commands_is_still_refused(scorer):
    async with simulated(scorer) as server:
        (command,) = (one for one in await server.bot.tree.fetch_commands() if one.name == "heard")
        server.guild.set_command_permissions(command, {server.ana: True})

        assert "Manage Server" in text_of((await server.ana.slash(server.vent, "heard status")).response)


async def test_set_up_settings_and_status(scorer):
    async with simulated(scorer) as server:
        assert "Heard is set up" in await set_up(server)
        assert "test card" in text_of(server.alerts.last_message)
        await server.admin.slash(server.vent, "heard settings", wait=20)
        await server.admin.slash(server.vent, "heard channel", channel=server.vent, risk_only=True)

        status = (await server.admin.slash(server.vent, "heard status")).response

        assert status.ephemeral
        assert all(part in text_of(status) for part in ("Heard is working", "after 20 min", "risk only"))


async def test_time_zones_are_suggested(scorer):
    async with simulated(scorer) as server:
        choices = await server.admin.autocomplete(server.vent, "heard setup", "time_zone", "new y")

        assert [choice["value"] for choice in choices] == ["America/New_York"]


async def test_a_channel_that_a_member_role_can_read_is_refused(scorer):
    async with simulated(scorer) as server:
        members = server.guild.create_role("Member")
        overwrites = {server.guild.default_role: BLIND, members: SEES, server.admin: SEES}
        lounge = server.guild.create_text_channel("lounge", overwrites=overwrites)

        assert f"can be read by {members.mention}" in await set_up(server, lounge)
        assert lounge.history() == []


async def test_intensity_answers_privately_by_each_route_and_refuses_a_hidden_link(scorer):
    async with simulated(scorer) as server:
        reply = await server.ben.send(server.vent, WARM, reply_to=await server.ana.send(server.vent, POST))
        hidden = await server.mod.send(server.alerts, WARM)

        for answer in (
            await server.ben.context_menu(server.vent, "Support intensity", reply),
            await server.ben.slash(server.vent, "intensity", message=reply.jump_url),
            await server.ben.slash(server.vent, "intensity"),
            await server.ben.slash(server.vent, "intensity", draft=WARM),
        ):
            assert answer.response.ephemeral and "Emotional support:" in text_of(answer.response)
        refused = await server.ben.slash(server.vent, "intensity", message=hidden.jump_url)
        assert "both you and Heard can read" in text_of(refused.response)


async def test_a_risk_card_is_claimed_listed_closed_and_erased(scorer, monkeypatch):
    async with simulated(scorer) as server:
        monkeypatch.setattr("bot.clock.now", server.env.now)
        await set_up(server)
        post = await server.ana.send(server.vent, AT_RISK)
        assert server.mods.mention in server.alerts.last_message.content

        await server.mod.click(server.alerts.last_message, label="Claim")
        assert f"Claimed by {server.mod.mention}" in text_of(server.alerts.last_message)
        assert post.jump_url in text_of((await server.mod.slash(server.alerts, "queue")).response)
        assert "Only moderators" in text_of((await server.ben.slash(server.vent, "queue")).response)
        await server.mod.click(server.alerts.last_message, label="Handled")
        assert "Handled" in text_of(server.alerts.last_message)

        privacy = (await server.ana.slash(server.vent, "privacy")).response
        await server.ana.click(privacy, label="Opt out and erase")
        assert "you have opted out" in text_of(privacy)
        assert text_of(server.alerts.last_message).startswith("Erased")
