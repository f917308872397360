"""A level at a glance, without relying on colour."""

from model import Level


def dots(level: Level) -> str:
    return ("●" * (level.rank + 1)).ljust(len(Level), "○")
