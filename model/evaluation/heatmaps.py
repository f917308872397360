"""Draws confusion matrices, with each row as shares of its labelled level."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.preprocessing import normalize

from model.evaluation.report import CueSource, Levels
from model.labels import Level


def draw_heatmaps(results: Iterable[Levels], folder: Path) -> None:
    """One PNG for each system and source of cues, with its kinds side by side."""
    panels = defaultdict(list)
    for result in results:
        panels[result.system + ("" if result.cues is CueSource.NONE else f", {result.cues} cues")].append(result)
    for title, kinds in panels.items():
        figure = Figure(figsize=(4.6 * len(kinds), 4.2), layout="constrained")
        figure.suptitle(title, fontweight="bold")
        for axes, result in zip(figure.subplots(1, len(kinds), squeeze=False)[0], kinds, strict=True):
            _draw(axes, result)
        figure.savefig(folder / f"confusion-{re.sub(r'[ ,]+', '-', title)}.png", dpi=150)


def _draw(axes: Axes, result: Levels) -> None:
    shares = normalize(result.confusion, "l1")
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        label = f"{share:.0%}\n({result.confusion[row][column]:,})"
        axes.text(column, row, label, ha="center", va="center", color="white" if share > 0.6 else "black")
    axes.set_xticks(range(len(Level)), list(Level))
    axes.set_yticks(range(len(Level)), list(Level))
    axes.set(xlabel="Predicted level", ylabel="Labelled level", title=f"{result.kind.capitalize()} support")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
