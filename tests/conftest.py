import pytest

from model import Scorer
from tests.community import Community, Host
from tests.loopback import Discord


@pytest.fixture(scope="session")
def scorer():
    return Scorer()


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """One bot process for a whole module, since starting it takes longer than most tests."""
    with Discord() as discord:
        host = Host(discord, tmp_path_factory.mktemp("host"))
        with host.bot:
            yield host


@pytest.fixture
def newcomer(host):
    """A server that Heard has just been invited to."""
    if not host.bot.running:
        host.bot.start()
    printed, violations = len(host.bot.output), len(host.discord.violations)
    community = Community(host)
    yield community
    community.guild.remove_bot()
    assert host.discord.violations[violations:] == []
    assert "  File " not in host.bot.output[printed:]


@pytest.fixture
def community(newcomer):
    """A server that Heard has been set up for."""
    assert "Heard is set up" in newcomer.set_up().text
    return newcomer
