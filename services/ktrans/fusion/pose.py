"""A patch where it stands in one frame, and the layers that put it there. Images are float32 YUV."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.fusion import Patch
from ktrans.contracts.geometry import IDENTITY, Box, Transform, shift
from ktrans.contracts.timing import Sample
from ktrans.fusion.erase import GLYPH
from ktrans.fusion.occlusion import Expectation
from ktrans.imaging.fill import masked, smooth_fill
from ktrans.imaging.pixels import grow, strongest
from ktrans.video.colour import ColourSpace, Planes

DRIFT, DRIFT_CELL = 2.5, 16
"""A background whose cells of so many pixels have changed by this many levels is filled again from the frame."""
SLIP = 2
"""Pixels by which moved text may stand off its measured place."""
FAINT = 12
"""Levels."""


@dataclass(frozen=True)
class Layer:
    """For each plane, in its own units: out = frame · keep + add."""

    keep: Planes | None
    add: Planes


class Pose:
    def __init__(self, patch: Patch, colour: ColourSpace, transform: Transform, box: Box) -> None:
        self.box, self.transform, self._patch, self._colour = box, transform, patch, colour
        self._source, self._background = (colour.yuv(self._moved(image)) for image in (patch.source, patch.background))
        self._hole = self._moved(patch.strokes, clear=True) > 0
        self._glyphs = self._moved((patch.strokes == GLYPH) * np.uint8(255), clear=True) > 127
        if transform != IDENTITY:
            self._glyphs = grow(self._glyphs, SLIP)
            self._hole |= self._glyphs
        ink = self._moved(cv2.cvtColor(patch.ink, cv2.COLOR_RGBA2mRGBA), clear=True)
        self._alpha = cv2.extractChannel(ink, 3) / np.float32(255)
        self._ink = colour.premultiplied_yuv(ink)
        self._line_height = patch.line_thickness * float(np.hypot(transform.xy, transform.yy))

    def _moved(self, image: np.ndarray, *, clear: bool = False) -> np.ndarray:
        own = self._patch.box
        if self.transform == IDENTITY and self.box == own:
            return image
        matrix = shift(-self.box.left, -self.box.top) @ self.transform.matrix @ shift(own.left, own.top)
        size, border = (self.box.width, self.box.height), cv2.BORDER_CONSTANT if clear else cv2.BORDER_REPLICATE
        if (scale := np.hypot(self.transform.xy, self.transform.yy)) < 0.7:
            image = cv2.GaussianBlur(image, (0, 0), 0.3 / max(scale, 0.05))
        return cv2.warpAffine(image, matrix[:2], size, borderMode=border)

    def layers(self, seen: Planes, sample: Sample) -> tuple[Layer, Layer]:
        """What erases the source, and what then writes the translation."""
        if sample.opacity < 1 or sample.parts:
            return self._fading(seen, sample)
        window = self._disturbance([self._colour.eight_bit(plane) for plane in seen])
        if not window.area:
            return self._undisturbed
        erase, write = (
            Layer([plane.copy() for plane in each.keep or ()], [plane.copy() for plane in each.add])
            for each in self._undisturbed
        )
        for whole, part in zip(
            (erase, write), self._replacing(self._colour.stack(self._colour.cut(seen, window)), window), strict=True
        ):
            for planes, patches in ((whole.keep, part.keep), (whole.add, part.add)):
                for target, pixels in zip(self._colour.cut(planes or [], window), patches or (), strict=True):
                    target[:] = pixels
        return erase, write

    @cached_property
    def _expectation(self) -> Expectation:
        return Expectation(self._source, self._background, self._glyphs, self._line_height)

    @cached_property
    def _undisturbed(self) -> tuple[Layer, Layer]:
        return self._replacement(self._hole, self._background, self._alpha, self._ink)

    @cached_property
    def _limits(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each 8-bit plane: the least and the most that the source explains, and its cells' means."""
        images = (self._expectation.low, self._expectation.high, self._source)
        planes = [[cv2.convertScaleAbs(np.maximum(plane, 0)) for plane in self._split(image)] for image in images]
        return [(low, high, self._cells(source)) for low, high, source in zip(*planes, strict=True)]

    def _cells(self, plane: np.ndarray) -> np.ndarray:
        size = (-(-self.box.width // DRIFT_CELL), -(-self.box.height // DRIFT_CELL))
        return cv2.resize(plane, size, interpolation=cv2.INTER_AREA)

    def _disturbance(self, seen: Planes) -> Box:
        """The stretch of the patch that shows anything new. A pointer disturbs little of a long line."""
        columns = []
        for plane, (low, high, cells) in zip(seen, self._limits, strict=True):
            outside = cv2.bitwise_not(cv2.inRange(plane, low, high))
            drifted = cv2.threshold(cv2.absdiff(self._cells(plane), cells), DRIFT, 1, cv2.THRESH_BINARY)[1]
            for mask, least in ((outside, 3), (drifted, 1 + 0.02 * drifted.size)):
                if cv2.countNonZero(mask) >= least:
                    left, _, width, _ = cv2.boundingRect(mask)
                    columns += [edge * self.box.width / mask.shape[1] for edge in (left, left + width)]
        if not columns:
            return Box(0, 0, 0, 0)
        window = Box(int(min(columns)), 0, int(max(columns)), self.box.height).grown(self._line_height, 0)
        return window.aligned(2) & Box.of(self._hole)

    def _replacing(self, frame: np.ndarray, window: Box) -> tuple[Layer, Layer]:
        hole, alpha, ink, source, background = (
            image[window.slices] for image in (self._hole, self._alpha, self._ink, self._source, self._background)
        )
        occlusion = self._expectation.check(self._colour.in_gamut(frame), window)
        free = ~occlusion.front
        if occlusion.uncovered.any():
            background = smooth_fill(background, ~occlusion.uncovered)
        if not occlusion.behind.all():
            background = background + smooth_fill(frame - source, free & ~hole & ~occlusion.uncovered)
        if occlusion.behind.any():
            refilled = smooth_fill(frame, free & ~self._inked[window.slices])
            background = cv2.copyTo(refilled, occlusion.behind.view(np.uint8), background.copy())
        return self._replacement(hole & free | occlusion.uncovered, background, alpha * free, masked(ink, free))

    @cached_property
    def _inked(self) -> np.ndarray:
        """The part of the hole in which the source really shows, without the margin kept for codec ringing."""
        shows = grow(strongest(cv2.absdiff(self._source, self._background)) > FAINT, 1)
        return self._hole & shows | grow(self._glyphs, 2)

    def _replacement(
        self, hole: np.ndarray, background: np.ndarray, alpha: np.ndarray, ink: np.ndarray
    ) -> tuple[Layer, Layer]:
        return (
            Layer(self._spread((~hole).astype(np.float32)), self._in_units(masked(background, hole))),
            Layer(self._spread(1 - alpha), self._in_units(ink)),
        )

    @cached_property
    def _changes(self) -> tuple[Planes, Planes]:
        """What erasing, and what writing, adds to the source."""
        covered = self._background * cv2.merge([self._alpha] * 3)
        return self._in_units(self._background - self._source), self._in_units(self._ink - covered)

    @cached_property
    def _bare(self) -> tuple[np.ndarray, np.ndarray]:
        """The rim round the hole, and the background's brightness there."""
        rim = grow(self._hole, 2) & ~self._hole
        return rim, self._background[..., 0][rim]

    def _fading(self, seen: Planes, sample: Sample) -> tuple[Layer, Layer]:
        """Whatever else shows through, the frame holds some share of the source. That much translation replaces it."""
        erased, written = (
            Layer(None, [change * share for change, share in zip(changes, self._opacities(sample, order), strict=True)])
            for changes, order in zip(self._changes, (self._patch.source_order, self._patch.ink_order), strict=True)
        )
        rim, bare = self._bare
        # Alone on its own background, text that is typed faster or slower than predicted must leave no remnant.
        alone = (
            sample.parts and rim.any() and (np.abs(self._colour.eight_bit(seen[0])[rim] - bare) < FAINT).mean() > 0.97
        )
        return self._undisturbed[0] if alone else erased, written

    def _opacities(self, sample: Sample, order: np.ndarray) -> Planes:
        if not sample.parts:
            return [np.array(sample.opacity, np.float32)] * 3
        table = np.array(sample.parts, np.float32)[np.arange(256) * len(sample.parts) // 256] * sample.opacity
        return self._spread(self._moved(cv2.LUT(order, table)))

    def _spread(self, share: np.ndarray) -> Planes:
        small = self._colour.subsample(share)
        return [share, small, small]

    def _split(self, image: np.ndarray) -> Planes:
        luma, blue, red = cv2.split(image)
        return [luma, self._colour.subsample(blue), self._colour.subsample(red)]

    def _in_units(self, image: np.ndarray) -> Planes:
        return self._split(image if self._colour.gain == 1 else image * self._colour.gain)
