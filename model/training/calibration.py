"""Fits thresholds and probability scaling to the exported model, on rows held out from training."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from model.labels import Cue, Kind, Level, Risk
from model.reading import Reading
from model.scorer import Scorer
from model.training.examples import cues_on
from model.training.rows import Row
from model.weights import LevelScaling, Manifest

_FEWEST_POSITIVES = 8
# Squares of the beta of an F-score: how many false alarms one miss is worth.
_RISK_MISS_COST, _URGENT_MISS_COST, _HARM_MISS_COST = 9.0, 4.0, 0.1


def calibrate(scorer: Scorer, rows: Sequence[Row]) -> Manifest:
    """`scorer` has the default manifest. Whatever has too few held-out rows keeps its default."""
    default = scorer.manifest
    read = [(row, scorer.read(row.post), scorer.read(row.reply)) for row in rows]
    risks = [(row.risk, post.risk) for row, post, _ in read if row.risk and post.spans]
    chances = np.array([risk for _, risk in risks]).reshape(-1, len(Risk))
    at_risk, urgent = (np.array([label.rank >= rank for label, _ in risks]) for rank in (1, 2))
    cue_chances, cue_truth = _cues(scorer, read)
    harm = cue_chances[:, Cue.DISMISSIVE.rank], cue_truth[:, Cue.DISMISSIVE.rank]
    scored = [(row, scorer.score(post, reply)) for row, post, reply in read if reply.spans]
    return Manifest(
        encoder=default.encoder,
        levels={
            kind: _scaling([(s.grade(kind).probabilities, level) for row, s in scored if (level := getattr(row, kind))])
            for kind in Kind
        },
        cue_thresholds={cue: _threshold(cue_chances[:, cue.rank], cue_truth[:, cue.rank], 1.0, 0.5) for cue in Cue},
        risk_threshold=_threshold(1 - chances[:, 0], at_risk, _RISK_MISS_COST, default.risk_threshold),
        urgent_threshold=_threshold(chances[:, 2], urgent, _URGENT_MISS_COST, default.urgent_threshold),
        harm_threshold=_threshold(*harm, _HARM_MISS_COST, default.harm_threshold),
    )


def _cues(scorer: Scorer, read: list[tuple[Row, Reading, Reading]]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    chances, truth = [], []
    for row, post, reply in read:
        if reply.spans and row.sentences is not None:
            chances += scorer.runtime.cue_probabilities(post if post.spans else None, reply).tolist()
            truth += [cues_on(span, row).tolist() for span in reply.spans]
    return np.array(chances, np.float32).reshape(-1, len(Cue)), np.array(truth, np.bool_).reshape(-1, len(Cue))


def _threshold(chances: NDArray[np.float32], truth: NDArray[np.bool_], miss_cost: float, default: float) -> float:
    """The middle of the thresholds whose F-score is near the best: the very best is mostly luck."""
    if truth.sum() < _FEWEST_POSITIVES:
        return default
    candidates = np.linspace(0.04, 0.98, 48)
    found = chances >= candidates[:, None]
    scores = (1 + miss_cost) * (found & truth).sum(1) / (miss_cost * truth.sum() + found.sum(1))
    return round(float(np.average(candidates, weights=np.exp((scores - scores.max()) / 0.015))), 3)


def _scaling(graded: list[tuple[tuple[float, ...], Level]]) -> LevelScaling:
    """A temperature and a shift for each level, by maximum likelihood."""
    truth = np.array([level.rank for _, level in graded], int)
    counts = np.bincount(truth, minlength=len(Level))
    if counts.min() < _FEWEST_POSITIVES:
        return LevelScaling()
    logits = np.log(np.array([chances for chances, _ in graded]) + 5e-5)

    def loss(values: NDArray[np.float64]) -> float:
        scaled = log_softmax(logits * values[0] + [0, values[1], values[2]], axis=1)
        return float(-scaled[np.arange(len(truth)), truth].mean())

    scale, moderate, strong = minimize(loss, [1.0, 0.0, 0.0]).x.round(3).tolist()
    return LevelScaling(scale=scale, shift=(0.0, moderate, strong))
