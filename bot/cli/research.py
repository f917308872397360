"""What `heard train` and `heard evaluate` share."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path

from rich.progress import Progress

from bot.settings import load_settings
from model import InputError
from model.llm import LlmSettings
from model.study.filling import Filler
from model.study.store import Journal

MEASURING = ("scipy", "sklearn")
FINE_TUNING = (*MEASURING, "torch", "transformers")
EXPORTING = (*FINE_TUNING, "onnx", "onnxscript")
_LLM_IS_OFF = "No text goes to an LLM until it is turned on: set HEARD_EXTRACTOR=llm and HEARD_LLM_MODEL."


def require(modules: Sequence[str]) -> None:
    """Checks at the start, since some of these are first imported after hours of training."""
    if not all(map(find_spec, modules)):
        raise InputError("This needs the training libraries: run `pip install '.[train]'` in Heard's folder.")
    # Otherwise transformers prints a bar and a table for every model that it loads.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def training_files(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for its *-train.jsonl files."""
    files = []
    for path in paths:
        if not (found := sorted(path.glob("*-train.jsonl")) if path.is_dir() else [path]):
            raise InputError(f"{path} has no *-train.jsonl file. Name the files to train on.")
        files += found
    if held_out := [file for file in files if file.stem.lower().endswith("-dev")]:
        raise InputError(f"{held_out[0]} is named as a dev file, which is kept for testing and never trained on.")
    return files


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path}: {error.strerror}.") from error
    if not os.access(path, os.W_OK):
        raise InputError(f"Cannot write to the folder {path}.")


def llm_settings() -> LlmSettings:
    if not (settings := load_settings().llm()):
        raise InputError(_LLM_IS_OFF)
    return settings


@contextmanager
def cue_filler(use_llm: bool, out: Path | None, progress: Progress) -> Iterator[Filler]:
    settings = load_settings()
    llm = settings.llm_extractor() if use_llm else None
    if use_llm and not llm:
        raise InputError(_LLM_IS_OFF)
    with closing(llm) if llm else nullcontext():
        yield Filler(settings.model, llm, Journal(out, progress))
