"""The daily limit on calls, shared through a file by restarts and by processes that run side by side."""

import logging
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

log = logging.getLogger(__name__)

_LOCK_SECONDS = 2


class _Usage(BaseModel, frozen=True):
    day: date
    calls: int


def today() -> date:
    return datetime.now(UTC).date()


class DailyCap:
    """Counts a call before it is made, since a failed one may be billed too."""

    def __init__(self, limit: int, file: Path | None) -> None:
        self.limit = limit
        self._file = file
        self._usage = _Usage(day=today(), calls=0)

    @property
    def used(self) -> int:
        known = [self._usage]
        if self._file:
            with suppress(OSError, ValidationError):
                known.append(_Usage.model_validate_json(self._file.read_bytes()))
        day = today()
        return max((usage.calls for usage in known if usage.day == day), default=0)

    def take(self) -> bool:
        """Uses up one of today's calls, if any is left."""
        if self._file:
            try:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{self._file}.lock", timeout=_LOCK_SECONDS):
                    return self._count(save_to=self._file)
            except OSError:
                log.warning("Cannot write %s, so a restart may reset the LLM extractor's daily cap", self._file)
        return self._count(save_to=None)

    def _count(self, save_to: Path | None) -> bool:
        usage = _Usage(day=today(), calls=self.used + 1)
        if usage.calls > self.limit:
            return False
        if save_to:
            draft = Path(f"{save_to}.new")
            draft.write_text(usage.model_dump_json())
            draft.replace(save_to)
        self._usage = usage
        return True
