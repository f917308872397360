"""Labels rows with an extractor's cues and sentiments, and with a Heard model's need and risk."""

import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from model.errors import InputError
from model.llm import LlmExtractor
from model.markup import readable_sentences
from model.scorer import Scorer
from model.study.store import Answer, Journal
from model.training.rows import Row
from model.weights import MANIFEST, READER, find_weights

_OF_POST = ("need", "risk", "post_sentiment")
_OF_REPLY = ("sentences", "reply_sentiment")
# Past this share it is an outage or the daily cap, and the result could not be called the LLM's.
_MOST_UNANSWERED = 0.1


class Filler:
    """With an LLM, its cues and sentiments replace those of the Heard model that `source` names."""

    def __init__(self, source: str | Path | None, llm: LlmExtractor | None, journal: Journal) -> None:
        self._source, self._llm, self._journal = source, llm, journal

    @property
    def note(self) -> str:
        if self._llm:
            return f"Predicted cues come from the LLM extractor ({self._llm.settings.model})."
        return "Predicted cues come from Heard's local extractor: on rows that it was trained on, they are in-sample."

    def fill(self, rows: Sequence[Row]) -> list[Row]:
        """The rows with their missing labels filled in. A label that a row has is never changed."""
        lacking = [row for row in rows if _missing(row)]
        found = iter(self._find(lacking, [row for row in lacking if {*_missing(row)} - {"need", "risk"}]))
        return [_with(row, next(found), missing) if (missing := _missing(row)) else row for row in rows]

    def predict(self, rows: Sequence[Row]) -> list[Row]:
        """The rows as they would be filled if they had nothing but text and levels."""
        return self.fill([row.model_copy(update=dict.fromkeys(_OF_POST + _OF_REPLY)) for row in rows])

    def _find(self, rows: list[Row], for_llm: list[Row]) -> list[Answer]:
        if not rows:
            return []
        folder, _ = find_weights(self._source)
        weights = [hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in (MANIFEST, READER)]
        local = self._journal.answers("local-cues", weights, rows, partial(_ask_model, Scorer(folder, threads=1)))
        better = self._from_llm(self._llm, for_llm) if self._llm else {}
        return [(answer or {}) | better.get(id(row), {}) for row, answer in zip(rows, local, strict=True)]

    def _from_llm(self, llm: LlmExtractor, rows: list[Row]) -> dict[int, Answer]:
        pairs = [row for row in rows if readable_sentences(row.reply)]
        source = llm.settings.base_url, llm.settings.model
        answers = self._journal.answers("llm-cues", source, pairs, partial(_ask_llm, llm), llm.settings.concurrency)
        if unanswered := answers.count(None):
            problem = f"The LLM gave no cues for {unanswered:,} of {len(pairs):,} pairs"
            if unanswered > _MOST_UNANSWERED * len(pairs):
                raise InputError(f"{problem}; run this again to go on. {llm.summary()}.")
            self._journal.progress.log(f"{problem}, so those have the local extractor's.")
        return {id(row): answer for row, answer in zip(pairs, answers, strict=True) if answer}


def _missing(row: Row) -> list[str]:
    wanted = (_OF_POST if row.post.strip() else ()) + (_OF_REPLY if row.reply.strip() else ())
    return [name for name in wanted if getattr(row, name) is None]


def _with(row: Row, answer: Answer, names: list[str]) -> Row:
    return Row.model_validate(dict(row) | {name: answer[name] for name in names})


def _ask_model(scorer: Scorer, row: Row) -> Answer:
    score = scorer.score(row.post, row.reply)
    return {
        "sentences": [{"start": quote.start, "end": quote.end, "cues": quote.cues} for quote in score.evidence],
        "reply_sentiment": score.reply_sentiment,
        "post_sentiment": score.post.sentiment,
        "need": score.post.need,
        "risk": score.post.risk,
    }


def _ask_llm(llm: LlmExtractor, row: Row) -> Answer | None:
    if not (findings := llm.submit(row.post, row.reply).result()):
        return None
    sentences = zip(readable_sentences(row.reply), findings.cues, strict=True)
    return {
        "sentences": [{"start": span.start, "end": span.end, "cues": cues} for span, cues in sentences],
        "reply_sentiment": findings.reply_sentiment,
        "post_sentiment": findings.post_sentiment,
    }
