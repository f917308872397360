"""Runs the calls in the background, within their limits, and keeps count of how they end."""

import asyncio
import logging
import threading
from collections import Counter
from concurrent.futures import Future
from pathlib import Path

from model.findings import Findings
from model.llm.cap import DailyCap
from model.llm.isolation import silence_sdk_loggers, without_openai_variables
from model.llm.outcomes import Fallback, Outcome
from model.llm.pause import Pause
from model.llm.prompt import Question, make_question
from model.llm.settings import LlmSettings

log = logging.getLogger(__name__)

MAX_WAITING = 200


class LlmExtractor:
    """Asks an LLM for the findings that `Scorer.score` takes. Safe to share between threads."""

    def __init__(self, settings: LlmSettings, usage_file: Path | None) -> None:
        """Without a `usage_file`, the daily cap counts only this extractor's calls."""
        with without_openai_variables():
            from model.llm.client import ChatClient

            self._client = ChatClient(settings)
        silence_sdk_loggers()
        self.settings = settings
        self.tally: Counter[Outcome] = Counter()
        self._cap = DailyCap(settings.daily_calls, usage_file)
        self._pause = Pause()
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._pending: list[Future[Findings | None]] = []
        self._closed = False
        self._lock = threading.RLock()
        # Unlike a pool of threads, a loop can drop a call at its deadline or on closing.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="llm", daemon=True)
        self._thread.start()

    def submit(self, post: str, reply: str) -> Future[Findings | None]:
        """Never waits for the server. A result of None means that the local extractor must serve."""
        with self._lock:
            if self._closed:
                return _no_findings()
            self._pending = [future for future in self._pending if not future.done()]
            if len(self._pending) >= self.settings.concurrency + MAX_WAITING:
                self._fall_back(Fallback(Outcome.BUSY))
                return _no_findings()
            self._pending.append(asyncio.run_coroutine_threadsafe(self._extract(post, reply), self._loop))
            return self._pending[-1]

    def summary(self) -> str:
        """One line for operators."""
        with self._lock:
            tally = self.tally.copy()
        parts = [f"{tally.pop(Outcome.SERVED, 0)} served"]
        if tally:
            causes = ", ".join(f"{count} {outcome}" for outcome, count in tally.most_common())
            parts.append(f"{tally.total()} left to the local extractor ({causes})")
        parts.append(f"{self._cap.used} of {self._cap.limit} calls used today")
        if cause := self._pause.cause:
            parts.append(f"paused ({cause})")
        return f"LLM extractor ({self.settings.model}): {'; '.join(parts)}"

    def close(self) -> None:
        """Drops the calls in flight. Their results, and those of any later pair, are None."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _extract(self, post: str, reply: str) -> Findings | None:
        try:
            question = make_question(post, reply)
            if not question.numbers:
                return None
            async with self._slots:
                findings = await self._ask(question)
        except Fallback as fallback:
            self._pause.after_failure(fallback)
            self._fall_back(fallback)
            return None
        except asyncio.CancelledError:
            # Whoever still waits when the extractor closes needs a result, not an error.
            return None
        self._pause.after_success()
        self._count(Outcome.SERVED)
        return findings

    async def _ask(self, question: Question) -> Findings:
        if cause := self._pause.cause:
            raise Fallback(cause, "calls are paused")
        if not self._cap.take():
            raise Fallback(Outcome.OVER_CAP)
        return await self._client.ask(question)

    async def _shut_down(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._client.close()
        await self._loop.shutdown_asyncgens()

    def _fall_back(self, fallback: Fallback) -> None:
        log.warning("The local extractor serves in place of the LLM: %s", str(fallback))
        self._count(fallback.outcome)

    def _count(self, outcome: Outcome) -> None:
        with self._lock:
            self.tally[outcome] += 1


def _no_findings() -> Future[Findings | None]:
    future: Future[Findings | None] = Future()
    future.set_result(None)
    return future
