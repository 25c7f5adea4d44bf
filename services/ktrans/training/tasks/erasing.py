"""Teaches the eraser."""

from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ktrans.training.networks.eraser import Eraser, eraser_planes
from ktrans.training.recipe import Recipe
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.pairs import WIDTH, training_pair
from ktrans.training.tasks.task import Batch, Losses, Task, channels_first, descend, mixed_precision

WINDOW_PIXELS = 96  # Inpainting the whole frame costs more than learning from it.
LOSS_WEIGHT = 50.0  # Errors are a few levels of 255.


class Erasing(Task):
    batch_size = 8

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__(recipe, corpus)
        self.optimisers = [torch.optim.Adam(self.network.parameters(), 3e-3)]

    @staticmethod
    def build_network(recipe: Recipe) -> Eraser:
        return Eraser()

    def sample(self, draw: int) -> dict[str, np.ndarray]:
        pair = training_pair(self._corpus, self._recipe.seed, draw, "photo")
        left = Random(draw).randrange(WIDTH - WINDOW_PIXELS)
        window = np.s_[:, left : left + WINDOW_PIXELS]
        return {
            "inpainted": eraser_planes(pair.style_crop[window], pair.source_mask[window]),
            "background": channels_first(pair.background[window]),
        }

    def learn(self, batch: Batch) -> Losses:
        with mixed_precision(batch["inpainted"]):
            erased = self.network(batch["inpainted"]).float()
        losses = {"background": LOSS_WEIGHT * functional.smooth_l1_loss(erased, batch["background"], beta=0.03)}
        descend(self.optimisers[0], losses)
        return losses

    def show(self, batch: Batch) -> list[Tensor]:
        return [batch["inpainted"][:, :3], self.network(batch["inpainted"]), batch["background"]]
