"""The study's classifiers and their hyper-parameters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product
from typing import Any

from model.errors import InputError

SETUP_FILE = "study.json"
_DIRECT_LLM = "llm"


class Variant(StrEnum):
    """TE is the text encoder, BVE the binary cue vector and CW the class weights; `exact` adds the sentiments."""

    BERT = "bert"
    ROBERTA = "roberta"
    TE = "te"
    TE_BVE = "te-bve"
    TE_BVE_CW = "te-bve-cw"
    EXACT = "exact"

    @property
    def encoder(self) -> str:
        return "FacebookAI/roberta-base" if self is Variant.ROBERTA else "google-bert/bert-base-uncased"

    @property
    def is_baseline(self) -> bool:
        return self in (Variant.BERT, Variant.ROBERTA)

    @property
    def reads_cues(self) -> bool:
        return self is Variant.TE_BVE or self.weighs_classes

    @property
    def weighs_classes(self) -> bool:
        return self in (Variant.TE_BVE_CW, Variant.EXACT)


@dataclass(frozen=True)
class Setup:
    """All that decides how a classifier is trained. The defaults are the study's."""

    variant: Variant
    encoder: str
    epochs: int = 5
    batch: int = 16
    rate: float = 2e-5
    seed: int = 0
    fast_dropout: bool = False

    def grid(self) -> dict[str, "Setup"]:
        """The 27 settings that the study searched, by name."""
        return {
            f"{self.variant} e{epochs} b{batch} r{rate:g}": replace(self, epochs=epochs, batch=batch, rate=rate)
            for epochs, batch, rate in product((3, 5, 10), (4, 8, 16), (1e-5, 2e-5, 5e-5))
        }


_GROUPS: dict[str, list[str]] = {
    "ablation": [Variant.TE, Variant.TE_BVE, Variant.TE_BVE_CW, Variant.EXACT],
    "baselines": [Variant.BERT, Variant.ROBERTA, _DIRECT_LLM],
}


def describe(setups: Collection[Setup]) -> str:
    """The settings in use, so that a small trial is never taken for the study's own configuration."""
    names = ("encoder", "epochs", "batch", "rate")
    parts = [f"{name} {', '.join(dict.fromkeys(str(getattr(setup, name)) for setup in setups))}" for name in names]
    return f"Settings: {'; '.join(parts)}{'; fast dropout' * any(setup.fast_dropout for setup in setups)}."


def make_setup(name: str, **changes: Any) -> Setup:
    """The variant as the study ran it, but for the changes that are not None."""
    if name not in list(Variant):
        raise InputError(f"`{name}` is not one of the study's classifiers: {', '.join(Variant)}.")
    variant = Variant(name)
    return replace(Setup(variant, variant.encoder), **{key: new for key, new in changes.items() if new is not None})


def choose_systems(names: Sequence[str], grid: bool, **changes: Any) -> dict[str, Setup]:
    """The classifiers that these names and groups stand for, by name."""
    setups = {name: make_setup(name, **changes) for name in _expand(names) if name != _DIRECT_LLM}
    return {name: one for setup in setups.values() for name, one in setup.grid().items()} if grid else setups


def asks_llm(names: Sequence[str]) -> bool:
    return _DIRECT_LLM in _expand(names)


def _expand(names: Sequence[str]) -> list[str]:
    known = [*Variant, _DIRECT_LLM, *_GROUPS]
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"`{unknown[0]}` is not one of the study's experiments: {', '.join(known)}.")
    return [str(system) for name in names for system in _GROUPS.get(name, [name])]
