"""`heard train` and `heard evaluate` on Heard's own model."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from model import Kind, Scorer
from tests.research import (
    OTHER_PAIRS,
    PAIRS,
    evaluate,
    heard,
    isolate,
    refusal,
    write_encoder,
    write_lines,
    write_study_csv,
)

pytest.importorskip("torch")
metrics = pytest.importorskip("sklearn.metrics")


@pytest.fixture(autouse=True)
def files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    isolate(monkeypatch, tmp_path)
    write_lines(Path("pairs.jsonl"), PAIRS)
    write_study_csv(Path("study.csv"), PAIRS)


def test_a_csv_in_the_studys_shape_trains_a_working_model() -> None:
    heard("train", "study.csv", "--out", "out", "--encoder", write_encoder(Path("encoder")), "--epochs", 1)

    assert Scorer("out").score("i failed my exam", "so sorry, that hurts").emotional.probabilities
    (cache,) = Path("out").glob("local-cues-*.jsonl")
    assert cache.read_text().count('"risk"') == len(PAIRS)
    assert PAIRS[0]["post"] not in cache.read_text()
    assert not list(Path("out").glob("checkpoint-*"))
    assert evaluate("study.csv", "--model", "out")["levels"][0]["pairs"] == len(PAIRS)
    assert "another kind" in refusal("train", "study.csv", "--out", "out", "--study", "te")


def test_levels_are_measured_as_scikit_learn_would() -> None:
    report = evaluate("study.csv", "--out", "out")

    scorer = Scorer()
    scores = [scorer.score(row["post"], row["reply"]) for row in PAIRS]
    for kind, result in zip(Kind, report["levels"], strict=True):
        truth, found = [row[kind] for row in PAIRS], [score.grade(kind).level.value for score in scores]
        rates = metrics.precision_recall_fscore_support(truth, found, average="macro", zero_division=0)[:3]
        figures = [result["figures"][name]["value"] for name in ("accuracy", "precision", "recall", "f1")]
        assert figures == pytest.approx([metrics.accuracy_score(truth, found), *rates], abs=1e-4)
        two_off = result["confusion"][0][2] + result["confusion"][2][0]
        assert result["figures"]["two_off"]["value"] == pytest.approx(two_off / len(PAIRS), abs=1e-4)
    assert report["detection"] == {}
    assert Path("out/confusion-heard-predicted-cues.png").read_bytes().startswith(b"\x89PNG")


def test_cues_and_risk_are_measured_where_they_are_labelled() -> None:
    scorer = Scorer()
    scores = [scorer.score(row["post"], row["reply"]).as_json() for row in OTHER_PAIRS]
    rows = [
        row | {"sentences": score["evidence"], "risk": "possible"}
        for row, score in zip(OTHER_PAIRS, scores, strict=True)
    ]

    found = evaluate(write_lines(Path("own.jsonl"), rows))["detection"]

    assert found["cue_micro_f1"] == {"value": 1, "interval": [1, 1]}
    flagged = sum(score["post"]["risk"] != "none" for score in scores)
    assert found["risk_recall"]["value"] == pytest.approx(flagged / len(rows), abs=1e-4)
    assert "urgent_recall" not in found


def test_deleting_the_evidence_lowers_a_level_more_often_than_deleting_the_rest() -> None:
    rows = [row | {"reply": f"{row['reply']}\nthe bus was late. it is raining. brb."} for row in PAIRS]

    checks = evaluate(write_lines(Path("padded.jsonl"), rows))["evidence"]

    assert checks
    assert all(check["without_quoted"]["value"] > check["without_others"]["value"] for check in checks)


def test_one_thread_with_one_kind_is_measured_without_intervals() -> None:
    (result,) = evaluate(write_lines(Path("one.jsonl"), [PAIRS[0] | {"informational": None}]))["levels"]

    assert result["kind"] == "emotional"
    assert result["figures"]["accuracy"]["interval"] is None


def without_torch(*arguments: str) -> subprocess.CompletedProcess[str]:
    root = str(Path(__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {root!r}); import bot.cli; bot.cli.main()"
    # A None in sys.modules would trip scipy, which looks for torch there.
    hide = "import importlib.machinery as m; find = m.PathFinder.find_spec; "
    hide += "m.PathFinder.find_spec = lambda name, *rest: None if name == 'torch' else find(name, *rest); "
    return subprocess.run([sys.executable, "-c", hide + code, *arguments], capture_output=True, text=True)


def test_evaluating_needs_no_torch() -> None:
    done = without_torch("evaluate", "pairs.jsonl", "--resamples", "5")

    assert done.returncode == 0, done.stderr
    assert "Emotional support, 48 pairs" in done.stdout
    assert "cue micro F1" in done.stdout


def test_training_without_the_extra_says_so_in_one_line() -> None:
    done = without_torch("train", "pairs.jsonl", "--out", "out")

    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert ".[train]" in done.stderr


def test_a_folder_stands_for_its_train_files() -> None:
    Path("corpus").mkdir()
    write_lines(Path("corpus/a-dev.jsonl"), PAIRS)
    assert "no *-train.jsonl" in refusal("train", "corpus", "--out", "out")

    Path("corpus/a-train.jsonl").write_text(json.dumps({"post": "hi", "reply": "hello"}))
    assert "No reply in corpus/a-train.jsonl has a level" in refusal("train", "corpus", "--out", "out")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("train forum-dev.jsonl --out out", "never trained on"),
        ("train missing.csv --out out", "Cannot read"),
        ("train pairs.jsonl --out study.csv", "Cannot make the folder"),
        ("train study.csv --out out --fill-cues llm", "HEARD_EXTRACTOR=llm"),
        ("train pairs.jsonl --out out --study best", "not one of the study's"),
        ("train pairs.jsonl --out out --study te --teacher big", "no teacher"),
        ("train pairs.jsonl --out out --fast-dropout", "needs --study"),
        ("evaluate pairs.jsonl --trials 2", "--trials needs --study"),
        ("evaluate pairs.jsonl --extractor linear", "needs --study"),
        ("evaluate pairs.jsonl --model .", "not a Heard model"),
    ],
)
def test_mistakes_are_explained(command: str, words: str) -> None:
    assert words in refusal(*command.split())
