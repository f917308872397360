"""Reads the rows that levels can be measured or learned on."""

from collections.abc import Sequence
from pathlib import Path

from model.errors import InputError
from model.labels import Kind
from model.training.rows import Row, read_rows


def read_pairs(paths: Sequence[Path]) -> list[Row]:
    """The rows that have a reply and at least one level."""
    pairs = [row for row in read_rows(paths) if row.reply.strip() and (row.informational or row.emotional)]
    if not pairs:
        raise InputError(
            f"No reply in {', '.join(map(str, paths))} has a level: "
            "add `informational` and `emotional` (or `inf` and `emt`, from 1 to 3)."
        )
    return pairs


def by_kind(rows: Sequence[Row]) -> dict[Kind, list[Row]]:
    """For each kind that any row has a level of, the rows that do."""
    return {kind: having for kind in Kind if (having := [row for row in rows if getattr(row, kind)])}


def has_cues(rows: Sequence[Row]) -> bool:
    return all(row.sentences is not None for row in rows)
