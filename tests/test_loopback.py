"""The loopback Discord enforces what Discord does, as seen by a plain discord.py client."""

import asyncio
import io
from contextlib import asynccontextmanager
from datetime import timedelta
from types import SimpleNamespace

import discord
import pytest
import pytest_asyncio
from discord import app_commands, ui

from tests.loopback import BotProcess, Discord, Refused, interactions, spec
from tests.loopback.launch import redirected

pytestmark = pytest.mark.asyncio

TINY_BOT = """
import os, discord
from bot import clock

class Client(discord.Client):
    async def setup_hook(self):
        tree = discord.app_commands.CommandTree(self)

        @tree.command()
        async def now(interaction):
            await interaction.response.send_message(clock.now().isoformat())

        await tree.sync()

def main():
    Client(intents=discord.Intents.default()).run(os.environ["HEARD_TOKEN"])
"""


class Client(discord.Client):
    """Keeps the messages that it hears."""

    def __init__(self, **options):
        super().__init__(intents=discord.Intents(guilds=True, guild_messages=True, message_content=True), **options)
        self.tree = app_commands.CommandTree(self)
        self.heard = []

    async def on_message(self, message):
        self.heard.append(message)


@asynccontextmanager
async def connected(server, **options):
    async with Client(**options) as client:
        await client.login(server.token)
        connection = asyncio.create_task(client.connect())
        await asyncio.wait_for(client.wait_until_ready(), 20)
        yield client
    await connection


async def hear(server, client, text):
    await asyncio.to_thread(server.wait_for, lambda: any(message.content == text for message in client.heard))
    return [message.content for message in client.heard]


