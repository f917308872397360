"""One classifier, trained and then run over its test rows. Only the small end of it is kept."""

from collections.abc import Sequence
from pathlib import Path

import torch
from rich.progress import Progress
from torch import Tensor

from model.labels import Kind
from model.study.classifier import Head
from model.study.fitting import fit, job_name, save_whole
from model.study.setups import Setup
from model.study.store import digest
from model.training.rows import Row


def run(
    setup: Setup, kind: Kind, train: Sequence[Row], test: Sequence[Row], folder: Path, progress: Progress
) -> tuple[Head, Tensor]:
    """The head and the test rows' embeddings: with these, any extractor's cues are tried without training again."""
    job = job_name(setup, kind, train)
    result = folder / f"{job}-{digest([(row.post, row.reply) for row in test])}.pt"
    if not result.exists():
        checkpoint = folder / f"checkpoint-{job}.pt"
        classifier = fit(setup, kind, train, checkpoint, progress)
        save_whole({"head": classifier.head.state_dict(), "embeddings": classifier.embed(test, progress)}, result)
        checkpoint.unlink()
    saved = torch.load(result, map_location="cpu")
    head = Head(setup.variant, kind, saved["embeddings"].shape[1])
    head.load_state_dict(saved["head"])
    return head, saved["embeddings"]
