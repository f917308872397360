"""A loopback Discord: a REST and gateway server that an unmodified discord.py bot logs in to."""

from .errors import Refused
from .messages import File
from .process import BotProcess
from .server import Discord

__all__ = ["BotProcess", "Discord", "File", "Refused"]
