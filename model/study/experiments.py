"""Runs the study's experiments: every system, in every trial, on every split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from rich.progress import Progress

from model.evaluation.figures import Estimator, thread
from model.evaluation.pairs import by_kind, has_cues
from model.evaluation.report import CueSource, Report
from model.llm import LlmSettings
from model.study.direct import ask_directly
from model.study.filling import Filler
from model.study.linear import LinearExtractor
from model.study.results import Results, Views
from model.study.runs import run
from model.study.setups import Setup, describe
from model.study.splits import Split, make_splits
from model.study.store import Journal
from model.training.rows import Row


@dataclass(frozen=True)
class Experiment:
    """`systems` are the classifiers by name. With `llm`, that model is also asked for the levels directly."""

    systems: dict[str, Setup]
    llm: LlmSettings | None
    filler: Filler
    linear_extractor: bool
    folds: int
    trials: int
    folder: Path

    def run(self, rows: Sequence[Row], test: Sequence[Row] | None, estimator: Estimator, progress: Progress) -> Report:
        """Cross-validates by thread, unless there are test rows. Finished runs are read from the folder."""
        results, tested = Results(), rows if test is None else test
        splits = make_splits(rows, test, self.folds) if self.systems else []
        notes = [*self._method(rows, test, len(splits))] if splits else []
        if self.llm:
            for kind, guesses in ask_directly(self.llm, tested, Journal(self.folder, progress)).items():
                results.add("llm", CueSource.NONE, kind, 0, guesses)
                labelled = len(by_kind(tested).get(kind, ()))
                notes.append(f"llm is {self.llm.model}; it graded {len(guesses):,} of {labelled:,} pairs for {kind}.")

        jobs = list(product(self._prepare(splits, progress), self.systems.items(), range(self.trials), by_kind(tested)))
        for (train, views), (name, setup), trial, kind in progress.track(jobs, description="Runs"):
            if kind in by_kind(views[CueSource.NONE]):
                seeded = replace(setup, seed=setup.seed + trial)
                head, embeddings = run(seeded, kind, by_kind(train)[kind], views[CueSource.NONE], self.folder, progress)
                results.add_classifier(name, trial, head, embeddings, views)
        return replace(results.report(estimator, notes), comparisons=results.comparisons(self.folds))

    @property
    def _reads_cues(self) -> bool:
        return any(setup.variant.reads_cues for setup in self.systems.values())

    def _prepare(self, splits: list[Split], progress: Progress) -> list[tuple[list[Row], Views]]:
        """For each split, the rows to train on, and its test rows under each source of cues."""
        if not self._reads_cues:
            return [(train, {CueSource.NONE: test}) for train, test in splits]
        rows = [*splits[0].train, *splits[0].test]
        filled = dict(zip(map(id, rows), self.filler.fill(rows), strict=True))
        linear = LinearExtractor(rows, progress) if self.linear_extractor else None
        labelled = all(has_cues(split.test) for split in splits)
        prepared = []
        for split in splits:
            train, test = ([filled[id(row)] for row in part] for part in split)
            predicted = linear.predict(train, split.test) if linear else self.filler.predict(split.test)
            views: Views = {CueSource.NONE: split.test, CueSource.PREDICTED: predicted}
            prepared.append((train, views | ({CueSource.LABELLED: test} if labelled else {})))
        return prepared

    def _method(self, rows: Sequence[Row], test: Sequence[Row] | None, splits: int) -> Iterator[str]:
        how = f"Cross-validated in {splits} folds by thread" if test is None else f"Trained on {len(rows):,} pairs"
        yield f"{how}, in {self.trials} trial{'s' * (self.trials > 1)}."
        yield describe(self.systems.values())
        if shared := len({*map(thread, rows)} & {*map(thread, test or ())}):
            yield f"{shared:,} of the test file's threads are in the training file too, which flatters every figure."
        if self._reads_cues:
            yield LinearExtractor.note if self.linear_extractor else self.filler.note
