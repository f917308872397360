"""The gateway: sessions, shards, events and their replay."""

import asyncio
import json
import secrets
from contextlib import suppress

from aiohttp import WSMsgType, web

from .clock import SEQUENCE_BITS

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
GUILDS, MEMBERS, PRESENCES, GUILD_MESSAGES, MESSAGE_CONTENT = 1 << 0, 1 << 1, 1 << 8, 1 << 9, 1 << 15
TRY_AGAIN, BAD_TOKEN, BAD_SHARD, DISALLOWED_INTENT = 4000, 4004, 4010, 4014
# Not one of Discord's: see settling.py.
SETTLED = 100


class Connection:
    """One websocket, which any thread may write to; frames leave in order."""

    def __init__(self, socket):
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._outbox = asyncio.Queue()

    def send(self, frame):
        """Queue a frame of JSON text, or a close code."""
        self._loop.call_soon_threadsafe(self._outbox.put_nowait, frame)

    def send_op(self, op, data=None):
        """Queue a frame that is not an event."""
        self.send(json.dumps({"op": op, "d": data}))

    async def pump(self):
        """Write queued frames until a close code comes up."""
        with suppress(ConnectionError):
            while isinstance(frame := await self._outbox.get(), str):
                await self._socket.send_str(frame)
            await self._socket.close(code=frame)


class Session:
    """What an IDENTIFY opens; it goes on collecting events while its connection is down."""

    def __init__(self, connection, shard, intents):
        self.id = secrets.token_hex(8)
        self.connection = connection
        self.shard = shard
        self.intents = intents
        self.frames = []

    def covers(self, guild):
        """Whether the guild is on this session's shard."""
        index, count = self.shard
        return (guild.id >> SEQUENCE_BITS) % count == index

    def send(self, event, payload):
        """Number an event and send it, as far as the intents allow."""
        if event.startswith("MESSAGE_"):
            if not self.intents & GUILD_MESSAGES:
                return
            if "content" in payload and not self.intents & MESSAGE_CONTENT:
                payload = payload | {"content": "", "embeds": [], "attachments": [], "components": []}
        elif event.startswith(("GUILD_", "CHANNEL_", "THREAD_")) and not self.intents & GUILDS:
            return
        self.frames.append(json.dumps({"op": DISPATCH, "t": event, "s": len(self.frames) + 1, "d": payload}))
        if self.connection:
            self.connection.send(self.frames[-1])


class Gateway:
    """All sessions; `identifies` and `resumes` count the ones that succeeded."""

    def __init__(self, discord):
        self.discord = discord
        self.sessions = {}
        self.connections = set()
        self.identifies = 0
        self.resumes = 0
        self.reachable = True
        self.last_event = None
        self.held_events = None
        self.settled = set()

    def serves(self, guild):
        """Whether a connected session covers the guild."""
        return any(session.connection and session.covers(guild) for session in self.sessions.values())

    def dispatch(self, guild, event, payload):
        """Send an event to the guild's shard."""
        self.last_event = (guild, event, payload)
        if self.held_events is not None:
            self.held_events.append(self.last_event)
            return
        for session in self.sessions.values():
            if session.covers(guild):
                session.send(event, payload)

    def ask_to_settle(self, request):
        """Whether a session that reads messages was there to be asked."""
        asked = [one for one in self.sessions.values() if one.connection and one.intents & GUILD_MESSAGES]
        for session in asked:
            session.send("LOOPBACK_SETTLE", request)
        return bool(asked)

    def drop(self, *, resumable):
        """Close every connection, and forget the sessions unless they may be resumed."""
        for connection in self.connections:
            connection.send(TRY_AGAIN)
        for session in self.sessions.values():
            session.connection = None
        if not resumable:
            self.sessions.clear()

    async def handle(self, request):
        """Serve one websocket, in text frames, which discord.py reads whatever compression it asked for."""
        while not self.reachable:
            await asyncio.sleep(0.01)
        socket = web.WebSocketResponse(timeout=0.5, compress=False)
        await socket.prepare(request)
        connection = Connection(socket)
        pump = asyncio.create_task(connection.pump())
        connection.send_op(HELLO, {"heartbeat_interval": 41250})
        with self.discord.lock:
            self.connections.add(connection)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    with self.discord.lock:
                        self._receive(connection, frame.json())
        finally:
            with self.discord.lock:
                self.connections.remove(connection)
                for session in self.sessions.values():
                    if session.connection is connection:
                        session.connection = None
            connection.send(TRY_AGAIN)
            await pump
        return socket

    def _receive(self, connection, frame):
        op, data = frame["op"], frame["d"]
        if op == HEARTBEAT:
            connection.send_op(HEARTBEAT_ACK)
        elif op == SETTLED:
            self.settled.add(data)
        elif op in (IDENTIFY, RESUME) and data["token"] != self.discord.token:
            connection.send(BAD_TOKEN)
        elif op == IDENTIFY:
            self._identify(connection, data)
        elif op == RESUME:
            self._resume(connection, data)

    def _identify(self, connection, data):
        switched_off = MEMBERS | PRESENCES | (0 if self.discord.message_content else MESSAGE_CONTENT)
        index, count = shard = data.get("shard", [0, 1])
        if data["intents"] & switched_off:
            connection.send(DISALLOWED_INTENT)
            return
        if not 0 <= index < count:
            connection.send(BAD_SHARD)
            return

        session = Session(connection, shard, data["intents"])
        # A restarted bot never resumes its old session, which would otherwise collect events for ever.
        self.sessions = {id: old for id, old in self.sessions.items() if old.connection or old.shard != shard}
        self.sessions[session.id] = session
        guilds = [guild for guild in self.discord.guilds.values() if guild.has_bot and session.covers(guild)]
        ready = {
            "v": 10,
            "session_id": session.id,
            "resume_gateway_url": self.discord.gateway_url,
            "shard": shard,
            "user": self.discord.user.payload(),
            "application": {"id": str(self.discord.user.id), "flags": 0},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
        }
        session.send("READY", ready)
        for guild in guilds:
            # Without this key, the event would mean that the bot has just joined.
            session.send("GUILD_CREATE", guild.payload() | {"unavailable": False})
        self.identifies += 1

    def _resume(self, connection, data):
        session = self.sessions.get(data["session_id"])
        if session is None:
            connection.send_op(INVALID_SESSION, False)
            return
        session.connection = connection
        for frame in session.frames[data["seq"] or 0 :]:
            connection.send(frame)
        session.send("RESUMED", {})
        self.resumes += 1
