"""The HTTP side: reading, recording, authorising and routing requests, and injecting faults."""

import json
import logging
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus

from aiohttp import web

from . import spec
from .errors import ApiError
from .messages import File
from .routes import ROUTES

log = logging.getLogger(__name__)

PREFIX = "/api/v10"
RETRY_SECONDS = 0.05
RATE_LIMIT_HEADERS = {
    # Without Via, discord.py takes a 429 for a Cloudflare ban.
    "Via": "1.1 google",
    "Retry-After": "1",
    "X-RateLimit-Limit": "5",
    "X-RateLimit-Remaining": "0",
    "X-RateLimit-Reset-After": str(RETRY_SECONDS),
    "X-RateLimit-Scope": "user",
}


@dataclass
class Request:
    """One request from the bot, and the status that it got."""

    method: str
    path: str
    query: dict
    received_at: float = field(default_factory=time.monotonic, repr=False)
    body: dict | list | None = None
    files: list = field(default_factory=list, repr=False)
    status: int | None = None


@dataclass
class Fault:
    """An error waiting for the next `times` requests that match."""

    method: str
    path_regex: str
    status: int
    times: float
    after_effect: bool
    then: Callable | None

    def matches(self, request):
        """Whether the fault is still armed, and meant for this request."""
        return self.times > 0 and self.method == request.method and re.search(self.path_regex, request.path)

    def cancel(self):
        """Let matching requests through again."""
        self.times = 0

    def body(self):
        """What Discord sends with this status."""
        if self.status == HTTPStatus.TOO_MANY_REQUESTS:
            return {"message": "You are being rate limited.", "retry_after": RETRY_SECONDS, "global": False}
        if self.status == HTTPStatus.FORBIDDEN:
            return {"code": 50013, "message": "Missing Permissions"}
        return {"code": 0, "message": f"{self.status}: injected fault"}


async def handle(discord, http_request):
    """Serve one REST request."""
    request = await _read(http_request)
    with discord.lock:
        fault = next((fault for fault in discord.faults if fault.matches(request)), None)
        if fault is None or fault.after_effect:
            request.status, body = _answer(discord, request, http_request.headers.get("Authorization"))
        if fault:
            fault.times -= 1
            request.status, body = fault.status, fault.body()
        discord.requests.append(request)
        encoded = json.dumps(body).encode()
    if fault and fault.then:
        fault.then()
    if request.status == HTTPStatus.NO_CONTENT:
        return web.Response(status=request.status)
    headers = RATE_LIMIT_HEADERS if request.status == HTTPStatus.TOO_MANY_REQUESTS else {}
    # With a charset after it, discord.py would not take the type for JSON.
    return web.Response(status=request.status, body=encoded, headers=headers | {"Content-Type": "application/json"})


async def _read(http_request):
    request = Request(http_request.method, http_request.path.removeprefix(PREFIX), dict(http_request.query))
    if http_request.content_type == "application/json" and http_request.can_read_body:
        request.body = await http_request.json()
    elif http_request.content_type == "multipart/form-data":
        async for part in await http_request.multipart():
            if part.name == "payload_json":
                request.body = json.loads(await part.read())
            else:
                request.files.append(File(part.filename, bytes(await part.read())))
    return request


def _answer(discord, request, authorization):
    try:
        body = _route(discord, request, authorization)
    except ApiError as error:
        if error.violation:
            discord.violations.append(f"{request.method} {request.path}: {error}")
        return error.status, error.body
    except Exception as error:
        # The bot would swallow a bare 500, and the test would pass for the wrong reason.
        log.exception("The loopback server failed")
        discord.violations.append(f"{request.method} {request.path} broke the server: {error!r}")
        return HTTPStatus.NOT_IMPLEMENTED, {"code": 0, "message": "The loopback server failed"}
    return HTTPStatus.NO_CONTENT if body is None else HTTPStatus.OK, body


def _route(discord, request, authorization):
    for method, template, pattern, handler in ROUTES:
        if method == request.method and (match := pattern.fullmatch(request.path)):
            # An interaction's routes are authorised by the token in their path.
            if "_token}" not in template and authorization != f"Bot {discord.token}":
                raise ApiError(401, 0, "401: Unauthorized")
            values = match.groupdict()
            spec.check(template, values, request)
            ids = {name: int(value) for name, value in values.items() if name.endswith("_id")}
            return handler(discord, request, **values | ids)
    raise ApiError(404, 0, "unknown route", violation=True)
