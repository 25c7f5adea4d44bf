"""Muon for convolutions, which torch's own takes only as matrices. In a short run it goes much further than Adam."""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC = 3.4445, -4.775, 2.0315
"""The Newton-Schulz iteration's coefficients."""
ITERATIONS = 5


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for shape in {weight.shape for weight in group["params"]}:
                # A GPU spends its time starting small operations, so weights of one shape take them together.
                weights = [weight for weight in group["params"] if weight.shape == shape]
                gradients = torch.stack([weight.grad for weight in weights]).flatten(2)
                state = self.state[weights[0]]
                state["momentum"] = state.get("momentum", 0 * gradients).lerp(gradients, 1 - MOMENTUM)
                updates = _orthogonal(gradients.lerp(state["momentum"], MOMENTUM))
                size = group["lr"] * 0.2 * max(updates.shape[1:]) ** 0.5
                for weight, update in zip(weights, updates, strict=True):
                    weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update.reshape(shape), alpha=size)


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    result, (a, b, c) = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7), QUINTIC
    for _ in range(ITERATIONS):
        gram = result @ result.mT
        result = torch.baddbmm(result, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), result, beta=a)
    return result
