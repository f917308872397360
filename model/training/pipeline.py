"""From labelled rows to a folder of weights."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import torch
from rich.progress import Progress
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from model.errors import InputError
from model.scorer import Scorer
from model.training.calibration import calibrate
from model.training.examples import Example, make_example
from model.training.export import export
from model.training.loop import Recipe, fit
from model.training.network import Network
from model.training.rows import Row
from model.training.targets import add_teaching, add_topics, predict
from model.weights import Manifest
from model.windows import Windower

_NETWORK_FILE = "network.pt"
_HOLD_OUT_ONE_IN = 12


def train(rows: Sequence[Row], out: Path, recipe: Recipe, teacher: Path | None, progress: Progress) -> None:
    """Run again with the same rows and recipe, it goes on from the last whole epoch."""
    examples = [one for row in rows if row.fold(_HOLD_OUT_ONE_IN) and (one := make_example(row)).texts]
    if not any(example.levels.any() for example in examples):
        raise InputError("Too few rows have levels to train on: add `informational` and `emotional` (or `inf`, `emt`).")
    torch.manual_seed(recipe.seed)
    out.mkdir(parents=True, exist_ok=True)
    earlier = Path(recipe.encoder) if Path(recipe.encoder, _NETWORK_FILE).is_file() else None
    network, windower = _load_network(earlier) if earlier else _new_network(recipe.encoder)
    add_topics(examples, progress)
    if teacher:
        _learn_from(teacher, network, examples, progress)
    job = hashlib.sha256(repr((rows, recipe, teacher)).encode(errors="replace")).hexdigest()[:12]
    checkpoint = out / f"checkpoint-{job}.pt"
    fit(network, windower, examples, recipe, checkpoint, progress)
    if earlier:
        _meet_halfway(network, earlier)
    torch.save({"encoder": network.encoder.name_or_path, "network": network.state_dict()}, out / _NETWORK_FILE)
    publish(rows, out, progress)
    checkpoint.unlink()


def publish(rows: Sequence[Row], out: Path, progress: Progress) -> None:
    """Exports the trained network in `out`, and calibrates the result on the held-out rows."""
    progress.log("Exporting and calibrating")
    network, windower = _load_network(out)
    export(network, windower, out)
    Manifest(encoder=network.encoder.name_or_path).save(out)
    calibrate(Scorer(out), [row for row in rows if not row.fold(_HOLD_OUT_ONE_IN)]).save(out)


def _learn_from(teacher: Path, student: Network, examples: Sequence[Example], progress: Progress) -> None:
    network, windower = _load_network(teacher)
    for example, output in zip(examples, predict(network, windower, examples, progress), strict=True):
        add_teaching(example, output)
    # The student imitates the teacher's sentence vectors, so the teacher's heads suit it from the start.
    own = student.state_dict()
    heads = {name: value for name, value in network.state_dict().items() if not name.startswith("encoder.")}
    student.load_state_dict(own | {name: value for name, value in heads.items() if own[name].shape == value.shape})


def _meet_halfway(network: Network, earlier: Path) -> None:
    """Averaging with the starting weights keeps most of what further training taught, and of what it wore away."""
    start = _load_network(earlier)[0].state_dict()
    network.load_state_dict({name: value.lerp(start[name], 0.5) for name, value in network.state_dict().items()})


def _load_network(folder: Path) -> tuple[Network, Windower]:
    if not (folder / _NETWORK_FILE).is_file():
        raise InputError(f"{folder} has no {_NETWORK_FILE}: it must be a folder that `heard train` wrote.")
    saved = torch.load(folder / _NETWORK_FILE, map_location="cpu")
    network, windower = _new_network(saved["encoder"])
    network.load_state_dict(saved["network"])
    return network, windower


def _new_network(encoder: str) -> tuple[Network, Windower]:
    try:
        network, tokenizer = Network(encoder), AutoTokenizer.from_pretrained(encoder)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"The encoder {encoder} is neither a folder nor a model that can be downloaded.") from error
    network.encoder.to("cuda" if torch.cuda.is_available() else "cpu")
    return network, Windower(Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()))
