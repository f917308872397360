"""The training loop, with a checkpoint after each epoch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from rich.progress import Progress
from transformers import get_linear_schedule_with_warmup

from model.training.examples import Example, with_typos
from model.training.forward import run
from model.training.loss import Loss
from model.training.network import Network
from model.windows import Windower

_LAYER_DECAY = 0.88
_HEAD_RATE = 4e-4
_UNLABELLED_SHARE = 0.3


@dataclass(frozen=True)
class Recipe:
    encoder: str
    epochs: int
    rate: float
    batch: int
    seed: int


def fit(
    network: Network,
    windower: Windower,
    examples: Sequence[Example],
    recipe: Recipe,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Trains the network, going on from the checkpoint if there is one."""
    epochs = [_batches(examples, recipe, epoch) for epoch in range(recipe.epochs)]
    steps = sum(map(len, epochs))
    optimiser = _optimiser(network, recipe.rate)
    schedule = get_linear_schedule_with_warmup(optimiser, steps // 16, steps)  # type: ignore[no-untyped-call]
    parts = {"network": network, "optimiser": optimiser, "schedule": schedule}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        done = saved["epochs_done"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    loss_of = Loss(network, examples)
    network.train()
    for epoch in range(done, recipe.epochs):
        typos = partial(with_typos, rng=random.Random(recipe.seed + epoch))
        total = 0.0
        for batch in progress.track(epochs[epoch], description=f"Epoch {epoch + 1} of {recipe.epochs}"):
            loss = loss_of(batch, run(network, windower, batch, typos))
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            total += loss.item()
        progress.log(f"Epoch {epoch + 1}: loss {total / len(epochs[epoch]):.3f}")
        state = {name: part.state_dict() for name, part in parts.items()}
        unfinished = checkpoint.with_suffix(".part")
        torch.save(state | {"epochs_done": epoch + 1}, unfinished)
        unfinished.replace(checkpoint)


def _batches(examples: Sequence[Example], recipe: Recipe, epoch: int) -> list[list[Example]]:
    rng = random.Random(recipe.seed + epoch)
    chosen = [example for example in examples if example.labelled or rng.random() < _UNLABELLED_SHARE]
    rng.shuffle(chosen)
    return [chosen[at : at + recipe.batch] for at in range(0, len(chosen), recipe.batch)]


def _optimiser(network: Network, rate: float) -> torch.optim.AdamW:
    layers = reversed(network.encoder.encoder.layer)
    groups = [{"params": layer.parameters(), "lr": rate * _LAYER_DECAY**depth} for depth, layer in enumerate(layers)]
    heads = [value for name, value in network.named_parameters() if not name.startswith("encoder.")]
    return torch.optim.AdamW([*groups, {"params": heads, "lr": _HEAD_RATE}], weight_decay=0.02, fused=True)
