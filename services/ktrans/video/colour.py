"""Conversion between RGB and a video's own YUV planes.

Chroma is upsampled by repetition, so that a still converted back gives the samples that it came from.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box

type Planes = list[np.ndarray]
"""Y, U and V of an upright picture, as uint8 or, above 8 bits, uint16."""

BT601, BT709, BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)


@dataclass(frozen=True)
class ColourSpace:
    """YUV values here are floats on the 8-bit scale, whatever the depth of the planes."""

    luma_weights: tuple[float, float]
    """Of red and of blue."""
    full_range: bool
    bits: int
    chroma_step: tuple[int, int]
    """Luma pixels to a chroma sample, across and down."""

    @property
    def gain(self) -> int:
        """Plane units to one 8-bit level."""
        return 1 << (self.bits - 8)

    @cached_property
    def _forward(self) -> np.ndarray:
        red, blue = self.luma_weights
        luma = np.array([red, 1 - red - blue, blue])
        luma_span, chroma_span, black = (255, 255, 0) if self.full_range else (219, 224, 16)
        return np.array(
            [
                [*(luma * luma_span / 255), black],
                [*(((0, 0, 1) - luma) / (2 - 2 * blue) * chroma_span / 255), 128],
                [*(((1, 0, 0) - luma) / (2 - 2 * red) * chroma_span / 255), 128],
                [0, 0, 0, 1],
            ]
        )

    def yuv(self, rgb: np.ndarray) -> np.ndarray:
        return cv2.transform(rgb.astype(np.float32), self._forward[:3])

    def premultiplied_yuv(self, rgba: np.ndarray) -> np.ndarray:
        """From premultiplied RGBA."""
        return cv2.transform(rgba.astype(np.float32), self._forward[:3] * (1, 1, 1, 1 / 255))

    def luma(self, rgb: np.ndarray) -> np.ndarray:
        return cv2.transform(rgb.astype(np.float32), self._forward[:1])

    def rgb(self, planes: Planes) -> np.ndarray:
        rgb = cv2.transform(self.stack(planes), np.linalg.inv(self._forward)[:3])
        return cv2.convertScaleAbs(np.maximum(rgb, 0, out=rgb))

    def in_gamut(self, yuv: np.ndarray) -> np.ndarray:
        """As a still would show it. Video holds colours beyond RGB's, above all at the edges of saturated strokes."""
        rgb = cv2.transform(yuv, np.linalg.inv(self._forward)[:3])
        return self.yuv(rgb.clip(0, 255, out=rgb))

    def stack(self, planes: Planes) -> np.ndarray:
        """The planes as one full-resolution YUV image."""
        size = planes[0].shape[::-1]
        chroma = [cv2.resize(plane, size, interpolation=cv2.INTER_NEAREST) for plane in planes[1:]]
        image = cv2.merge([planes[0], *chroma]).astype(np.float32)
        return image if self.gain == 1 else image / self.gain

    def cut(self, planes: Planes, box: Box) -> Planes:
        """Views of a box whose sides lie on chroma samples."""
        across, down = self.chroma_step
        chroma = Box(box.left // across, box.top // down, box.right // across, box.bottom // down)
        return [planes[0][box.slices], planes[1][chroma.slices], planes[2][chroma.slices]]

    def subsample(self, channel: np.ndarray) -> np.ndarray:
        """One full-resolution channel, averaged down to the size of a chroma plane."""
        across, down = self.chroma_step
        size = (channel.shape[1] // across, channel.shape[0] // down)
        return cv2.resize(channel, size, interpolation=cv2.INTER_AREA)

    def eight_bit(self, plane: np.ndarray) -> np.ndarray:
        return plane if self.gain == 1 else cv2.convertScaleAbs(plane, alpha=1 / self.gain)
