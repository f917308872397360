"""The study's classifier for one kind of support."""

from collections.abc import Sequence

import torch
from rich.progress import Progress
from torch import Tensor, nn

from model.labels import Kind, Level
from model.study.dropout import use_fast_dropout
from model.study.encoder import PairEncoder
from model.study.features import feature_count, features
from model.study.setups import Setup, Variant
from model.training.rows import Row

_DENSE_WIDTHS = {Kind.INFORMATIONAL: 768, Kind.EMOTIONAL: 1600}
_BATCH = 16


class Head(nn.Module):
    """From a pair's embedding and features to levels. A baseline has no dense layer in between."""

    def __init__(self, variant: Variant, kind: Kind, width: int) -> None:
        super().__init__()
        self.variant, self.kind = variant, kind
        inputs, dense = width + feature_count(variant), _DENSE_WIDTHS[kind]
        self.dropout = nn.Dropout(0.1)
        self.layers = (
            nn.Linear(inputs, len(Level))
            if variant.is_baseline
            else nn.Sequential(nn.Linear(inputs, dense), nn.ReLU(), nn.Linear(dense, len(Level)))
        )

    def forward(self, embeddings: Tensor, found: Tensor) -> Tensor:
        logits: Tensor = self.layers(torch.cat([self.dropout(embeddings), found.to(embeddings)], 1))
        return logits

    @torch.no_grad()
    def predict(self, embeddings: Tensor, rows: Sequence[Row]) -> list[int]:
        """The rank of each pair's level, given the cues and sentiments that its row holds."""
        ranks: list[int] = self.cpu().eval()(embeddings, features(rows, self.variant)).argmax(1).tolist()
        return ranks


class Classifier(nn.Module):
    def __init__(self, setup: Setup, kind: Kind) -> None:
        super().__init__()
        torch.manual_seed(setup.seed)
        self.encoder = PairEncoder(setup.encoder)
        self.head = Head(setup.variant, kind, self.encoder.width)
        if setup.fast_dropout:
            use_fast_dropout(self)
        self.to("cuda" if torch.cuda.is_available() else "cpu")

    @torch.no_grad()
    def embed(self, rows: Sequence[Row], progress: Progress) -> Tensor:
        self.eval()
        pairs = self.encoder.tokenise(rows)
        task = progress.add_task("Embedding")
        starts = progress.track(range(0, len(pairs), _BATCH), task_id=task)
        embeddings = torch.cat([self.encoder(pairs[at : at + _BATCH]).cpu() for at in starts])
        progress.remove_task(task)
        return embeddings
