"""Tells which frames differ from the one before, and in which cells. It does no I/O."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.imaging.pixels import percentile
from ktrans.video.colour import ColourSpace, Planes

HOLD_PEAK = 12
"""Levels. A frame may stand in for the next if no sample differs by more. The faintest pointer differs by far more."""
SPECKLE_PEAK = 64
SPECKLE_SHARE = 4e-5
"""Some sharp edges flicker in every frame, so a few samples may differ by this much: 83 at 1080p."""
HOLD_MSE = 0.8
"""And if their mean squared error is under this, which is a PSNR of 49 dB."""
CELL_ROWS = 64
"""A cell is about half as tall as the smallest text on a slide."""
CELL_MEAN = 3.0
"""Levels. A cell has changed if its mean difference is above this, which a fade reaches at 6% opacity."""
SHARP = 40
"""Levels. Or if a few of its pixels differ by more than this, which codec noise does not."""
SHARP_PIXELS = 2.5
NOISE_MARGIN = 2.0
"""Both thresholds rise to this many times the noise of a grainy picture."""
NOISE_MEMORY = 0.6


@dataclass(frozen=True)
class Grid:
    """Square cells over a picture. The last row and column may hang over its edge."""

    picture: Box
    cell: int

    @staticmethod
    def over(plane: np.ndarray) -> Grid:
        return Grid(Box.of(plane), max(8, min(plane.shape) // CELL_ROWS // 8 * 8))

    @property
    def shape(self) -> tuple[int, int]:
        return -(-self.picture.height // self.cell), -(-self.picture.width // self.cell)

    def sums(self, plane: np.ndarray) -> np.ndarray:
        """The sum over each cell of an 8-bit plane that starts on a cell's corner."""
        height, width = plane.shape
        whole = height // self.cell * self.cell
        bands = np.add.reduce(plane[:whole].reshape(-1, self.cell, width), axis=1, dtype=np.uint16)
        if whole < height:
            bands = np.vstack([bands, plane[whole:].sum(axis=0, dtype=np.uint16)])
        return np.add.reduceat(bands, np.arange(0, width, self.cell), axis=1, dtype=np.int32)

    def counts(self, plane: np.ndarray, threshold: float) -> np.ndarray:
        return self.sums(cv2.threshold(plane, threshold, 1, cv2.THRESH_BINARY)[1])

    def cells(self, box: Box) -> Box:
        aligned = box.aligned(self.cell)
        return Box(*(side // self.cell for side in (aligned.left, aligned.top, aligned.right, aligned.bottom)))

    def pixels(self, cells: Box) -> Box:
        return Box(*(side * self.cell for side in (cells.left, cells.top, cells.right, cells.bottom))) & self.picture

    def boxes(self, cells: np.ndarray) -> list[Box]:
        """A box of pixels round each group of neighbouring cells."""
        joined = cv2.morphologyEx(cells.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))
        stats = cv2.connectedComponentsWithStats(joined | cells)[2][1:, :4].tolist()
        return [self.pixels(Box(x, y, x + width, y + height)) for x, y, width, height in stats]

    def copy(self, source: np.ndarray, target: np.ndarray, cells: np.ndarray) -> None:
        """Copy the pixels of these cells."""
        extent = Box.of_mask(cells)
        if extent.area:
            box = self.pixels(extent)
            mask = cv2.resize(
                cells[extent.slices].astype(np.uint8), None, fx=self.cell, fy=self.cell, interpolation=cv2.INTER_NEAREST
            )
            cv2.copyTo(source[box.slices], mask[: box.height, : box.width], target[box.slices])


class MotionDetector:
    """Each cell is compared with itself at its last change, so that the slowest fade or drift adds up to one."""

    def __init__(self, first: Planes, colour: ColourSpace) -> None:
        self._colour = colour
        self.grid = Grid.over(first[0])
        self.noise = 0.0
        """The mean difference, in levels, between two frames of a still picture."""
        self._held = first
        self._anchor = first[0].copy()
        # Mapping fresh memory for every frame would cost more than comparing it.
        self._scratch = [np.empty(plane.shape, np.uint8) for plane in first]
        self._tints = self._cell_tints(first, self.grid.picture)
        self._means = np.zeros(self.grid.shape)

    @property
    def sharp(self) -> float:
        # The peaks of grain are about four times its mean.
        return max(SHARP, 4 * NOISE_MARGIN * self.noise)

    def changed_cells(self, planes: Planes) -> np.ndarray | None:
        """Takes 8-bit planes. Gives None if the frame last reported can stand in for this one."""
        # A codec repeats most of a slide exactly, so a presenter's corner costs only its own pixels.
        cells = self.grid.cells(_extent(planes, self._held, self._colour.chroma_step))
        window = self.grid.pixels(cells)
        if not window.area:
            return None
        differences = map(
            cv2.absdiff, *(self._colour.cut(each, window) for each in (planes, self._held, self._scratch)), strict=True
        )
        if all(map(_is_slight, differences, (plane.size for plane in planes), strict=True)):
            return None
        self._held = planes
        difference = cv2.absdiff(*(luma[window.slices] for luma in (planes[0], self._anchor, self._scratch[0])))
        means = self._means[cells.slices] = self.grid.sums(difference) / self.grid.cell**2
        threshold = max(CELL_MEAN, NOISE_MARGIN * self.noise)
        # A fade or a cut must not pass for grain, so each frame can raise the estimate only a little.
        self.noise += (1 - NOISE_MEMORY) * (min(percentile(self._means[::2, ::2], 50), threshold) - self.noise)
        self.noise = min(self.noise, 2 * CELL_MEAN)
        tints, known = self._cell_tints(planes, window), self._tints[:, *cells.slices]
        changed = np.zeros(self.grid.shape, bool)
        changed[cells.slices] = (
            (means > threshold)
            | (self.grid.counts(difference, self.sharp) > SHARP_PIXELS)
            | (np.abs(tints - known).max(axis=0) > 2 * threshold)
        )
        self.grid.copy(planes[0], self._anchor, changed)
        np.copyto(known, tints, where=changed[cells.slices])
        self._means[changed] = 0
        return changed

    def _cell_tints(self, planes: Planes, window: Box) -> np.ndarray:
        """Mean chroma, for a change of colour that leaves the brightness as it was."""
        cells, cell = self.grid.cells(window), self.grid.cell
        width, height = window.width // cell, window.height // cell
        tints = np.zeros((2, cells.height, cells.width), np.int16)
        if height and width:
            whole = Box(0, 0, width * cell, height * cell).moved(window.left, window.top)
            for tint, plane in zip(tints, self._colour.cut(planes, whole)[1:], strict=True):
                tint[:height, :width] = cv2.resize(plane, (width, height), interpolation=cv2.INTER_AREA)
        return tints


def _extent(planes: Planes, others: Planes, chroma_step: tuple[int, int]) -> Box:
    """Round every sample that differs at all, in pixels of the picture. Up to eight are compared at once."""
    boxes = []
    for plane, other, (across, down) in zip(planes, others, ((1, 1), chroma_step, chroma_step), strict=True):
        word = math.gcd(plane.shape[1], 8)
        differs = plane.view(f"u{word}") != other.view(f"u{word}")
        left, top, width, height = cv2.boundingRect(differs.view(np.uint8))
        if width:
            boxes.append(Box(left * word * across, top * down, (left + width) * word * across, (top + height) * down))
    return Box.union(boxes) if boxes else Box(0, 0, 0, 0)


def _is_slight(difference: np.ndarray, samples: int) -> bool:
    """`samples` counts the whole plane, of which the rest does not differ."""
    peak = cv2.norm(difference, cv2.NORM_INF)
    if peak > SPECKLE_PEAK or cv2.norm(difference, cv2.NORM_L2SQR) > HOLD_MSE * samples:
        return False
    return peak <= HOLD_PEAK or int(np.count_nonzero(difference > HOLD_PEAK)) <= SPECKLE_SHARE * samples
