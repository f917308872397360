"""Dropout for CPUs, where torch spends most of it drawing random numbers one at a time."""

import numpy as np
import torch
from torch import Tensor, nn

_STEPS = 2**16


class FastDropout(nn.Dropout):
    """Drops each element independently, as torch does, with four 16-bit draws cut from each random number."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        # Seeded from torch, so that one seed still decides the whole run.
        source = np.random.SFC64(int(torch.randint(2**62, ())))
        draws = source.random_raw(values.numel() // 4 + 1).view(np.uint16)[: values.numel()]
        kept = torch.from_numpy((draws >= round(self.p * _STEPS)).view(np.uint8)).view(values.shape)
        # Scaled apart from the mask, since bfloat16 would round the factor itself.
        return values * kept.to(values) * (1 / (1 - self.p))


def use_fast_dropout(network: nn.Module) -> None:
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Dropout):
            network.set_submodule(name, FastDropout(module.p))
