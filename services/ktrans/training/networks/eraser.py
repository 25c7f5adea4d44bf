"""The eraser: corrects OpenCV's inpainting of a line's strokes."""

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from ktrans.training.networks.reader import conv_block

CHANNELS = 32
INPAINT_RADIUS = 3


def inpaint(crop: np.ndarray, mask: np.ndarray, method: int = cv2.INPAINT_NS) -> np.ndarray:
    return cv2.inpaint(crop, mask.astype(np.uint8), INPAINT_RADIUS, method)


def eraser_planes(crop: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The inpainted crop's red, green and blue, and the mask."""
    return np.dstack([inpaint(crop, mask) / 255, mask]).transpose(2, 0, 1).astype(np.float32)


class Eraser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.correction = nn.Sequential(
            conv_block(4, CHANNELS, stride=2, kernel=5),
            *(conv_block(CHANNELS, CHANNELS, dilation=dilation) for dilation in (2, 4, 2, 1)),
            nn.Conv2d(CHANNELS, 3 * 4, 3, padding=1),
            nn.PixelShuffle(2),
        )
        for parameter in self.correction[-2].parameters():
            nn.init.zeros_(parameter)

    def forward(self, inpainted: Tensor) -> Tensor:
        picture, mask = inpainted[:, :3], inpainted[:, 3:]
        # Only local contrast tells what is missing, so the network never sees the colours themselves.
        detail = picture - nn.functional.avg_pool2d(picture, 9, 1, 4, count_include_pad=False)
        return picture + mask * self.correction(torch.cat([16 * detail, mask], 1)) / 16
