"""The picture turned so that a block lies level."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, shift


@dataclass(frozen=True)
class Plane:
    angle: float
    """In radians, clockwise, of the block in the picture."""

    @property
    def to_picture(self) -> np.ndarray:
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]).round(12)

    def level(self, points: np.ndarray) -> np.ndarray:
        return points @ self.to_picture[:2, :2]

    def level_box(self, box: Box) -> Box:
        return Box.around(self.level(box.corners))

    def picture_box(self, box: Box) -> Box:
        return Box.around(box.corners @ self.to_picture[:2, :2].T)

    def cut(self, picture: np.ndarray, box: Box, outside: int | None = None) -> np.ndarray:
        """A box of the level picture. Beyond the picture's edge is `outside`, or else the edge repeated."""
        if not self.angle and box == box & Box.of(picture):
            return picture[box.slices]
        matrix = shift(-0.5, -0.5) @ self.to_picture @ shift(box.left + 0.5, box.top + 0.5)
        border = cv2.BORDER_REPLICATE if outside is None else cv2.BORDER_CONSTANT
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            picture, matrix[:2], (box.width, box.height), flags=flags, borderMode=border, borderValue=outside or 0
        )

    def paste(self, image: np.ndarray, box: Box, target: Box) -> np.ndarray:
        """The pixels of `target`, in the picture, when an image stands at the level `box`."""
        matrix = shift(-target.left - 0.5, -target.top - 0.5) @ self.to_picture @ shift(box.left + 0.5, box.top + 0.5)
        return cv2.warpAffine(image, matrix[:2], (target.width, target.height), flags=cv2.INTER_LINEAR)
