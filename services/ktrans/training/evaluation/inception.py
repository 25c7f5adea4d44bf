"""Inception v3 with torchvision's ImageNet weights, written as functions of those weights."""

import torch
from torch import Tensor
from torch.nn import functional

from ktrans.training.evaluation.hub import hub_weights

MODEL = "timm/inception_v3.tv_in1k"
SIDE_PIXELS = 299
NORM_EPSILON = 1e-3


class Inception:
    def __init__(self, device: torch.device) -> None:
        weights = hub_weights(MODEL, device)
        self._classifier = weights["fc.weight"], weights["fc.bias"]
        self._convs: dict[str, tuple[Tensor, Tensor]] = {}
        for name in (key.removesuffix(".conv.weight") for key in weights if key.endswith(".conv.weight")):
            gain = weights[f"{name}.bn.weight"] / (weights[f"{name}.bn.running_var"] + NORM_EPSILON).sqrt()
            kernel = weights[f"{name}.conv.weight"] * gain[:, None, None, None]
            bias = weights[f"{name}.bn.bias"] - gain * weights[f"{name}.bn.running_mean"]
            self._convs[name] = kernel.contiguous(memory_format=torch.channels_last), bias

    def __call__(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The 2,048 pooled features and the class probabilities of RGB pictures from 0 to 1."""
        x = functional.interpolate(2 * images - 1, (SIDE_PIXELS, SIDE_PIXELS), mode="bilinear")
        x = self._stem(x.contiguous(memory_format=torch.channels_last))
        for block in ("5b", "5c", "5d"):
            x = self._mix(x, block, "1x1", "5x5_1 5x5_2", "3x3dbl_1 3x3dbl_2 3x3dbl_3")
        x = self._reduce(x, "6a", "3x3", "3x3dbl_1 3x3dbl_2 3x3dbl_3")
        for block in ("6b", "6c", "6d", "6e"):
            x = self._mix(x, block, "1x1", "7x7_1 7x7_2 7x7_3", "7x7dbl_1 7x7dbl_2 7x7dbl_3 7x7dbl_4 7x7dbl_5")
        x = self._reduce(x, "7a", "3x3_1 3x3_2", "7x7x3_1 7x7x3_2 7x7x3_3 7x7x3_4")
        for block in ("7b", "7c"):
            x = self._mix(x, block, "1x1", "3x3_1 3x3_2a+3x3_2b", "3x3dbl_1 3x3dbl_2 3x3dbl_3a+3x3dbl_3b")
        features = x.mean((2, 3))
        return features, functional.linear(features, *self._classifier).softmax(1)

    def _conv(self, x: Tensor, name: str, *, stride: int = 1, pads: bool = True) -> Tensor:
        kernel, bias = self._convs[name]
        padding = [side // 2 * pads for side in kernel.shape[2:]]
        return functional.conv2d(x, kernel, bias, stride, padding).relu_()

    def _stem(self, x: Tensor) -> Tensor:
        x = self._conv(self._conv(x, "Conv2d_1a_3x3", stride=2, pads=False), "Conv2d_2a_3x3", pads=False)
        x = functional.max_pool2d(self._conv(x, "Conv2d_2b_3x3"), 3, 2)
        return functional.max_pool2d(self._conv(self._conv(x, "Conv2d_3b_1x1"), "Conv2d_4a_3x3", pads=False), 3, 2)

    def _branch(self, x: Tensor, block: str, steps: list[str]) -> Tensor:
        """Convolutions in a row. Those joined by a plus stand side by side."""
        for step in steps:
            x = torch.cat([self._conv(x, f"Mixed_{block}.branch{name}") for name in step.split("+")], 1)
        return x

    def _mix(self, x: Tensor, block: str, *branches: str) -> Tensor:
        pooled = self._branch(functional.avg_pool2d(x, 3, 1, 1), block, ["_pool"])
        return torch.cat([*(self._branch(x, block, branch.split()) for branch in branches), pooled], 1)

    def _reduce(self, x: Tensor, block: str, *branches: str) -> Tensor:
        halved = [
            self._conv(self._branch(x, block, steps), f"Mixed_{block}.branch{last}", stride=2, pads=False)
            for *steps, last in map(str.split, branches)
        ]
        return torch.cat([*halved, functional.max_pool2d(x, 3, 2)], 1)
