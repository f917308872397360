"""Run the real command line against the loopback Discord: `python -m tests.loopback.launch ARGS...`."""

import os
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import yarl
from discord import Client
from discord.gateway import DiscordWebSocket
from discord.http import Route
from discord.state import ConnectionState

from .settling import parse_loopback_settle

GUILD_READY_SECONDS = 0.1


@contextmanager
def redirected(api_url, gateway_url):
    """Point discord.py at a loopback server, and cut short the waits that only the real one needs."""
    initialise = ConnectionState.__init__

    def initialise_impatiently(state, **options):
        initialise(state, **options | {"guild_ready_timeout": GUILD_READY_SECONDS})

    async def identify_at_once(client, shard_id, *, initial=False):
        """Skip the five seconds between identifies."""

    with (
        patch.object(Route, "BASE", api_url),
        patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(gateway_url)),
        patch.object(ConnectionState, "__init__", initialise_impatiently),
        patch.object(Client, "before_identify_hook", identify_at_once),
    ):
        yield


def main():
    """Call `bot.cli.main` with the server's address and clock, both named in the environment."""
    clock_file = Path(os.environ["LOOPBACK_CLOCK_FILE"])
    with (
        redirected(os.environ["LOOPBACK_API_URL"], os.environ["LOOPBACK_GATEWAY_URL"]),
        patch("bot.clock.now", lambda: datetime.fromisoformat(clock_file.read_text())),
        patch.object(ConnectionState, "parse_loopback_settle", parse_loopback_settle, create=True),
    ):
        from bot import cli

        return cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
