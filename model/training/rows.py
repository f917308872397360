"""Labelled rows as they stand in a training file."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from model.errors import InputError
from model.labels import Cue, Level, Need, Risk, Role
from model.tables import read_records

_T = TypeVar("_T")
_STUDY_LEVELS = {str(level.rank + 1): level for level in Level}


def _tidy(value: object) -> object:
    return value.strip().lower() or None if isinstance(value, str) else value


def _level(value: object) -> object:
    return _STUDY_LEVELS.get(str(value).strip().removesuffix(".0"), _tidy(value))


Label = Annotated[_T | None, BeforeValidator(_tidy)]
LevelLabel = Annotated[Level | None, BeforeValidator(_level)]
Sentiment = Label[Annotated[int, Field(ge=-2, le=2)]]


class LabelledSentence(BaseModel):
    start: int
    end: int
    cues: list[Cue]


class Row(BaseModel, coerce_numbers_to_str=True):
    """A pair, a lone post or a lone reply. Any label may be missing."""

    id: str = ""
    thread: str = ""
    post: str = ""
    reply: str = ""
    informational: LevelLabel = None
    emotional: LevelLabel = None
    sentences: list[LabelledSentence] | None = None
    need: Label[Need] = None
    risk: Label[Risk] = None
    role: Label[Role] = None
    post_sentiment: Sentiment = None
    reply_need: Label[Need] = None
    reply_risk: Label[Risk] = None
    reply_role: Label[Role] = None
    reply_sentiment: Sentiment = None
    human: dict[str, Any] = Field(default_factory=dict)

    def fold(self, folds: int) -> int:
        """The same for every row of a thread, so that no post stands on both sides of a split."""
        return zlib.crc32((self.thread or self.post or self.reply).encode(errors="replace")) % folds


def read_rows(paths: Iterable[Path]) -> list[Row]:
    """The rows of all the files. One with no text adds its labels to the earlier row with its id."""
    rows: list[Row] = []
    index_of: dict[str, int] = {}
    for record in (record for path in paths for record in read_records(path)):
        try:
            row = Row.model_validate({name: value for name, value in record.fields.items() if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"{record.place}: `{problem['loc'][0]}` is {problem['input']!r}. {problem['msg']}."
            ) from error
        if row.post.strip() or row.reply.strip():
            index_of[row.id] = len(rows)
            rows.append(row)
        elif row.id and row.id in index_of:
            added = {name: getattr(row, name) for name in row.model_fields_set - {"post", "reply"}}
            rows[index_of[row.id]] = rows[index_of[row.id]].model_copy(update=added)
    return rows
