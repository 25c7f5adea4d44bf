"""Trains the style reader."""

from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ktrans.style.face_reader import EFFECTS, KINDS, WIDTH, ink_planes
from ktrans.training.networks.reader import Reader
from ktrans.training.recipe import Recipe
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.crops import make_crop
from ktrans.training.tasks.task import Batch, Losses, Task, descend, mixed_precision

CROP_COUNT = 64_000  # Drawing a crop costs more than learning from it, so each is kept and seen through many windows.
LABEL_SMOOTHING = 0.03  # Some faces stand between two kinds.
FLAG_WEIGHTS = (2.0, 0.5, 0.4, 0.4, 0.4, 0.4)  # Every block uses weight and slant; few have effects.


class Reading(Task):
    batch_size = 64

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__(recipe, corpus)
        self.optimisers = [torch.optim.AdamW(self.network.parameters(), 4e-3, weight_decay=0.05)]
        self._drawn: dict[int, tuple[np.ndarray, int, np.ndarray]] = {}

    @staticmethod
    def build_network(recipe: Recipe) -> Reader:
        return Reader()

    def sample(self, draw: int) -> dict[str, np.ndarray]:
        random = Random(f"{self._recipe.seed} {draw}")
        number = random.randrange(CROP_COUNT)
        if number not in self._drawn:
            crop = make_crop(self._corpus, "train", number)
            flags = np.array([crop.font.bold, crop.font.italic, *map(crop.effects.present.get, EFFECTS)], np.float32)
            self._drawn[number] = ink_planes(crop.image).astype(np.float16), KINDS.index(crop.kind), flags
        planes, kind, flags = self._drawn[number]
        width = planes.shape[-1]
        start = random.randint(0, width - WIDTH if width > WIDTH else width)
        window = planes.take(np.arange(start, start + WIDTH), axis=-1, mode="wrap").astype(np.float32)
        return {"ink": window * random.uniform(0.9, 1.1), "kind": np.array(kind), "flags": flags}

    def learn(self, batch: Batch) -> Losses:
        with mixed_precision(batch["ink"]):
            logits = self.network(batch["ink"]).float()
        kinds, flags = logits[:, : len(KINDS)], logits[:, len(KINDS) :]
        flag_losses = functional.binary_cross_entropy_with_logits(flags, batch["flags"], reduction="none").mean(0)
        weighted = flag_losses * flag_losses.new_tensor(FLAG_WEIGHTS)
        losses = {
            "kind": functional.cross_entropy(kinds, batch["kind"], label_smoothing=LABEL_SMOOTHING),
            "bold": weighted[0],
            "italic": weighted[1],
            "effects": weighted[2:].sum(),
        }
        descend(self.optimisers[:1], losses)
        return losses

    def show(self, batch: Batch) -> list[Tensor]:
        return [plane.expand(-1, 3, -1, -1) for plane in batch["ink"].split(1, 1)]
