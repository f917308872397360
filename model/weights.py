"""A folder of weights: where to find one, and the manifest that goes with it."""

import os
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from model.errors import InputError
from model.labels import Cue, Kind

SHIPPED = Path(__file__).with_name("shipped")
MANIFEST = "manifest.json"
TOKENIZER = "tokenizer.json"
READER, EXTRACTOR, CLASSIFIER = "reader.onnx", "extractor.onnx", "classifier.onnx"
_FILES = (MANIFEST, TOKENIZER, READER, EXTRACTOR, CLASSIFIER)


class LevelScaling(BaseModel):
    scale: float = 1.0
    shift: tuple[float, float, float] = (0.0, 0.0, 0.0)


class Manifest(BaseModel):
    """How the weights were made, and the thresholds that were fitted on rows held out from them."""

    format: Literal[1] = 1
    encoder: str
    levels: dict[Kind, LevelScaling] = {kind: LevelScaling() for kind in Kind}
    cue_thresholds: dict[Cue, float] = dict.fromkeys(Cue, 0.5)
    risk_threshold: float = 0.5
    screening_threshold: float = 0.85
    """Not fitted: held-out rows are far richer in risk than a channel is."""
    urgent_threshold: float = 0.5
    harm_threshold: float = 0.9

    def save(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")


def find_weights(source: str | Path | None) -> tuple[Path, Manifest]:
    """The folder or Hugging Face repo that is named, else the one in HEARD_MODEL, else the shipped weights."""
    name = str(source or os.environ.get("HEARD_MODEL") or SHIPPED)
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _download(name)
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise InputError(f"{name} is not a Heard model: it lacks {', '.join(missing)}. `heard train` makes one.")
    try:
        return folder, Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError as error:
        raise InputError(f"The {MANIFEST} in {name} is damaged, or from a newer Heard.") from error


def _download(name: str) -> Path:
    problem = f"The model {name} is neither a folder nor a Hugging Face repo that can be downloaded."
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        raise InputError(problem)
    from huggingface_hub import snapshot_download  # Slow to import, and rarely needed.

    try:
        return Path(snapshot_download(name, allow_patterns=list(_FILES)))
    except (OSError, ValueError) as error:
        raise InputError(problem) from error
