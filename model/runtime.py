"""The three int8 and float graphs of a model, on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from model import weights
from model.errors import InputError
from model.markup import readable_sentences
from model.reading import MESSAGE_HEADS, NO_POST, Reading, merge, softmax
from model.windows import Floats, Window, Windower

MAX_TEXT_CHARS = 200_000
_HEAD_ENDS = np.cumsum(list(MESSAGE_HEADS.values()))[:-1]


class Runtime:
    """Each text is run alone, so no result depends on what else is being scored. Safe to share between threads."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._windower = Windower(Tokenizer.from_file(str(folder / weights.TOKENIZER)))
        self._reader = _session(folder / weights.READER, threads)
        self._extractor = _session(folder / weights.EXTRACTOR, 1)
        self._classifier = _session(folder / weights.CLASSIFIER, 1)

    def read(self, text: str) -> Reading:
        if len(text) > MAX_TEXT_CHARS:
            raise InputError(f"A text of {len(text):,} characters is over the limit of {MAX_TEXT_CHARS:,}.")
        sentences = readable_sentences(text)
        windows = self._windower.windows(sentences.values() or ["."])
        parts = [self._read_window(window) for window in windows]
        numbers = [number for window in windows for number, _, _ in window.runs]
        _, firsts, counts = np.unique(numbers, return_index=True, return_counts=True)
        sums = np.add.reduceat(np.concatenate([part.vectors for part in parts]), firsts)
        vectors = (sums / counts[:, None]).astype(np.float32)[: len(sentences)]
        return merge(parts, text, list(sentences), vectors)

    def _read_window(self, window: Window) -> Reading:
        inputs = {"ids": np.array([window.ids], np.int64), "pooling": window.pooling()}
        vectors, logits, topic = self._reader.run(None, inputs)
        need, risk, role, sentiments = map(softmax, np.split(logits, _HEAD_ENDS))
        return Reading(" " * len(window.ids), [], vectors, topic, need, risk, role, sentiments)

    def cue_probabilities(self, post: Reading | None, reply: Reading) -> Floats:
        """A row for each sentence of the reply and a column for each cue."""
        (logits,) = self._extractor.run(None, {"reply": reply.vectors, "relevance": _relevance(post, reply)})
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)

    def level_logits(self, post: Reading | None, reply: Reading, findings: list[float]) -> Floats:
        inputs = {
            "reply": reply.vectors,
            "post": post.vectors.mean(0) if post else np.zeros_like(reply.vectors[0]),
            "relevance": _relevance(post, reply),
            "findings": np.array(findings, np.float32),
        }
        return np.asarray(self._classifier.run(None, inputs)[0])


def _relevance(post: Reading | None, reply: Reading) -> Floats:
    return np.array((post.topic @ reply.topic, 0.0) if post else NO_POST, np.float32)


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle workers would otherwise spin between messages and take the event loop's core.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
