"""Measures pictures against their target, one at a time and as a set."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torchmetrics.functional.image import structural_similarity_index_measure

from ktrans.training.evaluation.inception import Inception
from ktrans.training.evaluation.lpips import Lpips

SOLID = 0.8  # The share of a line's greatest coverage from which a pixel shows the fill's own colour.


@dataclass(frozen=True)
class Picture:
    image: np.ndarray
    """RGB uint8."""
    coverage: np.ndarray
    """Where its glyphs were put."""


@dataclass(frozen=True)
class Score:
    features: np.ndarray
    classes: np.ndarray
    lpips: float
    ssim: float
    psnr: float
    colour_error: float


class Scorer:
    def __init__(self, device: torch.device) -> None:
        self._device, self._inception, self._lpips = device, Inception(device), Lpips(device)

    @torch.inference_mode()
    def score(self, pictures: Sequence[Picture]) -> list[Score]:
        """Each picture against the first."""
        images = self._tensor([picture.image for picture in pictures])
        features, classes = (values.cpu().numpy() for values in self._inception(images))
        lpips = self._lpips(images).tolist()
        targets = images[:1].expand_as(images)
        ssim = structural_similarity_index_measure(images, targets, data_range=1.0, reduction="none")
        assert isinstance(ssim, torch.Tensor)
        target = pictures[0]
        return [
            Score(
                features[i], classes[i], lpips[i], float(ssim.reshape(-1)[i]), cv2.PSNR(picture.image, target.image),
                float(np.linalg.norm(_ink_colour(picture) - _ink_colour(target))),
            )
            for i, picture in enumerate(pictures)
        ]  # fmt: skip

    @torch.inference_mode()
    def describe(self, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Inception's features and class probabilities."""
        features, classes = self._inception(self._tensor([image]))
        return features[0].cpu().numpy(), classes[0].cpu().numpy()

    def _tensor(self, images: Sequence[np.ndarray]) -> torch.Tensor:
        return torch.tensor(np.stack(images), device=self._device).permute(0, 3, 1, 2) / 255


def frechet_distance(first: np.ndarray, second: np.ndarray) -> float:
    """FID between two sets of features, one to a row.

    The trace of the root of the covariances' product is the nuclear norm of the centred sets' product. That form is
    exact when there are fewer pictures than features, where a matrix square root is not stable.
    """
    a, b = ((rows - rows.mean(0, dtype=np.float64)) / np.sqrt(len(rows) - 1) for rows in (first, second))
    means = np.square(first.mean(0) - second.mean(0)).sum()
    return float(means + np.square(a).sum() + np.square(b).sum() - 2 * np.linalg.norm(a @ b.T, "nuc"))


def inception_score(classes: np.ndarray) -> float:
    logs = np.log(classes + 1e-12) - np.log(classes.mean(0) + 1e-12)
    return float(np.exp((classes * logs).sum(1).mean()))


def _ink_colour(picture: Picture) -> np.ndarray:
    solid = picture.image[picture.coverage >= SOLID * picture.coverage.max()]
    return cv2.cvtColor(solid.mean(0, dtype=np.float32)[None, None] / 255, cv2.COLOR_RGB2Lab)[0, 0]
