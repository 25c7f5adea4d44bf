"""Trains the paragraph joiner."""

from functools import cached_property
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ktrans.inference.networks import JOINER
from ktrans.training.recipe import Recipe
from ktrans.training.slides import truth
from ktrans.training.slides.pairs import true_pairs
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.tasks.task import Batch, Losses, Task, descend

HIDDEN = 96
NOISE = 0.06
"""Real rows are measured less truly than these, and real authors follow no rule."""


class JoinerNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        (count,) = JOINER.inputs["features"]
        self.layers = nn.Sequential(
            nn.Linear(count, HIDDEN),
            nn.ReLU(),
            nn.Dropout(0.1),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(features)


class Joining(Task):
    batch_size = 256

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__(recipe, corpus)
        self.optimisers = [torch.optim.AdamW(self.network.parameters(), 3e-3, weight_decay=0.1)]

    @staticmethod
    def build_network(recipe: Recipe) -> JoinerNet:
        return JoinerNet()

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        random = Random(self._recipe.seed)
        found = [true_pairs(truth.load(path), random) for path in truth.slide_files(self._corpus.slides("train"))]
        features, joined = (np.concatenate([part for part in parts if len(part)]) for parts in zip(*found, strict=True))
        order = np.random.default_rng(self._recipe.seed).permutation(len(joined))
        return features[order], joined[order]

    def sample(self, draw: int) -> dict[str, np.ndarray]:
        features, joined = self._pairs
        return {"features": features[draw % len(joined)], "joined": joined[draw % len(joined), None]}

    def learn(self, batch: Batch) -> Losses:
        logits = self.network(batch["features"] + NOISE * torch.randn_like(batch["features"]))
        losses = {"joined": functional.binary_cross_entropy_with_logits(logits, batch["joined"])}
        descend(self.optimisers[:1], losses)
        return losses

    def show(self, batch: Batch) -> list[Tensor]:
        return [batch["features"][:, None, None].expand(-1, 3, 8, -1) / 2 + 0.5]
