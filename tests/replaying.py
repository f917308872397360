"""Messages for tests that need no Discord."""

from datetime import UTC, datetime

from bot.events import Message

GUILD, CHANNEL = 1, 2
START = datetime(2026, 11, 2, 12, tzinfo=UTC)


def message(text, **fields):
    defaults = {"id": 100, "place_id": CHANNEL, "author_id": 1, "names": ("ana",), "sent_at": START}
    return Message(guild_id=GUILD, channel_id=CHANNEL, text=text, **defaults | fields)
