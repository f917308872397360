"""What an operator chooses about the LLM extractor."""

import re
from dataclasses import dataclass, field

from model.errors import InputError

_WEB_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/\S*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class LlmSettings:
    """Where to ask and how much. Without a `base_url` it is OpenAI; a server with no key takes an empty one."""

    base_url: str | None
    api_key: str = field(repr=False)
    model: str
    timeout_seconds: float = 20.0
    concurrency: int = 4
    daily_calls: int = 2000

    def __post_init__(self) -> None:
        if not self.model:
            raise InputError("The LLM extractor needs a model: set HEARD_LLM_MODEL.")
        if not self.base_url and not self.api_key:
            raise InputError("Set HEARD_LLM_API_KEY to use OpenAI, or HEARD_LLM_BASE_URL to use another server.")
        if self.base_url and not _WEB_ADDRESS.fullmatch(self.base_url):
            raise InputError("HEARD_LLM_BASE_URL must be an address such as http://127.0.0.1:8080/v1.")
        if not re.fullmatch(r"[!-~]*", self.api_key):
            raise InputError("HEARD_LLM_API_KEY holds a space or a character that no key has. Copy it again.")
        if not self.timeout_seconds > 0 or self.concurrency < 1 or self.daily_calls < 0:
            raise InputError("The LLM time-out and concurrency must be above 0, and the daily calls 0 or more.")
