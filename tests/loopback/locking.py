"""Tests and the server thread share one world, so every change to it holds one lock."""

import functools


def atomic(method):
    """Run a method under its `discord`'s lock."""

    @functools.wraps(method)
    def locked(self, /, *args, **kwargs):
        with self.discord.lock:
            return method(self, *args, **kwargs)

    return locked
