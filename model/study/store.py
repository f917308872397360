"""Keeps finished work in the output folder, under names made from what it depended on."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from rich.progress import Progress

from model.training.rows import Row

Answer = dict[str, Any]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Journal:
    """Answers about pairs, each written down as it comes. Without a folder nothing is kept."""

    folder: Path | None
    progress: Progress

    def answers(
        self, topic: str, source: object, rows: Sequence[Row], ask: Callable[[Row], Answer | None], workers: int = 1
    ) -> list[Answer | None]:
        """Asks only about pairs that this source has not answered before. None is no answer, and is not kept."""
        path = self.folder and self.folder / f"{topic}-{digest(source)}.jsonl"
        known, lock = _read(path), Lock()
        keys = [digest(row.post, row.reply) for row in rows]
        new = {key: row for key, row in zip(keys, rows, strict=True) if key not in known}

        def learn(key: str) -> None:
            if (answer := ask(new[key])) is None:
                return
            known[key] = answer
            if path:
                with lock, path.open("a", encoding="utf-8") as file:
                    # The break comes first, to end a line that an interruption left unfinished.
                    file.write("\n" + json.dumps({key: answer}))

        task = self.progress.add_task(topic.replace("-", " ").capitalize(), total=len(new))
        pool = ThreadPoolExecutor(workers)
        try:
            for _ in pool.map(learn, new):
                self.progress.advance(task)
        finally:
            pool.shutdown(cancel_futures=True)
        self.progress.remove_task(task)
        return [known.get(key) for key in keys]


def _read(path: Path | None) -> dict[str, Answer]:
    known: dict[str, Answer] = {}
    for line in path.read_bytes().splitlines() if path and path.exists() else ():
        with suppress(ValueError):
            known |= json.loads(line)
    return known
