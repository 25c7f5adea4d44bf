"""The style reader: a small classifier of faces and effects."""

import torch
from torch import Tensor, nn

from ktrans.style.face_reader import EFFECTS, KINDS

FLAGS = ("bold", "italic", *EFFECTS)


def conv_block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(
            conv_block(2, 24, stride=2, kernel=5),
            conv_block(24, 40, stride=2),
            conv_block(40, 40),
            conv_block(40, 64, stride=2),
            conv_block(64, 64),
            conv_block(64, 96, stride=2),
            conv_block(96, 128),
        )
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * 128, len(KINDS) + len(FLAGS)))

    def forward(self, ink: Tensor) -> Tensor:
        """Logits of KINDS, then of FLAGS. Weight shows in the mean, and one telling serif in the maximum."""
        features = self.features(ink)
        return self.head(torch.cat([features.mean((2, 3)), features.amax((2, 3))], 1))
