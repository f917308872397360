"""Logging that cannot hold members' text or the token, at any level."""

import logging
import re
import traceback
from collections import deque
from datetime import datetime
from typing import Any

from bot import clock

_OURS = ("bot", "cogs", "model", "storage")
_PLACEHOLDER = re.compile(r"%[-.\d]*[sdfr]")

recent_faults: deque[tuple[datetime, str]] = deque(maxlen=50)
"""When each was, and its kind. It holds no ids, so any server may be shown it."""


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        """A library's values may be payloads, or addresses that hold a user's id or an interaction's token."""
        if record.name.partition(".")[0] not in _OURS:
            record.message = _PLACEHOLDER.sub("…", str(record.msg).partition("\n")[0])
        return super().formatMessage(record)

    def formatException(self, ei: Any) -> str:
        """Where it was raised, without its message, which may repeat the text that caused it."""
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")


class _Remembering(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        kind = record.exc_info[0] if record.exc_info else None
        recent_faults.append((clock.now(), kind.__name__ if kind else record.name))


def set_up_logging(level: str) -> None:
    """Libraries stay at warnings, because at debug level discord.py logs whole messages."""
    stream = logging.StreamHandler()
    stream.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[stream, _Remembering(logging.ERROR)], force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel(level.upper())
