"""Divides rows into those to train on and those to test on."""

from collections.abc import Sequence
from typing import NamedTuple

from model.errors import InputError
from model.evaluation.pairs import by_kind
from model.training.rows import Row


class Split(NamedTuple):
    train: list[Row]
    test: list[Row]


def make_splits(rows: Sequence[Row], test: Sequence[Row] | None, folds: int) -> list[Split]:
    """One split against the test rows if there are any, or else one for each fold that has a thread in it."""
    if test is None:
        splits = [
            Split([row for row in rows if row.fold(folds) != fold], [row for row in rows if row.fold(folds) == fold])
            for fold in sorted({row.fold(folds) for row in rows})
        ]
    else:
        splits = [Split(list(rows), list(test))]
    for split in splits:
        if untrainable := by_kind(split.test).keys() - by_kind(split.train).keys():
            raise InputError(f"Too few threads have an {min(untrainable)} level to train on some and test on others.")
    return splits
