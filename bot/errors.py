"""The error whose message is meant for the person at the keyboard."""

from model import InputError

__all__ = ["InputError"]
