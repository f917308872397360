"""Small labelled files and a random encoder, for the tests of `heard train` and `heard evaluate`."""

import csv
import json
import re
from pathlib import Path
from typing import Any

import pytest
from typer.testing import CliRunner

from bot.cli import app
from model import InputError, Level

_ALL = (Path(__file__).parents[1] / "model/data/pairs.jsonl").read_text(encoding="utf-8").splitlines()
PAIRS: list[dict[str, Any]] = [json.loads(line) for line in _ALL[:48]]
OTHER_PAIRS: list[dict[str, Any]] = [json.loads(line) for line in _ALL[-24:]]


def heard(*arguments: object) -> str:
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def evaluate(*arguments: object) -> Any:
    return json.loads(heard("evaluate", *arguments, "--json", "--resamples", 5))


def refusal(*arguments: object) -> str:
    with pytest.raises(InputError) as caught:
        heard(*arguments)
    return str(caught.value)


def write_lines(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_study_csv(path: Path, rows: list[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["post", "comment", "inf", "emt"])
        for row in rows:
            levels = (Level(row[kind]).rank + 1 for kind in ("informational", "emotional"))
            writer.writerow([row["post"], row["reply"], *levels])
    return path


def write_encoder(folder: Path, model_type: str = "bert") -> Path:
    """Two narrow layers, whose vocabulary is the words of the pairs."""
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    words = {word for row in PAIRS for word in re.findall(r"\w+|\S", f"{row['post']} {row['reply']}".lower())}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    BertTokenizer({word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        model_type, vocab_size=len(vocabulary), pad_token_id=0, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def isolate(monkeypatch: pytest.MonkeyPatch, folder: Path) -> None:
    """Keeps a developer's `.env`, LLM and data folder out of a test."""
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HEARD_EXTRACTOR", "local")
    monkeypatch.setenv("HEARD_DATA_DIR", str(folder / "data"))
