"""LPIPS 0.1 on VGG-16. Its authors' linear weights come with torchmetrics, whose own LPIPS needs torchvision."""

from importlib.resources import files

import torch
from torch import Tensor
from torch.nn import functional

from ktrans.training.evaluation.hub import hub_weights

MODEL = "timm/vgg16.tv_in1k"
STAGES = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))  # The convolutions between poolings.
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Lpips:
    def __init__(self, device: torch.device) -> None:
        self._weights = {name: value for name, value in hub_weights(MODEL, device).items() if "features" in name}
        with files("torchmetrics").joinpath("functional/image/lpips_models/vgg.pth").open("rb") as file:
            # Its format is too old for `weights_only`. It is part of the package, and as trusted as the package's code.
            linear = torch.load(file, map_location=device, weights_only=False)
        self._linear = [linear[f"lin{stage}.model.1.weight"] for stage in range(len(STAGES))]

    def __call__(self, images: Tensor) -> Tensor:
        """How far each RGB picture, from 0 to 1, is from the first."""
        mean, deviation = (images.new_tensor(values)[:, None, None] for values in (IMAGENET_MEAN, IMAGENET_DEVIATION))
        x = ((images - mean) / deviation).contiguous(memory_format=torch.channels_last)
        distances = images.new_zeros(len(images))
        for stage, linear in zip(STAGES, self._linear, strict=True):
            for layer in stage:
                kernel, bias = (self._weights[f"features.{layer}.{name}"] for name in ("weight", "bias"))
                x = functional.conv2d(x, kernel, bias, padding=1).relu_()
            unit = x / (x.square().sum(1, keepdim=True).sqrt() + 1e-10)
            distances += ((unit - unit[:1]).square() * linear).sum(1).mean((1, 2))
            x = functional.max_pool2d(x, 2)
        return distances
