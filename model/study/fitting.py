"""Trains one of the study's classifiers, with a checkpoint after each epoch."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import torch
from rich.progress import Progress
from torch.nn.functional import cross_entropy

from model.labels import Kind, Level
from model.study.classifier import Classifier
from model.study.features import features
from model.study.setups import Setup
from model.study.store import digest
from model.training.rows import Row


def job_name(setup: Setup, kind: Kind, rows: Sequence[Row]) -> str:
    """Changes with anything that training reads, and with nothing else."""
    texts = [(row.post, row.reply, getattr(row, kind)) for row in rows]
    return f"{setup.variant}-{kind}-{digest(vars(setup), texts, features(rows, setup.variant).tolist())}"


def fit(setup: Setup, kind: Kind, rows: Sequence[Row], checkpoint: Path, progress: Progress) -> Classifier:
    """Goes on from the checkpoint if there is one. Every row has a level of this kind."""
    classifier = Classifier(setup, kind).train()
    device = classifier.encoder.model.device
    pairs, found = classifier.encoder.tokenise(rows), features(rows, setup.variant)
    levels = torch.tensor([getattr(row, kind).rank for row in rows], device=device)
    inverse_shares = len(rows) / levels.bincount(minlength=len(Level)).clamp(min=1)
    weights = inverse_shares if setup.variant.weighs_classes else None
    optimiser = torch.optim.AdamW(classifier.parameters(), setup.rate, fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        classifier.load_state_dict(saved.pop("classifier"))
        optimiser.load_state_dict(saved.pop("optimiser"))
        done = saved["epochs_done"]

    steps = ceil(len(rows) / setup.batch)
    task = progress.add_task(f"{setup.variant}, {kind}", total=setup.epochs * steps, completed=done * steps)
    for epoch in range(done, setup.epochs):
        # Each epoch has its own seed, so a resumed run ends as an unbroken one would.
        torch.manual_seed(setup.seed * 1000 + epoch)
        for batch in torch.split(torch.randperm(len(rows)), setup.batch):
            logits = classifier.head(classifier.encoder([pairs[index] for index in batch.tolist()]), found[batch])
            cross_entropy(logits, levels[batch], weights).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            optimiser.zero_grad()
            progress.advance(task)
        state = {"classifier": classifier.state_dict(), "optimiser": optimiser.state_dict(), "epochs_done": epoch + 1}
        save_whole(state, checkpoint)
    progress.remove_task(task)
    return classifier


def save_whole(state: dict[str, Any], path: Path) -> None:
    """An interruption leaves the old file or the new one, never a part."""
    unfinished = path.with_suffix(".part")
    torch.save(state, unfinished)
    unfinished.replace(path)
