"""Keeps the OpenAI SDK from reading the environment and from writing to the log."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

_SDK_LOGGERS = ("openai", "httpx", "httpcore", "httpx2", "httpcore2")


@contextmanager
def without_openai_variables() -> Iterator[None]:
    """The SDK reads these on import and in its constructor, and no argument turns that off."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def silence_sdk_loggers() -> None:
    """Depending on their version, they log whole requests, headers or what the server said."""
    for name in _SDK_LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
