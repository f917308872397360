"""One chat call for one pair. The only module that imports `openai`."""

import asyncio
from http import HTTPStatus
from typing import Any

import openai

from model.findings import Findings
from model.llm.answer import answer_schema, read_findings
from model.llm.outcomes import Fallback, Outcome
from model.llm.prompt import INSTRUCTIONS, Question
from model.llm.settings import LlmSettings

_OPENAI_HOSTS = (".api.openai.com", ".openai.azure.com")
# Reasoning counts towards the limit, so it is far above the length of any answer.
_MAX_COMPLETION_TOKENS = 8000
_ABOUT_ONE_PAIR = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)


class ChatClient:
    """Gives findings or raises `Fallback`."""

    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._sdk = openai.AsyncOpenAI(
            base_url=settings.base_url or None,
            # The SDK insists on a key, even for a server that has none.
            api_key=settings.api_key or "none",
            max_retries=0,
            # The SDK's time-out is for each read, so a trickle of keep-alive bytes would outlast it.
            timeout=None,
            # A redirect would send members' text somewhere that the operator did not choose.
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )
        self._completions = self._sdk.chat.completions.with_raw_response

    async def ask(self, question: Question) -> Findings:
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                body = await self._call(question)
        except TimeoutError:
            raise Fallback(Outcome.TIMED_OUT, pause_seconds=0) from None
        except openai.APIStatusError as error:
            raise _fallback_for(error) from None
        except Exception as error:
            # Some transport and TLS errors get past the SDK's wrapping, and any message may quote the exchange.
            raise Fallback(Outcome.UNREACHABLE, type(error.__cause__ or error).__name__, pause_seconds=0) from None
        return read_findings(body, question.numbers)

    async def close(self) -> None:
        await self._sdk.close()

    async def _call(self, question: Question) -> bytes:
        response = await self._completions.create(
            model=self._settings.model,
            messages=[{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": question.data}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "findings", "strict": True, "schema": answer_schema(question.numbers)},
            },
            **parameters_for(self._sdk.base_url.host),
        )
        return bytes(response.content)


def parameters_for(host: str) -> dict[str, Any]:
    """Other servers reject OpenAI's own parameters, and reasoning models reject `temperature` and `max_tokens`."""
    if f".{host}".endswith(_OPENAI_HOSTS):
        return {"store": False, "max_completion_tokens": _MAX_COMPLETION_TOKENS}
    return {}


def _fallback_for(error: openai.APIStatusError) -> Fallback:
    status = error.status_code
    detail = f"HTTP {status}"
    retry_after = error.response.headers.get("retry-after", "")
    wait = float(retry_after) if retry_after.isdecimal() else 0
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Fallback(Outcome.RATE_LIMITED, detail, wait)
    if status == HTTPStatus.REQUEST_TIMEOUT:
        return Fallback(Outcome.TIMED_OUT, detail, wait)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Fallback(Outcome.UNREACHABLE, detail, wait)
    if error.code == "content_filter":
        return Fallback(Outcome.REFUSED, detail)
    return Fallback(Outcome.REJECTED, detail, None if status in _ABOUT_ONE_PAIR else wait)
