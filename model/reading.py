"""One pass of the encoder over one message. Everything else is worked out from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from model.labels import SENTIMENTS, Need, Risk, Role
from model.sentences import Span
from model.windows import Floats

MESSAGE_HEADS = {"need": len(Need), "risk": len(Risk), "role": len(Role), "sentiment": len(SENTIMENTS)}
# What stands in for the pair's relevance when there is no post.
NO_POST = (0.0, 0.3)


@dataclass(frozen=True, slots=True)
class Reading:
    """A text's sentences with a vector each, and probabilities in the order of the labels."""

    text: str
    spans: list[Span]
    vectors: Floats
    topic: Floats
    need: Floats
    risk: Floats
    role: Floats
    sentiments: Floats

    @property
    def sentiment(self) -> int:
        return SENTIMENTS[int(self.sentiments.argmax())] if self.spans else 0


def softmax(logits: ArrayLike) -> Floats:
    values = np.asarray(logits, np.float32)
    powers = np.exp(values - values.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def join(readings: Sequence[Reading]) -> Reading:
    """Several messages as one text, a line apart, without reading any of them again."""
    starts = np.cumsum([0] + [len(reading.text) + 1 for reading in readings]).tolist()
    spans = [Span(at + s.start, at + s.end) for at, one in zip(starts, readings, strict=False) for s in one.spans]
    text = "\n".join(reading.text for reading in readings)
    return merge(readings, text, spans, np.concatenate([reading.vectors for reading in readings]))


def merge(parts: Sequence[Reading], text: str, spans: list[Span], vectors: Floats) -> Reading:
    """Averages the parts by length, except for risk: one line of it among pages of chat is still risk."""
    weights = np.array([len(part.text) + 1 for part in parts], np.float32)
    weights /= weights.sum()
    topic = weights @ np.stack([part.topic for part in parts])
    at_least = np.stack([part.risk[::-1].cumsum() for part in parts]).max(0)
    return Reading(
        text=text,
        spans=spans,
        vectors=vectors,
        topic=topic / np.linalg.norm(topic),
        need=weights @ np.stack([part.need for part in parts]),
        risk=np.diff(at_least, prepend=np.float32(0))[::-1],
        role=weights @ np.stack([part.role for part in parts]),
        sentiments=weights @ np.stack([part.sentiments for part in parts]),
    )
