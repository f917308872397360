"""The opt-in extractor, which asks an OpenAI-compatible server for a reply's cues. Start with `LlmExtractor`."""

from model.llm.extractor import LlmExtractor
from model.llm.outcomes import Outcome
from model.llm.settings import LlmSettings

__all__ = ["LlmExtractor", "LlmSettings", "Outcome"]
