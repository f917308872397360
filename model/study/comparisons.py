"""Paired t tests of macro F1 over folds: between trials, and between systems."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ttest_rel

from model.evaluation.figures import Guess, macro_f1
from model.evaluation.report import Comparison
from model.labels import Kind

Trials = Sequence[Sequence[Guess]]


def compare(kind: Kind, systems: dict[str, Trials], folds: int) -> Iterator[Comparison]:
    """Each system's first trial against its later ones, then the best system against each of the others."""
    trials = [trial for of_system in systems.values() for trial in of_system]
    shared = sorted(set.intersection(*({guess.row.fold(folds) for guess in trial} for trial in trials)))
    if len(shared) < 2:
        return
    scores = {
        name: np.array([[macro_f1([g for g in trial if g.row.fold(folds) == fold]) for fold in shared] for trial in of])
        for name, of in systems.items()
    }
    for name, (first, *later) in scores.items():
        for number, other in enumerate(later, 2):
            yield _test(kind, f"{name}, trial 1", f"trial {number}", first, other)
    best, *others = sorted(scores, key=lambda name: -scores[name].mean())
    for name in others:
        yield _test(kind, best, name, scores[best].mean(0), scores[name].mean(0))


def _test(kind: Kind, first: str, second: str, firsts: NDArray[np.float64], seconds: NDArray[np.float64]) -> Comparison:
    gaps = firsts - seconds
    t, p = (None, None) if np.allclose(gaps, gaps[0]) else (round(float(x), 4) for x in ttest_rel(firsts, seconds))
    return Comparison(kind, first, second, round(float(gaps.mean()), 4), t, p)
