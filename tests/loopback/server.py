"""The server, and a test's handle on it."""

import asyncio
import functools
import secrets
import tempfile
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from aiohttp import web

from . import rest
from .clock import MILLISECOND, Clock
from .gateway import Gateway
from .guild import Guild
from .members import Persona, User
from .messages import Message

MONDAY_NOON = datetime(2026, 11, 2, 12, tzinfo=UTC)
LONG_AGO = datetime(2024, 1, 1, tzinfo=UTC)


class Discord:
    """Serves on 127.0.0.1 inside a `with` block; `message_content` is the developer portal's switch."""

    def __init__(self, *, start=MONDAY_NOON, token="loopback-token", message_content=True, shards=1):
        self.token = token
        self.message_content = message_content
        self.shards = shards
        self.lock = threading.RLock()
        self._folder = tempfile.TemporaryDirectory(prefix="loopback-")
        self.clock = Clock(start, Path(self._folder.name) / "now")
        self.user = User(self.clock.snowflake(at=LONG_AGO - timedelta(days=1)), "Heard", bot=True)
        self.gateway = Gateway(self)
        self.guilds = {}
        self.channels = {}
        self.commands = {}
        self.interactions = {}
        self.nonces = {}
        self.faults = []
        self.requests = []
        self.violations = []
        self._webhook_ids = {}

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="loopback-discord", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        return self

    def __exit__(self, *exc_info):
        self.drop_connections(resumable=False)
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._folder.cleanup()

    async def _listen(self):
        app = web.Application()
        app.router.add_get("/gateway", self.gateway.handle)
        app.router.add_route("*", "/{path:.*}", functools.partial(rest.handle, self))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        host, port = self._runner.addresses[0]
        self.url = f"http://{host}:{port}"
        self.api_url = self.url + rest.PREFIX
        self.gateway_url = f"ws://{host}:{port}/gateway"

    @property
    def now(self):
        """The time, which stands still unless moved."""
        return self.clock.now

    def set_time(self, when):
        """Move the clock forward to an aware datetime."""
        with self.lock:
            self.clock.set(when)

    def advance(self, delta):
        """Move the clock forward by a timedelta."""
        self.set_time(self.now + delta)

    def add_guild(self, name, *, id=None):
        """Add a server that has the bot in it; successive servers fall on successive shards."""
        with self.lock:
            id = self.clock.snowflake(id=id, at=LONG_AGO + len(self.guilds) * MILLISECOND)
            guild = self.guilds[id] = Guild(self, id, name)
            guild.invite_bot()
        return guild

    def post_by_webhook(self, channel, text, *, name, application_id=None, **fields):
        """Post through the channel's webhook under any name; `fields` are `id`, `at` and `embeds`."""
        with self.lock:
            webhook_id = self._webhook_ids.setdefault(channel.parent or channel, self.clock.snowflake())
            message = Message(channel, Persona(webhook_id, name), text, **fields)
            message.extra_fields["webhook_id"] = str(webhook_id)
            if application_id:
                message.extra_fields["application_id"] = str(application_id)
            return message.publish()

    def wait_for(self, predicate, timeout=20, *, what="a condition"):
        """Return the predicate's first true result, or raise TimeoutError."""
        deadline = time.monotonic() + timeout
        while True:
            with self.lock:
                if result := predicate():
                    return result
            if time.monotonic() > deadline:
                latest = [(request.method, request.path, request.status) for request in self.requests[-5:]]
                raise TimeoutError(f"waited {timeout} s for {what}; violations: {self.violations}; latest: {latest}")
            time.sleep(0.01)

    def settle(self, timeout=60):
        """Wait until the bot has dealt with every event so far and with one more tick, and is idle."""
        request = secrets.token_hex(8)
        self.wait_for(lambda: self.gateway.ask_to_settle(request), what="the bot to connect")
        self.wait_for(lambda: request in self.gateway.settled, timeout, what="the bot to settle")

    def fail(self, method, path_regex, status, times=1, after_effect=False, *, then=None):
        """Answer matching requests with an error, after carrying them out if asked; `then` runs before the answer."""
        fault = rest.Fault(method, path_regex, status, times, after_effect, then)
        with self.lock:
            self.faults.append(fault)
        return fault

    def drop_connections(self, *, resumable=True):
        """Cut the gateway; the bot comes back to a replay, or to an invalid session and none."""
        with self.lock:
            self.gateway.drop(resumable=resumable)

    @contextmanager
    def outage(self, *, resumable=True):
        """Keep the gateway cut for the block, so that what happens in it surely falls in the gap."""
        self.gateway.reachable = False
        self.drop_connections(resumable=resumable)
        try:
            yield
        finally:
            self.gateway.reachable = True

    def repeat_last_event(self):
        """Deliver the latest gateway event a second time."""
        with self.lock:
            self.gateway.dispatch(*self.gateway.last_event)

    @contextmanager
    def reversed_events(self):
        """Hold the block's gateway events back, then deliver them last first."""
        with self.lock:
            self.gateway.held_events = held = []
        try:
            yield
        finally:
            with self.lock:
                self.gateway.held_events = None
                for event in reversed(held):
                    self.gateway.dispatch(*event)
