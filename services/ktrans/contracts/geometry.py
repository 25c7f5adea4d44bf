"""Points, boxes and transforms, in pixels of the upright picture. The origin is its top left corner."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Point:
    x: float
    y: float


@dataclass(frozen=True)
class Box:
    """A half-open rectangle of whole pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def of(image: np.ndarray) -> Box:
        return Box(0, 0, image.shape[1], image.shape[0])

    @staticmethod
    def around(points: np.ndarray) -> Box:
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
        return Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    @staticmethod
    def of_mask(mask: np.ndarray) -> Box:
        """The tight box of a mask's set pixels; empty if it has none."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not rows.size:
            return Box(0, 0, 0, 0)
        return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)

    @staticmethod
    def union(boxes: Iterable[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return Point((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    @property
    def corners(self) -> np.ndarray:
        """Clockwise from the top left."""
        left, top, right, bottom = self.left, self.top, self.right, self.bottom
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)

    def __and__(self, other: Box) -> Box:
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def touches(self, other: Box) -> bool:
        return (self & other).area > 0

    def grown(self, x: float, y: float | None = None) -> Box:
        across, down = round(x), round(x if y is None else y)
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def moved(self, x: int, y: int) -> Box:
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def within(self, outer: Box) -> Box:
        """This box, measured from the top left corner of `outer`."""
        return self.moved(-outer.left, -outer.top)

    def aligned(self, step: int) -> Box:
        """The smallest box around this one whose sides lie on multiples of `step`."""
        return Box(
            self.left // step * step,
            self.top // step * step,
            -(-self.right // step) * step,
            -(-self.bottom // step) * step,
        )


@dataclass(frozen=True)
class Transform:
    """An affine map: x' = xx·x + xy·y + dx, and y' = yx·x + yy·y + dy."""

    xx: float = 1.0
    xy: float = 0.0
    dx: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    dy: float = 0.0

    @staticmethod
    def of(matrix: np.ndarray) -> Transform:
        return Transform(*(round(float(value), 6) for value in matrix[:2].ravel()))

    @property
    def matrix(self) -> np.ndarray:
        return np.array([[self.xx, self.xy, self.dx], [self.yx, self.yy, self.dy], [0, 0, 1]])

    @property
    def inverse(self) -> Transform:
        return Transform.of(np.linalg.inv(self.matrix))

    def apply(self, points: np.ndarray) -> np.ndarray:
        return points @ self.matrix[:2, :2].T + (self.dx, self.dy)

    def bounds(self, box: Box) -> Box:
        return box if self == IDENTITY else Box.around(self.apply(box.corners))


IDENTITY = Transform()


def shift(x: float, y: float) -> np.ndarray:
    """The 3×3 matrix of a translation."""
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def merge_touching(boxes: Iterable[Box]) -> list[Box]:
    """Boxes that cover the given ones, no two of which overlap."""
    merged: list[Box] = []
    for box in boxes:
        while touched := [other for other in merged if other.touches(box)]:
            merged = [other for other in merged if other not in touched]
            box = Box.union([box, *touched])
        merged.append(box)
    return merged
