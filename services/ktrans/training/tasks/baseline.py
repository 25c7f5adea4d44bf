"""Trains the SRNet-style baseline, with the generator's samples, batch size and optimiser."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ktrans.training.networks.discriminator import image_encoder
from ktrans.training.networks.srnet import SRNet
from ktrans.training.recipe import Recipe
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.pairs import neutral_coverage, training_pair
from ktrans.training.tasks.paper_losses import adversarial_loss
from ktrans.training.tasks.task import Batch, Losses, Task, channels_first, descend, mixed_precision

PIXEL_WEIGHT = 10.0
ADVERSARIAL_WEIGHT = 0.1  # At 1 the discriminator swamps a short run.
GREY = 0.5  # The text module paints on this.


class Baseline(Task):
    batch_size = 8
    network: SRNet

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__(recipe, corpus)
        scale = recipe.scale
        self.discriminator = nn.Sequential(image_encoder(scale.widths), nn.Conv2d(scale.widths[-1], 1, 3, padding=1))
        modules = (self.network, self.discriminator)
        self.optimisers = [
            torch.optim.Adam(module.parameters(), scale.learning_rate, scale.betas) for module in modules
        ]
        self.anneals = scale.anneals

    @staticmethod
    def build_network(recipe: Recipe) -> SRNet:
        return SRNet(recipe.scale.style_widths)

    def sample(self, draw: int) -> dict[str, np.ndarray]:
        pair = training_pair(self._corpus, self._recipe.seed, draw)
        coverage = neutral_coverage(self._corpus, pair.text) if self._recipe.neutral else pair.coverage
        return {
            "crop": channels_first(pair.style_crop / 255),
            "coverage": coverage[None],
            "mask": pair.coverage[None],
            "text": channels_first(pair.ink.over(np.full_like(pair.background, GREY))),
            "background": channels_first(pair.background),
            "target": channels_first(pair.target),
        }

    def learn(self, batch: Batch) -> Losses:
        with mixed_precision(batch["crop"]):
            stages = self.network.stages(batch["crop"], batch["coverage"])
            real, fake = self.discriminator(batch["target"]), self.discriminator(stages.output.detach())
        judging = {"discriminator": adversarial_loss(real, real=True) + adversarial_loss(fake, real=False)}
        descend(self.optimisers[1:], judging)
        skeleton, mask = stages.skeleton.float(), batch["mask"]
        losses = {
            "skeleton": 1 - 2 * (skeleton * mask).sum() / (skeleton + mask).sum(),
            "text": PIXEL_WEIGHT * functional.l1_loss(stages.text.float(), batch["text"]),
            "background": PIXEL_WEIGHT * functional.l1_loss(stages.background.float(), batch["background"]),
            "paired": PIXEL_WEIGHT * functional.l1_loss(stages.output.float(), batch["target"]),
            "adversarial": ADVERSARIAL_WEIGHT * adversarial_loss(self.discriminator(stages.output.float()), real=True),
        }
        descend(self.optimisers[:1], losses)
        return losses | judging

    def show(self, batch: Batch) -> list[Tensor]:
        stages = self.network.stages(batch["crop"], batch["coverage"])
        return [batch["crop"], stages.text, stages.background, stages.output, batch["target"]]
