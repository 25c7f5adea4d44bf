"""Trains the segmenter."""

from functools import lru_cache
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ktrans.contracts.text import Label
from ktrans.ocr.segmenter import BASELINE, BOLD, ITALIC, KINDS, LOG_EM, WITHIN, strip_planes
from ktrans.training.networks.segmenter import SegmenterNet
from ktrans.training.recipe import SEGMENTER_SCALES, Recipe
from ktrans.training.slides import truth
from ktrans.training.slides.strips import UNKNOWN, cut_true_strip
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.tasks.muon import Muon
from ktrans.training.tasks.task import Batch, Losses, Task, descend

WIDTH = 256
LABEL_WEIGHTS = {
    Label.BACKGROUND: 0.5,
    Label.MATHS: 2,
    Label.CODE: 1.5,
    Label.ICON: 2,
    Label.EFFECT: 1.5,
    Label.MARKER: 3,
    Label.DECORATION: 3,
    Label.OTHER: 1.5,
}
"""The rest have 1. These are rare, or costly to miss."""
PIXEL_WEIGHT, INK_WEIGHT = 4.0, 1.5
"""Where a stroke's edge lies is partly noise, and would drown out what the stroke is. So that has a loss of its own."""
SHOWN = 24
"""Strips on a sample sheet."""

_load = lru_cache(maxsize=1)(truth.load)


class Segmenting(Task):
    network: SegmenterNet
    label_weights: Tensor

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__(recipe, corpus)
        self._scale = SEGMENTER_SCALES[recipe.preset]
        self.batch_size, self.repeats = self._scale.batch_size, self._scale.repeats
        inner = [weight for weight in self.network.parameters() if weight.dim() == 4 and min(weight.shape[:2]) > 16]
        rest = [weight for weight in self.network.parameters() if all(weight is not other for other in inner)]
        self.optimisers = [Muon(inner, 1e-3, 0.05), torch.optim.AdamW(rest, 1e-3, weight_decay=0, fused=True)]
        weights = torch.tensor([LABEL_WEIGHTS.get(label, 1.0) for label in Label])
        self.register_buffer("label_weights", weights, persistent=False)
        self._slides = truth.slide_files(corpus.slides("train"))

    @staticmethod
    def build_network(recipe: Recipe) -> SegmenterNet:
        scale = SEGMENTER_SCALES[recipe.preset]
        return SegmenterNet(scale.widths, scale.dilations)

    def sample(self, draw: int) -> dict[str, np.ndarray]:
        path = Random(f"{self._recipe.seed} slide {draw // self._scale.strips_to_a_slide}").choice(self._slides)
        random = Random(f"{self._recipe.seed} {draw}")
        strip = cut_true_strip(_load(path), WIDTH, random)
        planes = strip_planes(strip.pixels).astype(np.float16)
        # A short line is padded to one of the served widths.
        end = random.randrange(WIDTH // 2, WIDTH, 8) if random.random() < 0.1 else WIDTH
        planes[..., end:], strip.labels[:, end:] = 0, 0
        strip.columns[WITHIN, end // 8 :], strip.columns[-1, end // 8 :] = 0, UNKNOWN
        return {"strip": planes, "labels": strip.labels, "columns": strip.columns}

    def learn(self, batch: Batch) -> Losses:
        strip, wanted = _recoloured(batch["strip"].float()), batch["columns"]
        with torch.autocast(strip.device.type, torch.bfloat16, enabled=_has_bfloat16(strip)):
            folded, columns = self.network.folded(strip)
        columns, within, faced = columns.float(), wanted[:, WITHIN], wanted[:, -1] != UNKNOWN
        logits = folded.unflatten(1, (len(Label), 4)).flatten(2).contiguous().float()
        labels = functional.pixel_unshuffle(batch["labels"][:, None], 2).flatten(1).long()
        weights = self.label_weights

        def flag(row: int) -> Tensor:
            return functional.binary_cross_entropy_with_logits(columns[:, row], wanted[:, row], reduction="none")

        def measure(row: int) -> Tensor:
            return functional.smooth_l1_loss(columns[:, row], wanted[:, row], reduction="none", beta=0.05)

        kinds = functional.cross_entropy(
            columns[:, -len(KINDS) :], wanted[:, -1].long(), reduction="none", ignore_index=UNKNOWN
        )
        losses = {
            "pixels": PIXEL_WEIGHT * functional.cross_entropy(logits, labels, weights),
            "ink": INK_WEIGHT * functional.cross_entropy(logits[:, 1:], labels - 1, weights[1:], ignore_index=-1),
            "within": 2 * flag(WITHIN).mean(),
            "baseline": (measure(BASELINE) * within).mean(),
            "em": 1.5 * (measure(LOG_EM) * within).mean(),
            "bold": 1.5 * (flag(BOLD) * faced).mean(),
            "italic": (flag(ITALIC) * faced).mean(),
            "kind": 0.8 * kinds.mean(),
        }
        descend(self.optimisers, losses)
        return losses

    def show(self, batch: Batch) -> list[Tensor]:
        palette = torch.rand(len(Label), 3, generator=torch.Generator().manual_seed(0)).to(batch["strip"].device)
        strip, wanted = batch["strip"][:SHOWN].float(), batch["labels"][:SHOWN]
        found = self.network(strip)[0].argmax(1)
        return [strip / 6 + 0.5, *(palette[each.long()].movedim(3, 1) for each in (wanted, found))]


def _recoloured(strips: Tensor) -> Tensor:
    """Other hues, another contrast, some grain, and now and then a negative, so that no strip is seen twice."""
    gain, sign, grain = torch.rand(3, len(strips), 1, 1, 1, device=strips.device)
    mix = torch.eye(3, device=strips.device) + 0.12 * torch.randn(len(strips), 3, 3, device=strips.device)
    result = torch.einsum("noi,nihw->nohw", mix.roll(int(torch.randint(3, ())), 1), strips)
    result = result * (0.75 + 0.55 * gain) * torch.where(sign < 0.15, -1, 1)
    result += (grain - 0.7).relu() * 0.4 * torch.randn_like(strips[:, :1]) * (strips != 0)
    return result.contiguous(memory_format=torch.channels_last)


def _has_bfloat16(like: Tensor) -> bool:
    return like.is_cuda or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
