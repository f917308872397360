"""The LLM extractor as an operator meets it: off unless named, and never in the way."""

import json

import pytest

from tests.community import Community, Host
from tests.fake_llm import API_KEY, FakeLlm, fails, finds
from tests.hosting import eventually, heard, query, stored_bytes, wait_until_held
from tests.loopback import Discord

POST = "I lost my job today and I am really upset and worried. Any advice on what to do next?"
REPLY = "same thing happened to my cousin lol"


@pytest.fixture
def llm():
    with FakeLlm(finds("detached")) as server:
        yield server


@pytest.fixture
def stray(llm):
    """Everything that the extractor needs, but its name."""
    return llm.environment() | {"HEARD_EXTRACTOR": "", "OPENAI_API_KEY": API_KEY, "OPENAI_BASE_URL": llm.url}


def test_a_stray_key_makes_heard_score_send_nothing(tmp_path, llm, stray):
    done = heard(tmp_path, "score", "--post", POST, "--reply", REPLY, "--json", env=stray)

    assert json.loads(done.stdout)["extractor"] == "local"
    assert llm.requests == []


def test_a_stray_key_makes_the_bot_send_nothing(tmp_path, llm, stray):
    with Discord() as discord, (host := Host(discord, tmp_path, stray)).bot:
        community = Community(host)
        community.set_up()
        community.ben.say(community.vent, REPLY, reply_to=community.ana.say(community.vent, POST))
        community.wait(minutes=61)
        discord.wait_for(lambda: community.cards)

        assert "No text is sent to any outside service" in community.ana.command("privacy", community.vent).text
    assert query(host, "SELECT extractor FROM responses") == [("local",)]
    assert llm.requests == []


def test_heard_score_uses_it_falls_back_on_a_fault_and_says_so(tmp_path, llm):
    llm.default = lambda request: (fails(400) if request.pair["post"] == "broken" else finds("detached"))(request)
    pairs = "\n".join(json.dumps({"post": post, "reply": REPLY}) for post in (POST, "broken"))

    done = heard(tmp_path, "score", "/dev/stdin", "--json", env=llm.environment(), stdin=pairs)

    served, fallen_back = map(json.loads, done.stdout.splitlines())
    assert (served["extractor"], fallen_back["extractor"]) == ("llm", "local")
    assert [quote["cues"] for quote in served["evidence"]] == [["detached"]]
    assert "1 served; 1 left to the local extractor" in done.stderr


def test_the_bot_uses_it_falls_back_on_a_fault_and_says_so(tmp_path, llm):
    env = llm.environment() | {"HEARD_LOG_LEVEL": "debug"}
    with Discord() as discord, (host := Host(discord, tmp_path, env)).bot:
        community = Community(host)
        assert "outside AI service" in community.set_up().text
        post = community.ana.say(community.vent, POST)
        community.ben.say(community.vent, REPLY, reply_to=post)
        eventually(lambda: query(host, "SELECT extractor FROM responses") == [("llm",)])
        llm.default = fails(500)
        community.cleo.say(community.vent, "lol same", reply_to=post)
        wait_until_held(community.cleo, community.vent, "1 reply")
        community.wait(minutes=61)

        (card,) = discord.wait_for(lambda: community.cards)
        assert "detached" in card.text and "lol same" in card.text
        summary = "1 served; 1 left to the local extractor (1 unreachable)"
        eventually(lambda: summary in community.admin.command("heard status", community.alerts).text)
        assert "outside AI service" in community.ana.command("privacy", community.vent).text
        assert "Emotional support" in community.ben.command("intensity", community.vent, draft="so sorry").text
    assert len(llm.requests) == 2, "a draft never leaves the host"
    assert "The local extractor serves in place of the LLM" in host.bot.output
    for secret in (API_KEY, "cousin"):
        assert secret not in host.bot.output and secret.encode() not in stored_bytes(host)
