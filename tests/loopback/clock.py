"""The movable clock, and the snowflakes and timestamps that follow it."""

from datetime import UTC, datetime, timedelta

EPOCH = datetime(2015, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)
SEQUENCE_BITS = 22


def time_of(snowflake):
    """When a snowflake was made."""
    return EPOCH + (snowflake >> SEQUENCE_BITS) * MILLISECOND


class Clock:
    """Stands still unless moved, and publishes the time in a file for the bot's process."""

    def __init__(self, start, path):
        self.path = path
        self.now = self._last_stamp = EPOCH
        self._last_ids = {}
        self.set(start)

    def set(self, when):
        """Move forward to an aware datetime."""
        if when < self.now:
            raise ValueError(f"the clock cannot go back from {self.now} to {when}; use Discord(start=...)")
        self.now = when.astimezone(UTC)
        # Renamed into place, so that a reader never sees half a time.
        draft = self.path.with_suffix(".draft")
        draft.write_text(self.now.isoformat())
        draft.replace(self.path)

    def stamp(self):
        """The time, nudged by microseconds so that no two stamps are equal."""
        self._last_stamp = max(self.now, self._last_stamp + timedelta(microseconds=1))
        return self._last_stamp

    def snowflake(self, *, id=None, at=None):
        """Reserve the given id, or make a new one for `at` (by default, now)."""
        if id is None:
            # Counting in the low bits keeps ids increasing without dating anything after the bot's own "now".
            millisecond = ((at or self.now) - EPOCH) // MILLISECOND
            id = self._last_ids.get(millisecond, millisecond << SEQUENCE_BITS) + 1
        id = int(id)
        self._last_ids[id >> SEQUENCE_BITS] = max(id, self._last_ids.get(id >> SEQUENCE_BITS, 0))
        return id
