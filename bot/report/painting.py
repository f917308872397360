"""Runs the painter in a process that ends at once, because matplotlib never gives back the memory that it takes."""

import asyncio
import logging
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from pathlib import Path
from typing import Self

from bot.report.charts import Sheets

log = logging.getLogger(__name__)

_LONGEST_SECONDS = 60
# Python looks for packages in the working folder first, and the operator's may hold another `bot`.
_OUR_FOLDER = Path(__file__).parents[2]


class Painter:
    """It paints once."""

    _process: Process | None = None

    async def __aenter__(self) -> Self:
        with suppress(OSError):
            self._process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", "bot.report.painter", cwd=_OUR_FOLDER, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
            )
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()

    async def paint(self, caption: str, sheets: Sheets) -> dict[str, bytes]:
        """Each sheet as a PNG, or none if that fails: a report without its charts is better than no report."""
        if not sheets:
            return {}
        if self._process:
            with suppress(TimeoutError):
                order = pickle.dumps((caption, sheets))
                images, _ = await asyncio.wait_for(self._process.communicate(order), _LONGEST_SECONDS)
                if self._process.returncode == 0:
                    return dict(pickle.loads(images))
        log.error("The charts could not be painted, so a report went without them")
        return {}
