"""Packs sentences into encoder windows, so that text of any length is read whole."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

WINDOW_TOKENS = 254

Floats = NDArray[np.float32]


@dataclass
class Window:
    """Token ids, and for each run of them the number of the sentence that it is from."""

    ids: list[int]
    runs: list[tuple[int, int, int]] = field(default_factory=list)

    def pooling(self) -> Floats:
        """A matrix that averages the token states of each run."""
        matrix = np.zeros((len(self.runs), len(self.ids)), np.float32)
        for row, (_, start, end) in enumerate(self.runs):
            matrix[row, start:end] = 1 / (end - start)
        return matrix


class Windower:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # A member who types "</s>" has written text, not a control token.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self._first, self._last = tokenizer.encode("").ids

    def windows(self, sentences: Iterable[str]) -> list[Window]:
        """At least one window. Only a sentence longer than a window is spread over several."""
        windows = [Window([self._first])]
        for number, sentence in enumerate(sentences):
            ids = self.tokenizer.encode(f" {sentence}", add_special_tokens=False).ids or [self._last]
            for at in range(0, len(ids), WINDOW_TOKENS):
                piece = ids[at : at + WINDOW_TOKENS]
                if len(windows[-1].ids) + len(piece) > WINDOW_TOKENS + 1:
                    windows.append(Window([self._first]))
                window = windows[-1]
                window.runs.append((number, len(window.ids), len(window.ids) + len(piece)))
                window.ids += piece
        for window in windows:
            window.ids.append(self._last)
        return windows
