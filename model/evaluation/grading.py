"""Grades a Heard model on labelled pairs."""

from collections.abc import Sequence

from rich.progress import Progress

from model.evaluation.deletion import check_evidence
from model.evaluation.detection import cue_figures, risk_figures
from model.evaluation.figures import Estimator, level_guesses
from model.evaluation.pairs import by_kind
from model.evaluation.report import CueSource, Report
from model.scorer import Scorer
from model.training.rows import Row


def grade(scorer: Scorer, rows: Sequence[Row], estimator: Estimator, progress: Progress) -> Report:
    scores = [scorer.score(row.post, row.reply) for row in progress.track(rows, description="Scoring")]
    scored = list(zip(rows, scores, strict=True))
    guesses = {kind: level_guesses(rows, kind, [s.grade(kind).level.rank for s in scores]) for kind in by_kind(rows)}
    return Report(
        levels=[estimator.levels("heard", CueSource.PREDICTED, kind, guesses[kind]) for kind in guesses],
        detection=cue_figures(scored, estimator) | risk_figures(scored, estimator),
        evidence=list(check_evidence(scorer, scored, estimator, progress)),
    )
