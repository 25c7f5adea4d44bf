"""What the training loop asks of each network's task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ktrans.training.recipe import Recipe
from ktrans.training.synthesis.corpus import Corpus

type Batch = dict[str, Tensor]
type Losses = dict[str, Tensor]
GRADIENT_NORM_LIMIT = 5.0  # One odd batch must not undo a short run.


class Task(nn.Module, ABC):
    """Holds the network that is shipped, and any that only train it."""

    network: nn.Module
    optimisers: list[torch.optim.Optimizer]
    batch_size: int
    anneals = True
    repeats = 1
    """Steps for each batch of new samples. More keep a GPU busy when samples are slow to make."""

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__()
        self.network = self.build_network(recipe)
        self._recipe, self._corpus = recipe, corpus

    @staticmethod
    @abstractmethod
    def build_network(recipe: Recipe) -> nn.Module: ...

    @abstractmethod
    def sample(self, draw: int) -> dict[str, np.ndarray]:
        """The run's `draw`th sample. It depends on nothing else, so a resumed run sees what an unbroken one would."""

    @abstractmethod
    def learn(self, batch: Batch) -> Losses:
        """Takes one step."""

    @abstractmethod
    def show(self, batch: Batch) -> list[Tensor]:
        """The columns of a sample sheet, each a batch of RGB pictures."""


def channels_first(picture: np.ndarray) -> np.ndarray:
    return picture.transpose(2, 0, 1).astype(np.float32)


def mixed_precision(like: Tensor) -> torch.autocast:
    """bfloat16 on CUDA. It has float32's range, so losses need no scaling."""
    return torch.autocast(like.device.type, torch.bfloat16, enabled=like.is_cuda)


def descend(optimisers: Sequence[torch.optim.Optimizer], losses: Losses) -> None:
    parameters = [weight for optimiser in optimisers for group in optimiser.param_groups for weight in group["params"]]
    for optimiser in optimisers:
        optimiser.zero_grad()
    torch.stack([loss.float() for loss in losses.values()]).sum().backward(inputs=parameters)
    nn.utils.clip_grad_norm_(parameters, GRADIENT_NORM_LIMIT)
    for optimiser in optimisers:
        optimiser.step()
