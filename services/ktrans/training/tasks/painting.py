"""Trains the generator: the paper's Algorithm 1, with losses against the paired target."""

from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ktrans.style.generator import compose, content_planes, depths, style_planes
from ktrans.training.networks.discriminator import END, FIRST_CHARACTER, START, Discriminator
from ktrans.training.networks.generator import Generator, Painting
from ktrans.training.networks.style_encoder import STYLE_SIZE
from ktrans.training.recipe import Ablation, Recipe
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.pairs import HEIGHT, WIDTH, Pair, neutral_coverage, training_pair
from ktrans.training.synthesis.text_effects import PALETTE, TextEffects
from ktrans.training.tasks.paper_losses import NO_LABEL, adversarial_loss, character_losses, content_loss
from ktrans.training.tasks.task import Batch, Losses, Task, channels_first, descend, mixed_precision

LONGEST_TEXT = 24  # Characters; the frame holds about a dozen letters.
WINDOW_PIXELS = 64  # Between the discriminator's steps, this much of the target teaches nearly all that the whole does.
TRAIT_COUNT = 9
PAIRED_WEIGHT = 20.0  # Ink covers a fifth of the frame, so its mean errors are small beside the cross-entropies.
PARTS_WEIGHT = 3.0
NORM_LEARNING_SHARE = 0.75
COLOURS_WEIGHT = 8.0
TARGET_PICTURES = ("content", "background", "target", "rgba", "parts")


