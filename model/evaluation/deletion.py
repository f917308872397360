"""Checks that the quoted evidence is what a level rests on, by deleting it."""

import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from rich.progress import Progress

from model.evaluation.figures import Estimator, Guess, Ints
from model.evaluation.report import Deletion
from model.labels import Kind, Level
from model.markup import readable_sentences
from model.results import Score
from model.scorer import Scorer
from model.sentences import Span
from model.training.rows import Row


def check_evidence(
    scorer: Scorer, scored: Sequence[tuple[Row, Score]], estimator: Estimator, progress: Progress
) -> Iterator[Deletion]:
    """Covers the replies graded above weak that have at least as many sentences unquoted as quoted."""
    rng = random.Random(0)
    for kind in Kind:
        falls = []
        for row, score in progress.track(scored, description=f"Deleting {kind} evidence"):
            level = score.grade(kind).level
            quoted = [Span(quote.start, quote.end) for quote in score.evidence_for(kind)]
            others = [span for span in readable_sentences(row.reply) if span not in quoted]
            if level is Level.WEAK or len(others) < len(quoted):
                continue
            post = scorer.read(row.post)
            shortened = (_without(row.reply, spans) for spans in (quoted, rng.sample(others, len(quoted))))
            falls.append(Guess(row, *(scorer.score(post, r).grade(kind).level.rank < level.rank for r in shortened)))
        if falls:
            yield Deletion(kind, len(falls), **estimator.figures(falls, _shares))


def _without(text: str, spans: Iterable[Span]) -> str:
    for span in sorted(spans, reverse=True):
        text = text[: span.start] + text[span.end :]
    return text


def _shares(quoted: Ints, others: Ints, counts: Ints) -> dict[str, float]:
    return {"without_quoted": np.average(quoted, weights=counts), "without_others": np.average(others, weights=counts)}
