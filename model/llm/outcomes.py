"""How a request for findings can end."""

from enum import StrEnum


class Outcome(StrEnum):
    """Anything but `SERVED` leaves the pair to the local extractor."""

    SERVED = "served"
    REFUSED = "refused"
    MALFORMED = "malformed"
    RATE_LIMITED = "rate limited"
    TIMED_OUT = "timed out"
    UNREACHABLE = "unreachable"
    REJECTED = "rejected key or request"
    OVER_CAP = "over the daily cap"
    BUSY = "busy"
    TOO_LONG = "too long"


class Fallback(Exception):
    """The LLM gave no findings. It holds nothing that a member or the server wrote, so it is safe to log."""

    def __init__(self, outcome: Outcome, detail: str = "", pause_seconds: float | None = None) -> None:
        """`pause_seconds` marks a fault that the next pair would meet too, and is the least time to wait."""
        super().__init__(f"{outcome} ({detail})" if detail else outcome.value)
        self.outcome = outcome
        self.pause_seconds = pause_seconds
