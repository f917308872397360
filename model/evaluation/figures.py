"""Scikit-learn's metrics, with bootstrap intervals that resample whole threads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import bootstrap
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from model.evaluation.report import CueSource, Figure, Levels
from model.labels import Kind, Level
from model.training.rows import Row

_RANKS = [level.rank for level in Level]

Ints = NDArray[np.int64]
Metrics = Callable[[Ints, Ints, Ints], dict[str, float]]


class Guess(NamedTuple):
    """The labelled class of something in a row, and the class that was found."""

    row: Row
    truth: int
    found: int


@dataclass(frozen=True)
class Estimator:
    resamples: int

    def figures(self, guesses: Sequence[Guess], metrics: Metrics) -> dict[str, Figure]:
        """`metrics` takes each distinct pair of truth and finding with its count, which keeps resampling quick."""
        cells, cell_of = np.unique([(guess.truth, guess.found) for guess in guesses], axis=0, return_inverse=True)
        threads, thread_of = np.unique([thread(guess.row) for guess in guesses], return_inverse=True)
        counts = np.zeros((len(threads), len(cells)), np.int64)
        np.add.at(counts, (thread_of, cell_of.ravel()), 1)

        def measure(drawn: Ints) -> dict[str, float]:
            return metrics(cells[:, 0], cells[:, 1], counts[drawn].sum(0))

        everything = np.arange(len(threads))
        values = {name: _rounded(value) for name, value in measure(everything).items()}
        if len(threads) < 2:
            return {name: Figure(value, None) for name, value in values.items()}
        lows, highs = bootstrap(
            (everything,),
            lambda drawn: list(measure(drawn).values()),
            n_resamples=self.resamples,
            method="percentile",
            random_state=0,
        ).confidence_interval
        return {
            name: Figure(value, (_rounded(low), _rounded(high)))
            for (name, value), low, high in zip(values.items(), lows, highs, strict=True)
        }

    def levels(self, system: str, cues: CueSource, kind: Kind, guesses: Sequence[Guess]) -> Levels:
        """A row may be guessed several times, once in each trial."""
        rows, truth, found = zip(*guesses, strict=True)
        confusion = confusion_matrix(truth, found, labels=_RANKS).tolist()
        return Levels(system, cues, kind, len(set(map(id, rows))), self.figures(guesses, _level_metrics), confusion)


def thread(row: Row) -> int:
    """A number for the row's thread: its fold, were there too many folds for two threads to share one."""
    return row.fold(2**32)


def level_guesses(rows: Sequence[Row], kind: Kind, ranks: Sequence[int]) -> list[Guess]:
    """Passes over rows with no level of this kind."""
    return [
        Guess(row, level.rank, rank) for row, rank in zip(rows, ranks, strict=True) if (level := getattr(row, kind))
    ]


def macro_f1(guesses: Sequence[Guess]) -> float:
    _, truth, found = zip(*guesses, strict=True)
    return float(f1_score(truth, found, labels=_RANKS, average="macro", zero_division=0))


def rates(truth: Ints, found: Ints, counts: Ints, classes: list[int], average: str) -> dict[str, float]:
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, found, labels=classes, average=average, sample_weight=counts, zero_division=0
    )
    return {"precision": precision, "recall": recall, "f1": f1}


def _level_metrics(truth: Ints, found: Ints, counts: Ints) -> dict[str, float]:
    accuracy, two_off = (np.average(abs(truth - found) == gap, weights=counts) for gap in (0, 2))
    return {"accuracy": accuracy, **rates(truth, found, counts, _RANKS, "macro"), "two_off": two_off}


def _rounded(value: float) -> float:
    return round(float(value), 6)