class Repainting(Task):
    batch_size = 8
    network: Generator

    def __init__(self, recipe: Recipe, corpus: Corpus) -> None:
        super().__init__(recipe, corpus)
        scale = recipe.scale
        self.traits = nn.Linear(STYLE_SIZE, TRAIT_COUNT)
        self.discriminator = Discriminator(
            scale.widths, len(corpus.alphabet), len(PALETTE), len(corpus.parts["train"].faces),
            attends=recipe.ablation is not Ablation.NO_ATTENTION,
        )  # fmt: skip
        groups = ([*self.network.parameters(), *self.traits.parameters()], [*self.discriminator.parameters()])
        self.optimisers = [torch.optim.Adam(group, scale.learning_rate, scale.betas, fused=True) for group in groups]
        self.anneals = scale.anneals

    @staticmethod
    def build_network(recipe: Recipe) -> Generator:
        return Generator(recipe.scale.widths, recipe.scale.style_widths)

    def sample(self, draw: int) -> dict[str, np.ndarray]:
        pair = training_pair(self._corpus, self._recipe.seed, draw)
        coverage = neutral_coverage(self._corpus, pair.text) if self._recipe.neutral else pair.coverage
        effects = pair.effects
        sample = {
            "style": style_planes(pair.style_crop),
            "source_parts": channels_first(pair.source.parts),
            "content": content_planes(coverage, pair.grain),
            "background": channels_first(pair.background),
            "target": channels_first(pair.target),
            "rgba": channels_first(pair.ink.rgba),
            "parts": channels_first(pair.ink.parts),
            "traits": _traits(effects),
            "colours": np.stack([effects.top, effects.bottom, effects.outline_colour, effects.shadow_colour]),
            "shown": np.array([1, 1, effects.present["outline"], effects.present["shadow"]], np.float32)[:, None],
        }
        if draw // self.batch_size % self._recipe.judging_period == 0:
            return sample | self._labels(pair)
        left = Random(draw).randrange(WIDTH - WINDOW_PIXELS)
        return sample | {name: sample[name][..., left : left + WINDOW_PIXELS] for name in TARGET_PICTURES}

    def learn(self, batch: Batch) -> Losses:
        self._settle_norms()
        with mixed_precision(batch["style"]):
            painting = self.network.paint(batch["style"], batch["content"])
        rgba, parts = _compose(painting)
        output = _over(rgba, batch["background"])
        losses, judging = self._paired_losses(painting, rgba, parts, output, batch), {}
        if "text" in batch:
            judging = self._discriminator_losses(output.detach(), batch)
            descend(self.optimisers[1:], judging)
            weight = self._recipe.paper_loss_weight
            losses |= {name: weight * loss for name, loss in self._generator_losses(painting, output, batch).items()}
        descend(self.optimisers[:1], losses)
        return losses | {f"discriminator {name}": loss for name, loss in judging.items()}

    def show(self, batch: Batch) -> list[Tensor]:
        painting = self.network.paint(batch["style"], batch["content"])
        output = _over(_compose(painting)[0], batch["background"])
        typeset = batch["content"][:, :1].expand(-1, 3, -1, -1)
        return [batch["style"][:, :3], painting.encoding.parts.softmax(1)[:, :3], typeset, output, batch["target"]]

    def _settle_norms(self) -> None:
        """Eight crops of unlike colours give batch norm noisy statistics, which hide faint effects; so it stops."""
        for module in self.network.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.train(int(module.num_batches_tracked or 0) < NORM_LEARNING_SHARE * self._recipe.steps)

    def _labels(self, pair: Pair) -> dict[str, np.ndarray]:
        characters = [FIRST_CHARACTER + self._corpus.alphabet.index(c) for c in pair.text[:LONGEST_TEXT]]
        rows = {
            "previous": [START, *characters],
            "text": [*characters, END],
            "colour": [pair.effects.colour_number] * len(characters),
            "font": [self._corpus.face_numbers[pair.font.face]] * len(characters),
        }
        return {name: np.array(row + [NO_LABEL] * (LONGEST_TEXT + 1 - len(row))) for name, row in rows.items()}

    def _paired_losses(self, painting: Painting, rgba: Tensor, parts: Tensor, output: Tensor, batch: Batch) -> Losses:
        source = batch["source_parts"]
        shares = torch.cat([source, 1 - source.sum(1, keepdim=True)], 1)
        traits = self.traits(painting.encoding.vector.float())
        return {
            "paired": PAIRED_WEIGHT * functional.l1_loss(output, batch["target"]),
            "ink": PAIRED_WEIGHT / 2 * functional.l1_loss(rgba, batch["rgba"]),
            "layers": PAIRED_WEIGHT / 2 * functional.l1_loss(parts, batch["parts"]),
            "colours": COLOURS_WEIGHT * ((painting.colours.float() - batch["colours"]).abs() * batch["shown"]).mean(),
            "source parts": PARTS_WEIGHT * functional.cross_entropy(painting.encoding.parts.float(), shares),
            "traits": functional.smooth_l1_loss(traits, batch["traits"], beta=0.2) * TRAIT_COUNT,
        }

    def _discriminator_losses(self, output: Tensor, batch: Batch) -> Losses:
        """Equation 13. The heads learn from true targets alone, so that they cannot learn to excuse the generator."""
        with mixed_precision(output):
            verdict = self.discriminator(batch["target"], _previous(batch))
            fake = self.discriminator.real(self.discriminator.encoder(2 * output - 1))
        adversarial = adversarial_loss(verdict.real, real=True) + adversarial_loss(fake, real=False)
        return {"adversarial": adversarial} | character_losses(verdict, batch, self._recipe.ablation)

    def _generator_losses(self, painting: Painting, output: Tensor, batch: Batch) -> Losses:
        """Equation 12."""
        with mixed_precision(output):
            verdict = self.discriminator(output, _previous(batch))
            losses = {"adversarial": adversarial_loss(verdict.real, real=True)}
            if self._recipe.ablation is not Ablation.NO_TEXT:
                losses["content"] = content_loss(self.network.content_encoder, painting.layers[:, :1], batch["content"])
        return losses | character_losses(verdict, batch, self._recipe.ablation)


def _previous(batch: Batch) -> Tensor:
    longest = int((batch["text"] != NO_LABEL).sum(1).max())
    return batch["previous"][:, :longest].clamp(min=START)


def _compose(painting: Painting) -> tuple[Tensor, Tensor]:
    layers = painting.layers.float()
    rgb, parts = compose(layers, painting.colours.float(), layers.new_tensor(depths(HEIGHT)))
    stacked = torch.cat(parts, 1)
    return torch.cat([rgb, stacked.sum(1, keepdim=True)], 1), stacked


def _over(rgba: Tensor, background: Tensor) -> Tensor:
    return rgba[:, :3] + background * (1 - rgba[:, 3:])


def _traits(effects: TextEffects) -> np.ndarray:
    """The effects' parameters, each scaled to about 1. Asking the style vector for them teaches it far sooner."""
    shadow = np.array([effects.shadow_opacity * 1.5, *np.multiply(effects.shadow_shift, 14), effects.shadow_blur * 15])
    others = [effects.outline * 17, effects.chalk, effects.marker, effects.blur * 40, effects.present["gradient"]]
    return np.array([*shadow * effects.present["shadow"], *others], np.float32)