async def error_code(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.code


@pytest.fixture
def server():
    with Discord() as server, redirected(server.api_url, server.gateway_url):
        yield server
    assert server.violations == []


@pytest.fixture
def place(server):
    guild = server.add_guild("lantern")
    return SimpleNamespace(guild=guild, vent=guild.add_text_channel("vent"), ana=guild.add_member("ana"))


@pytest_asyncio.fixture
async def client(server, place):
    async with connected(server) as client:
        yield client


async def test_login_needs_the_token_and_the_intent(server):
    async with Client() as client:
        with pytest.raises(discord.LoginFailure):
            await client.login("wrong")
    server.message_content = False
    async with Client() as client:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await client.start(server.token)


async def test_permissions_gate_events_and_routes(server, place, client):
    hidden = place.guild.add_text_channel("hidden", bot_can_view=False)
    place.ana.say(hidden, "secret")
    place.ana.start_thread(place.vent, "private", private=True)
    place.ana.say(place.vent, "hello")
    assert await hear(server, client, "hello") == ["hello"]
    assert not client.get_guild(place.guild.id).threads
    assert await error_code(client.fetch_channel(hidden.id)) == 50001

    place.vent.set_permissions(place.guild.bot_role, embed_links=False, read_message_history=False)
    vent = client.get_channel(place.vent.id)
    assert await error_code(vent.send(embed=discord.Embed(title="card"))) == 50013
    assert [message async for message in vent.history()] == []


async def test_only_allowed_and_mentionable_roles_are_pinged(place, client):
    duty, vent = place.guild.add_role("On duty"), client.get_channel(place.vent.id)
    text = f"{duty.mention} {place.ana.mention} @everyone"
    only_duty = discord.AllowedMentions(everyone=False, users=False, roles=[duty])
    await vent.send(text, allowed_mentions=only_duty)
    duty.edit(mentionable=True)
    await vent.send(text, allowed_mentions=only_duty)
    await vent.send(text)
    assert [message.pinged for message in place.vent.messages] == [set(), {duty}, {duty, place.ana}]


async def test_broken_rules_are_refused_and_recorded(server, place, client):
    vent = client.get_channel(place.vent.id)
    assert await error_code(vent.send("x" * 2001)) == 50035
    assert await error_code(vent.send(embeds=[discord.Embed(description="x" * 3001)] * 2)) == 50035
    assert await error_code(vent.create_invite()) == 0
    assert len(server.violations) == 3
    assert place.vent.messages == []
    server.violations.clear()


@pytest.mark.skipif(not spec.SPEC_PATH.exists(), reason="no copy of Discord's OpenAPI description")
async def test_requests_must_fit_the_openapi_description(server, place, client):
    assert await error_code(client.get_channel(place.vent.id).send(embed=discord.Embed(title="a", colour=-1))) == 50035
    assert "color" in server.violations.pop()


async def test_history_and_archives_come_in_pages(server, place, client):
    said = [place.ana.say(place.vent, str(number)) for number in range(130)]
    forum = place.guild.add_forum("advice")
    posts = [place.ana.open_forum_post(forum, "title", "text") for _ in range(101)]
    for post in posts:
        post.channel.archive()

    history = client.get_channel(place.vent.id).history(limit=None, after=said[9])
    assert [message.id async for message in history] == [message.id for message in said[10:]]
    archive = (await client.fetch_channel(forum.id)).archived_threads(limit=None)
    assert [thread.id async for thread in archive] == [post.id for post in reversed(posts)]
    assert sum("limit" in request.query for request in server.requests) == 4


async def test_threads_forwards_and_proxies_have_discords_shapes(server, place, client):
    post = place.ana.say(place.vent, "rough day")
    place.ana.open_thread(post)
    place.ana.forward(post, place.vent)
    place.ana.say_by_proxy(place.vent, "hugs", name="Wren", reply_to=post)
    await hear(server, client, "hugs")

    heard, starter, forward, original, copy = client.heard
    assert heard.created_at == server.now
    assert (starter.type, starter.channel.id) == (discord.MessageType.thread_starter_message, post.id)
    assert (forward.content, forward.message_snapshots[0].content) == ("", "rough day")
    assert (original.type, original.reference.message_id) == (discord.MessageType.reply, post.id)
    assert copy.webhook_id == copy.author.id
    assert post.link in copy.embeds[0].description
    assert await error_code(original.fetch()) == 10008


async def test_a_resume_replays_and_a_new_session_does_not(server, place, client):
    with server.outage(resumable=True):
        place.ana.say(place.vent, "replayed")
    await hear(server, client, "replayed")
    with server.outage(resumable=False):
        place.ana.say(place.vent, "lost")
    await client.wait_for("ready", timeout=20)
    with server.reversed_events():
        place.ana.say(place.vent, "first")
        place.ana.say(place.vent, "second")
        server.repeat_last_event()
    assert await hear(server, client, "first") == ["replayed", "second", "second", "first"]
    assert (server.gateway.identifies, server.gateway.resumes) == (2, 1)


async def test_a_guild_goes_only_to_its_shard(server, place):
    other = server.add_guild("harbour")
    async with connected(server, shard_id=1, shard_count=2) as client:
        assert [guild.id for guild in client.guilds] == [other.id]


async def test_a_nonce_stops_a_resend_after_a_fault(server, place, client):
    vent = client.get_channel(place.vent.id)
    server.fail("POST", "/messages$", 429)
    server.fail("POST", "/messages$", 503, after_effect=True)
    with pytest.raises(discord.DiscordServerError):
        await vent.send("card", nonce="alert-1")
    await vent.send("card", nonce="alert-1")
    assert len(place.vent.messages) == 1
    server.advance(timedelta(hours=1))
    await vent.send("card", nonce="alert-1")
    assert len(place.vent.messages) == 2


async def test_commands_check_permissions_and_options(place, client):
    group = app_commands.Group(name="heard", description="-", default_permissions=discord.Permissions(32))

    @group.command()
    async def setup(interaction, channel: discord.TextChannel):
        await interaction.response.defer(ephemeral=True)
        chart = discord.File(io.BytesIO(b"png"), "chart.png", description="A chart")
        await interaction.edit_original_response(content=channel.name, attachments=[chart])

    client.tree.add_command(group)
    await client.tree.sync()
    with pytest.raises(Refused):
        place.ana.command("heard setup", place.vent, channel=place.vent)
    with pytest.raises(Refused):
        place.guild.owner.command("heard setup", place.vent, channel=place.guild.add_forum("advice"))

    answer = await asyncio.to_thread(place.guild.owner.command, "heard setup", place.vent, channel=place.vent)
    assert (answer.text, answer.ephemeral, place.vent.messages) == ("vent", True, [])
    assert [(file.data, file.description) for file in answer.files] == [(b"png", "A chart")]


async def test_menus_buttons_and_modals_reach_the_bot(place, client):
    class Draft(ui.Modal, title="Draft"):
        text = ui.Label(text="Your reply", component=ui.TextInput())

        async def on_submit(self, interaction):
            await interaction.response.defer()
            await interaction.followup.send(self.text.component.value, ephemeral=True)

    class Panel(ui.View):
        @ui.select(cls=ui.ChannelSelect, placeholder="Where?", default_values=[discord.Object(place.vent.id)])
        async def where(self, interaction, menu):
            await interaction.response.edit_message(content=menu.values[0].name)

        @ui.button(label="Write")
        async def write(self, interaction, button):
            await interaction.response.send_modal(Draft())

    @client.tree.context_menu(name="Check")
    async def check(interaction, message: discord.Message):
        await interaction.response.send_message(message.content, view=Panel(), ephemeral=True)

    def act():
        panel = place.ana.context_menu("Check", place.ana.say(place.vent, "hello"))
        panel = place.ana.select(panel, "Where?", [place.vent])
        assert (panel.edits, panel.text) == (["hello"], "vent")
        assert place.ana.submit_modal(place.ana.click(panel, "Write"), {"Your reply": "hugs"}).text == "hugs"

    await client.tree.sync()
    await asyncio.to_thread(act)


async def test_an_acknowledgement_must_be_prompt_and_single(server, place, client, monkeypatch):
    codes = asyncio.Queue()

    @client.tree.command()
    async def twice(interaction):
        await interaction.response.send_message("once")
        codes.put_nowait(await error_code(discord.InteractionResponse(interaction).defer()))

    @client.tree.command()
    async def late(interaction):
        codes.put_nowait(await error_code(interaction.response.defer()))

    await client.tree.sync()
    await asyncio.to_thread(place.ana.command, "twice", place.vent)
    assert await codes.get() == 40060
    monkeypatch.setattr(interactions, "ACKNOWLEDGE_SECONDS", 0)
    with pytest.raises(TimeoutError):
        await asyncio.to_thread(place.ana.command, "late", place.vent)
    assert await codes.get() == 10062
    assert len(server.violations) == 2
    server.violations.clear()


async def test_a_bot_process_reads_the_moved_clock_and_restarts(server, place, tmp_path):
    # The working folder comes first on the module path, so this package stands in for the real one.
    (tmp_path / "bot").mkdir()
    for name, source in {"__init__": "", "clock": "now = None", "cli": TINY_BOT}.items():
        (tmp_path / "bot" / f"{name}.py").write_text(source)

    with BotProcess(server, tmp_path) as bot:
        server.advance(timedelta(days=1))
        assert place.ana.command("now", place.vent).text == server.now.isoformat()
        bot.kill()
        bot.restart()
        assert place.ana.command("now", place.vent).text == server.now.isoformat()
    assert bot.output.count("has connected to Gateway") == 2
