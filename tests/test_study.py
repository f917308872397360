"""The study's classifiers and experiments."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from model.study.setups import choose_systems
from model.training.rows import Row
from tests.fake_llm import FakeLlm, fails, finds, says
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

torch = pytest.importorskip("torch")

from model.study import fitting  # noqa: E402
from model.study.dropout import FastDropout  # noqa: E402
from model.study.encoder import PairEncoder  # noqa: E402
from model.study.splits import make_splits  # noqa: E402

Options = tuple[object, ...]


@pytest.fixture(scope="module")
def small(tmp_path_factory: pytest.TempPathFactory) -> Options:
    return "--encoder", write_encoder(tmp_path_factory.mktemp("encoder")), "--epochs", 2, "--rate", 0.003


@pytest.fixture(autouse=True)
def files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    isolate(monkeypatch, tmp_path)
    write_lines(Path("pairs.jsonl"), PAIRS)
    write_lines(Path("pairs-dev.jsonl"), OTHER_PAIRS)
    write_study_csv(Path("study.csv"), PAIRS)


@pytest.fixture
def llm(monkeypatch: pytest.MonkeyPatch, files: None) -> Iterator[FakeLlm]:
    with FakeLlm(finds("empathy")) as server:
        for name, value in (server.environment() | {"HEARD_LLM_CONCURRENCY": "1"}).items():
            monkeypatch.setenv(name, value)
        yield server


def systems(report: Any) -> set[tuple[str, str]]:
    return {(result["system"], result["cues"]) for result in report["levels"]}


def test_the_ablation_keeps_labelled_cues_apart_and_tests_the_rest(small: Options) -> None:
    report = evaluate("pairs.jsonl", "--study", "ablation", "--folds", 2, "--trials", 2, "--out", "out", *small)

    with_cues = {(name, cues) for name in ("te-bve", "te-bve-cw", "exact") for cues in ("predicted", "labelled")}
    assert systems(report) == {("te", "none"), *with_cues}
    for result in report["levels"]:
        assert result["pairs"] == len(PAIRS)
        assert sum(map(sum, result["confusion"])) == 2 * len(PAIRS)
    between_trials = [test for test in report["comparisons"] if test["second"] == "trial 2"]
    assert (len(between_trials), len(report["comparisons"])) == (2 * 4, 2 * (4 + 3))
    assert any("in-sample" in note for note in report["notes"])
    assert len(list(Path("out").glob("confusion-*.png"))) == 7


def test_another_extractor_is_tried_without_training_again(small: Options, monkeypatch: pytest.MonkeyPatch) -> None:
    experiment = "pairs.jsonl", "--study", "exact", "--test", "pairs-dev.jsonl", "--out", "out", *small
    first = evaluate(*experiment)
    monkeypatch.delattr(fitting, "Classifier")

    second = evaluate(*experiment, "--extractor", "linear")

    labelled = [[result for result in r["levels"] if result["cues"] == "labelled"] for r in (first, second)]
    assert labelled[0] == labelled[1] != []
    assert any("linear extractor" in note for note in second["notes"])


def test_an_interrupted_run_ends_as_an_unbroken_one(small: Options, monkeypatch: pytest.MonkeyPatch) -> None:
    command = "train", "pairs.jsonl", "--study", "exact", "--fast-dropout", *small, "--out"
    heard(*command, "unbroken")
    save, epochs = fitting.save_whole, []

    def save_then_fail_once(state: dict[str, Any], path: Path) -> None:
        save(state, path)
        epochs.append(state["epochs_done"])
        if len(epochs) == 3:
            raise MemoryError

    monkeypatch.setattr(fitting, "save_whole", save_then_fail_once)
    with pytest.raises(MemoryError):
        heard(*command, "broken")
    heard(*command, "broken")

    assert epochs == [1, 2, 1, 2]
    weights = [Path(out, "emotional/model.safetensors").read_bytes() for out in ("broken", "unbroken")]
    assert weights[0] == weights[1]


def test_saved_classifiers_score_as_the_same_experiment_does(small: Options) -> None:
    heard("train", "study.csv", "--study", "exact", "--out", "saved", *small)

    saved = evaluate("pairs-dev.jsonl", "--model", "saved")

    experiment = evaluate("study.csv", "--study", "exact", "--test", "pairs-dev.jsonl", "--out", "out", *small)
    assert saved["levels"] == experiment["levels"]


def test_a_classifier_learns_its_training_rows(small: Options) -> None:
    options = "--study", "bert", "--test", "study.csv", "--out", "out", *small, "--epochs", 20, "--rate", 0.01

    report = evaluate("study.csv", *options)

    assert all(result["figures"]["accuracy"]["value"] > 0.8 for result in report["levels"])
    assert any("in the training file too" in note for note in report["notes"])


def test_filling_by_llm_goes_on_after_an_outage(small: Options, llm: FakeLlm) -> None:
    command = "train", "study.csv", "--study", "te-bve", "--fill-cues", "llm", "--out", "out", *small
    llm.script += [*[llm.default] * 10, fails(503)]
    assert "no cues for 38 of 48 pairs" in refusal(*command)
    (cache,) = Path("out").glob("llm-cues-*.jsonl")
    cache.write_text(cache.read_text() + '\n{"cut off')

    heard(*command)
    heard(*command)

    assert len(llm.requests) == len(PAIRS) + 1


def test_an_llm_is_asked_directly_once_for_each_pair(llm: FakeLlm) -> None:
    command = "pairs-dev.jsonl", "--study", "llm", "--out", "out"
    llm.default = says('```json\n{"informational": 1, "emotional": 3}\n```')
    llm.script += [says("I would rather not."), llm.default]
    llm.script += [fails(401)] * len(OTHER_PAIRS)
    assert "answers so far are kept" in refusal("evaluate", *command)
    llm.script.clear()
    llm.requests.clear()

    informational, emotional = evaluate(*command)["levels"]

    assert len(llm.requests) == len(OTHER_PAIRS) - 1
    assert sum(row[0] for row in informational["confusion"]) == len(OTHER_PAIRS)
    assert sum(row[2] for row in emotional["confusion"]) == len(OTHER_PAIRS)


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_the_unpadded_encoder_gives_the_models_own_output(model_type: str) -> None:
    encoder = PairEncoder(str(write_encoder(Path("encoder"), model_type))).eval()
    rows = [*(Row(**row) for row in PAIRS[:3]), Row(reply="sorry " * 600)]
    pairs = encoder.tokenise(rows)

    alone = [encoder.model(torch.tensor([p.ids]), token_type_ids=torch.tensor([p.type_ids])) for p in pairs]

    torch.testing.assert_close(encoder(pairs), torch.cat([output.pooler_output for output in alone]))


def test_fast_dropout_drops_and_scales_as_torch_does() -> None:
    torch.manual_seed(0)
    values = FastDropout(0.1)(torch.ones(200_001))

    assert values.unique().tolist() == pytest.approx([0, 1 / 0.9])
    assert float((values == 0).float().mean()) == pytest.approx(0.1, abs=0.003)


def test_no_thread_is_on_both_sides_of_a_split() -> None:
    splits = make_splits([Row(**row) for row in PAIRS], None, 5)

    assert sum(len(split.test) for split in splits) == len(PAIRS)
    assert not any({row.post for row in split.train} & {row.post for row in split.test} for split in splits)


def test_the_grid_holds_the_studys_own_choice() -> None:
    grid = choose_systems(["exact"], grid=True)

    assert len(set(grid.values())) == 27
    assert grid["exact e5 b16 r2e-05"] == choose_systems(["exact"], grid=False)["exact"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("pairs.jsonl --study exact", "needs --out"),
        ("pairs.jsonl --study best --out out", "not one of the study's"),
        ("pairs-dev.jsonl --study te --out out", "never trained on"),
        ("pairs.jsonl --study baselines --out out", "HEARD_EXTRACTOR=llm"),
        ("pairs.jsonl --study te --grid --epochs 1 --out out", "--grid tries its own"),
        ("one.jsonl --study te --out out", "Too few threads"),
        ("pairs.jsonl --study te --encoder ./nowhere --out out", "not a saved model"),
        ("pairs.jsonl --study te --encoder . --out out", "not a saved model"),
    ],
)
def test_mistakes_are_explained(options: str, words: str) -> None:
    write_lines(Path("one.jsonl"), PAIRS[:1])

    assert words in refusal("evaluate", *options.split())
