"""A loopback server for OpenAI's chat API that records each request and answers from a script."""

import json
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from model.llm import LlmSettings

API_KEY = "fake-llm-key"
MODEL = "fake-model"
SERVER_MESSAGE = "words from the server"
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    text: str

    @property
    def body(self) -> Any:
        return json.loads(self.text)

    @property
    def pair(self) -> Any:
        """The `post`, and the `reply` as sentences by number."""
        return json.loads(self.body["messages"][-1]["content"])


@dataclass(frozen=True)
class Response:
    body: str = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    endless: bool = False
    """Sends white space for ever in place of the body, as some gateways do while a model works."""


Step = Callable[[Request], Response | None]
"""How to answer one request. None drops the connection."""


def sends(response: Response | None) -> Step:
    return lambda _: response


def says(content: str | None, *, refusal: str | None = None, finish_reason: str = "stop") -> Step:
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choices = [{"index": 0, "message": message, "finish_reason": finish_reason}]
    return sends(Response(json.dumps({"object": "chat.completion", "model": MODEL, "choices": choices})))


def finds(*cues: str, post_sentiment: int = 0, reply_sentiment: int = 0) -> Step:
    """Puts the same cues on every sentence."""
    return lambda request: says(answer(dict.fromkeys(request.pair["reply"], cues), post_sentiment, reply_sentiment))(
        request
    )


def fails(status: int, headers: Mapping[str, str] | None = None, code: str | None = None) -> Step:
    return sends(Response(json.dumps({"error": {"message": SERVER_MESSAGE, "code": code}}), status, headers or {}))


def answer(sentences: Mapping[str, Sequence[str]], post_sentiment: object = 0, reply_sentiment: object = 0) -> str:
    return json.dumps({"sentences": sentences, "post_sentiment": post_sentiment, "reply_sentiment": reply_sentiment})


class FakeLlm(ThreadingHTTPServer):
    """Use it in a `with`. It answers from `script`, then with `default`; `gate.clear()` holds answers back."""

    def __init__(self, default: Step | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.default = default or finds()
        self.script: deque[Step] = deque()
        self.requests: list[Request] = []
        self.most_at_once = 0
        self.gate = threading.Event()
        self.gate.set()
        self.stopped = threading.Event()
        self._at_once = 0
        self._arrival = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self.gate.set()
        self.shutdown()
        self.server_close()

    def settings(self, **changes: Any) -> LlmSettings:
        return LlmSettings(**{"base_url": self.url, "api_key": API_KEY, "model": MODEL, **changes})

    def environment(self) -> dict[str, str]:
        """The variables that point a `heard` command at this server."""
        return {
            "HEARD_EXTRACTOR": "llm",
            "HEARD_LLM_BASE_URL": self.url,
            "HEARD_LLM_API_KEY": API_KEY,
            "HEARD_LLM_MODEL": MODEL,
        }

    def wait_for_requests(self, count: int) -> None:
        with self._arrival:
            assert self._arrival.wait_for(lambda: len(self.requests) >= count, PATIENCE_SECONDS)

    def respond(self, request: Request) -> Response | None:
        with self._arrival:
            self.requests.append(request)
            step = self.script.popleft() if self.script else self.default
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            self._arrival.notify_all()
        self.gate.wait()
        with self._arrival:
            self._at_once -= 1
        return step(request)


class _Handler(BaseHTTPRequestHandler):
    server: FakeLlm

    def do_POST(self) -> None:
        # The client hangs up when it times out or closes.
        with suppress(ConnectionError):
            length = int(self.headers["Content-Length"])
            body = self.rfile.read(length)
            headers = {name.lower(): value for name, value in self.headers.items()}
            if len(body) == length and (response := self.server.respond(Request(self.path, headers, body.decode()))):
                self._send(response)

    def _send(self, response: Response) -> None:
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        while response.endless and not self.server.stopped.wait(0.01):
            self.wfile.write(b" ")
        self.wfile.write(response.body.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keeps test output quiet."""
