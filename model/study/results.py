"""Gathers the guesses of several systems, trials and folds into one report."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from torch import Tensor

from model.evaluation.figures import Estimator, Guess, level_guesses
from model.evaluation.report import Comparison, CueSource, Report
from model.labels import Kind
from model.study.classifier import Head
from model.study.comparisons import Trials, compare
from model.training.rows import Row

# The same test rows under each source of cues.
Views = dict[CueSource, Sequence[Row]]

_FLATTERED = (
    "Labelled cues flatter a classifier wherever cues and levels were labelled together, "
    "so those results stand apart, and in no t test."
)


class Results:
    def __init__(self) -> None:
        self._guesses: dict[tuple[str, CueSource, Kind], dict[int, list[Guess]]] = defaultdict(dict)

    def add(self, system: str, cues: CueSource, kind: Kind, trial: int, guesses: Sequence[Guess]) -> None:
        if guesses:
            self._guesses[system, cues, kind].setdefault(trial, []).extend(guesses)

    def add_classifier(self, system: str, trial: int, head: Head, embeddings: Tensor, views: Views) -> None:
        for cues, rows in views.items():
            if head.variant.reads_cues != (cues is CueSource.NONE):
                guesses = level_guesses(views[CueSource.NONE], head.kind, head.predict(embeddings, rows))
                self.add(system, cues, head.kind, trial, guesses)

    def report(self, estimator: Estimator, notes: list[str]) -> Report:
        """The figures pool every fold and trial."""
        levels = [estimator.levels(*key, [*chain(*trials.values())]) for key, trials in self._guesses.items()]
        flattered = any(result.cues is CueSource.LABELLED for result in levels)
        return Report(levels, notes=[*notes, _FLATTERED] if flattered else notes)

    def comparisons(self, folds: int) -> list[Comparison]:
        systems: dict[Kind, dict[str, Trials]] = defaultdict(dict)
        for (system, cues, kind), trials in self._guesses.items():
            if cues is not CueSource.LABELLED:
                systems[kind][system] = list(trials.values())
        return [comparison for kind in systems for comparison in compare(kind, systems[kind], folds)]
