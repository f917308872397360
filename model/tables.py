"""Reads pairs from JSON Lines, or from CSV as spreadsheets save it."""

import csv
import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from model.errors import InputError
from model.runtime import MAX_TEXT_CHARS

_ALIASES = {"comment": "reply", "inf": "informational", "emt": "emotional"}
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 30


class Record(NamedTuple):
    """One row's fields, under lower-case names, and where it stands for error messages."""

    place: str
    fields: dict[str, Any]

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        if isinstance(value, dict | list):
            raise InputError(f"{self.place}: `{name}` must be text.")
        return "" if value is None else str(value)


def read_records(path: Path) -> Iterator[Record]:
    """Streams the rows of a file, passing over empty ones."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            head = list(islice(file, _HEADER_WITHIN_LINES))
            if not (first := "".join(head).lstrip()):
                raise InputError(f"{path} is empty.")
            is_json = first.startswith("{") or path.suffix.lower() in (".json", ".jsonl", ".ndjson")
            yield from _json_lines(path, chain(head, file)) if is_json else _csv_rows(path, head, file)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _name(heading: str) -> str:
    name = heading.strip().lower()
    return _ALIASES.get(name, name)


def _json_lines(path: Path, lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise InputError(f"{path}, line {number}: not a JSON object. JSON Lines has one whole object a line.")
        aliases_first = sorted(fields.items(), key=lambda item: item[0].strip().lower() not in _ALIASES)
        yield Record(f"{path}, line {number}", {_name(key): value for key, value in aliases_first})


def _csv_rows(path: Path, head: list[str], rest: Iterator[str]) -> Iterator[Record]:
    header_at, separator, headings = _find_header(path, head)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_CHARS))
    names = [heading if heading == "comment" and "reply" in headings else _name(heading) for heading in headings]
    if twice := {name for name in ("post", "reply", "id") if names.count(name) > 1}:
        raise InputError(f"{path} has more than one `{twice.pop()}` column.")
    needed = max(names.index("post"), names.index("reply")) + 1
    # Offsets count a reply's leading spaces, so they are dropped only where the header shows them to be padding.
    padded = f"{separator} " in head[header_at]
    reader = csv.reader(chain(head[header_at + 1 :], rest), delimiter=separator, skipinitialspace=padded, strict=True)
    try:
        for cells in reader:
            place = f"{path}, line {header_at + 1 + reader.line_num}"
            if not "".join(cells).strip() or [cell.strip().lower() for cell in cells] == headings:
                continue
            if len(cells) < needed or "".join(cells[len(names) :]).strip():
                raise InputError(
                    f"{place}: {len(cells)} cells under {len(names)} headings. "
                    f"Text that holds {separator!r} or a line break must be in double quotes."
                )
            yield Record(place, dict(zip(names, cells, strict=False)))
    except csv.Error as error:
        raise InputError(f"{path}, line {header_at + 1 + reader.line_num}: not valid CSV ({error}).") from error


def _find_header(path: Path, head: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(head):
        for separator in _SEPARATORS:
            headings = [cell.strip(' "\r\n').lower() for cell in line.split(separator)]
            if {"post", "reply"} <= set(map(_name, headings)):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                return number, separator, [cell.strip().lower() for cell in cells]
    raise InputError(f"{path} has no header row with a `post` and a `reply` (or `comment`) column.")
