"""Leaves a failing server alone for a while, so that each pair does not wait to find that out."""

from time import monotonic

from model.llm.outcomes import Fallback, Outcome

FIRST_SECONDS = 15.0
LONGEST_SECONDS = 300.0


class Pause:
    """Doubles for as long as the server keeps failing."""

    def __init__(self) -> None:
        self._cause: Outcome | None = None
        self._until = 0.0
        self._next_seconds = FIRST_SECONDS

    @property
    def cause(self) -> Outcome | None:
        """Why calls are paused, or None if they are not."""
        return self._cause if monotonic() < self._until else None

    def after_failure(self, fallback: Fallback) -> None:
        # Calls that were in flight together fail together, and count once.
        if fallback.pause_seconds is None or self.cause:
            return
        seconds = min(max(self._next_seconds, fallback.pause_seconds), LONGEST_SECONDS)
        self._cause, self._until, self._next_seconds = fallback.outcome, monotonic() + seconds, 2 * seconds

    def after_success(self) -> None:
        self._next_seconds = FIRST_SECONDS
