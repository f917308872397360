"""One server's jobs, run in order by a task that exists only while there are any."""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Awaitable, Callable
from itertools import count

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]

_ATTEMPTS = 3
_LONGEST_PAUSE_SECONDS = 30


class Worker:
    def __init__(self) -> None:
        self.jobs: deque[Job] = deque()
        self._task: asyncio.Task[None] | None = None

    def add(self, job: Job) -> None:
        self.jobs.append(job)
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._work())

    async def run(self, job: Job) -> None:
        """Adds a job and waits for its turn to pass. Raises what it raises."""
        outcome = asyncio.get_running_loop().create_future()

        async def reporting() -> None:
            try:
                await job()
            except Exception as error:
                outcome.set_exception(error)
            else:
                outcome.set_result(None)

        self.add(reporting)
        await asyncio.shield(outcome)

    async def drain(self) -> None:
        if self._task:
            await self._task

    async def _work(self) -> None:
        while self.jobs:
            await persist(self.jobs.popleft())


async def persist(job: Job) -> None:
    """A locked or full database is waited out. Any other fault gets a few tries, and never stops the next job."""
    for attempt in count(1):
        try:
            return await job()
        except sqlite3.OperationalError as error:
            log.error("The database cannot be used (%s); trying again", error)
        except Exception:
            log.exception("A job failed (attempt %s of %s)", attempt, _ATTEMPTS)
            if attempt >= _ATTEMPTS:
                return None
        await asyncio.sleep(min(0.1 * 2 ** min(attempt, 10), _LONGEST_PAUSE_SECONDS))
    return None
