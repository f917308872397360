"""Scores a file of pairs, in order, in bounded memory."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from model import InputError, Score, Scorer
from model.llm import LlmExtractor
from model.runtime import MAX_TEXT_CHARS
from model.tables import read_records

_WAITING_ON_LLM = 64


class Pair(NamedTuple):
    id: str
    post: str
    reply: str | None


def checked_pairs(path: Path) -> tuple[Iterable[Pair], int]:
    """The rows and their number. Any bad one is found before the first is scored."""
    if path.is_file():
        return read_pairs(path), sum(1 for _ in read_pairs(path))
    pairs = list(read_pairs(path))  # A pipe can be read only once.
    return pairs, len(pairs)


def read_pairs(path: Path) -> Iterator[Pair]:
    """A row with no id gets its number."""
    for number, record in enumerate(read_records(path), 1):
        if "reply" not in record.fields:
            raise InputError(f"{record.place}: there is no `reply` (or `comment`).")
        pair = Pair(record.text("id").strip() or str(number), record.text("post"), record.text("reply"))
        if max(len(pair.post), len(pair.reply or "")) > MAX_TEXT_CHARS:
            raise InputError(f"{record.place}: the text is over the limit of {MAX_TEXT_CHARS:,} characters.")
        yield pair


def score_pairs(scorer: Scorer, llm: LlmExtractor | None, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Score]]:
    read_post = lru_cache(64)(scorer.read)

    def score(pair: Pair) -> tuple[Pair, Score]:
        findings = llm.submit(pair.post, pair.reply).result() if llm and pair.reply else None
        return pair, scorer.score(pair.post and read_post(pair.post), pair.reply or "", findings)

    workers = _WAITING_ON_LLM if llm else min(os.cpu_count() or 1, 8)
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[tuple[Pair, Score]]] = deque()
        for pair in pairs:
            running.append(pool.submit(score, pair))
            if len(running) > 4 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
