"""Paints patches into frames, in the video's own planes."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.fusion import Patch
from ktrans.contracts.timing import Sample
from ktrans.fill import masked, smooth_fill
from ktrans.fusion.erase import GLYPH
from ktrans.fusion.occlusion import Expectation
from ktrans.geometry import IDENTITY, Box, Transform, shift
from ktrans.strokes import grow, strongest
from ktrans.video.colour import ColourSpace, Planes

UNCHANGED_PEAK, UNCHANGED_MEAN = 20, 0.6
"""Levels. While a patch's place changes by less, the last judgement of it stands."""
DRIFT, DRIFT_CELL = 2.0, 12
"""A background whose cells of so many pixels have changed by this many levels is filled again from the frame."""
ALONE = 12
"""Levels."""


@dataclass(frozen=True)
class Layer:
    """For each plane: out = frame · keep + add."""

    box: Box
    keep: list[np.ndarray]
    add: list[np.ndarray]


class Canvas:
    """Paints one frame after another."""

    def __init__(self, colour: ColourSpace) -> None:
        self._colour = colour
        self._layers: list[tuple[Layer, Layer]] = []
        self._painted: list[Planes] = []

    def paint(self, planes: Planes, shown: list[tuple["Stamp", Sample]], target: Planes) -> None:
        """`target` starts as a copy of `planes`.

        Each stamp is judged against the frame as it came. All erase before any writes, so that none erases another.
        """
        judged = [(stamp, pair) for stamp, sample in shown if (pair := stamp.layers(planes, sample))]
        layers = [pair for _, pair in judged]
        places = [_cut(target, erase.box, self._colour) for erase, _ in layers]
        if len(layers) == len(self._layers) and all(stamp.is_unchanged for stamp, _ in judged):
            for place, painted in zip(places, self._painted, strict=True):
                for part, pixels in zip(place, painted, strict=True):
                    part[:] = pixels
            return
        for step in (0, 1):
            for place, pair in zip(places, layers, strict=True):
                for part, keep, add in zip(place, pair[step].keep, pair[step].add, strict=True):
                    part[:] = np.clip(part * keep + add, 0, (1 << self._colour.bits) - 1)
        self._layers, self._painted = layers, [[part.copy() for part in place] for place in places]


def _cut(planes: Planes, box: Box, colour: ColourSpace) -> Planes:
    across, down = colour.chroma_step
    chroma = Box(box.left // across, box.top // down, box.right // across, box.bottom // down)
    return [planes[0][box.slices], planes[1][chroma.slices], planes[2][chroma.slices]]


class Stamp:
    """A patch, ready for one video. It remembers its last frame, since most frames repeat it."""

    def __init__(self, patch: Patch, colour: ColourSpace, picture: Box) -> None:
        self._patch, self._colour, self._picture = patch, colour, picture
        self._pose: _Pose | None = None
        self._state: tuple[float, list[float]] | None = None
        self._seen: Planes = []
        self._layers: tuple[Layer, Layer] | None = None
        self.is_unchanged = False
        """Its place looks as it did when it was last judged."""

    def layers(self, planes: Planes, sample: Sample) -> tuple[Layer, Layer] | None:
        """None if it stands outside the picture."""
        if self._pose is None or self._pose.transform != sample.transform:
            box = sample.transform.bounds(self._patch.box).aligned(max(self._colour.chroma_step)) & self._picture
            if not box.area:
                self._pose = None
                return None
            self._pose, self._state = _Pose(self._patch, self._colour, sample.transform, box), None
        seen, state = _cut(planes, self._pose.box, self._colour), (sample.opacity, sample.parts)
        self.is_unchanged = state == self._state and self._looks_the_same(seen)
        if not self.is_unchanged:
            self._state, self._layers, self._seen = (
                state,
                self._pose.layers(seen, sample),
                [part.copy() for part in seen],
            )
        return self._layers

    def _looks_the_same(self, seen: Planes) -> bool:
        gain = self._colour.gain
        return all(
            (peak := cv2.norm(now, then, cv2.NORM_INF)) <= UNCHANGED_PEAK * gain
            and (not peak or cv2.norm(now, then, cv2.NORM_L1) <= UNCHANGED_MEAN * gain * now.size)
            for now, then in zip(seen, self._seen, strict=True)
        )


class _Pose:
    """A patch's images where it now stands, as float32 YUV."""

    def __init__(self, patch: Patch, colour: ColourSpace, transform: Transform, box: Box) -> None:
        self.box, self.transform, self._patch, self._colour = box, transform, patch, colour
        self._source, self._background = (self._moved(colour.yuv(image)) for image in (patch.source, patch.background))
        self._hole = self._moved((patch.strokes > 0).astype(np.float32), clear=True) > 0
        self._glyphs = self._moved((patch.strokes == GLYPH).astype(np.float32), clear=True) > 0.5
        alpha = patch.ink[..., 3:] / np.float32(255)
        ink = self._moved(np.dstack([colour.yuv(patch.ink[..., :3]) * alpha, alpha]), clear=True)
        self._ink, self._alpha = ink[..., :3], ink[..., 3]

    def _moved(self, image: np.ndarray, *, clear: bool = False) -> np.ndarray:
        own = self._patch.box
        if self.transform == IDENTITY and self.box == own:
            return image
        matrix = (shift(-self.box.left, -self.box.top) @ self.transform.matrix @ shift(own.left, own.top))[:2]
        border = cv2.BORDER_CONSTANT if clear else cv2.BORDER_REPLICATE
        return cv2.warpAffine(image, matrix, (self.box.width, self.box.height), borderMode=border)

    @cached_property
    def _expectation(self) -> Expectation:
        return Expectation(
            self._source, self._background, self._glyphs, self._patch.line_thickness * abs(self.transform.yy)
        )

    @cached_property
    def _inked(self) -> np.ndarray:
        """The part of the hole in which the source really shows, without the margin kept for codec ringing."""
        return self._hole & grow(strongest(cv2.absdiff(self._source, self._background)) > ALONE, 1) | grow(
            self._glyphs, 2
        )

    @cached_property
    def _undisturbed(self) -> tuple[Layer, Layer]:
        return self._replacement(self._hole, self._background, self._alpha, self._ink)

    def layers(self, seen: Planes, sample: Sample) -> tuple[Layer, Layer]:
        frame = self._colour.stack(seen)
        return self._replacing(frame) if sample.opacity == 1 and not sample.parts else self._fading(frame, sample)

    def _replacing(self, frame: np.ndarray) -> tuple[Layer, Layer]:
        hole, alpha, ink, background = self._hole, self._alpha, self._ink, self._background
        usable = ~hole
        if occlusion := self._expectation.check(frame):
            free = ~occlusion.front
            hole, usable, alpha, ink = (
                hole & free | occlusion.uncovered,
                usable & free & ~occlusion.uncovered,
                alpha * free,
                masked(ink, free),
            )
            if occlusion.uncovered.any():
                background = smooth_fill(background, ~occlusion.uncovered)
        change = frame - self._source
        coarse = cv2.resize(
            masked(change, usable), [side // DRIFT_CELL + 1 for side in hole.shape[::-1]], interpolation=cv2.INTER_AREA
        )
        if np.count_nonzero(np.abs(coarse) > DRIFT) > 0.02 * coarse.size:
            background = background + smooth_fill(change, usable)
        elif not occlusion:
            return self._undisturbed
        if occlusion and occlusion.behind.any():
            refilled = smooth_fill(frame, ~self._inked & ~occlusion.front)
            background = cv2.copyTo(refilled, occlusion.behind.view(np.uint8), background.copy())
        return self._replacement(hole, background, alpha, ink)

    def _replacement(
        self, hole: np.ndarray, background: np.ndarray, alpha: np.ndarray, ink: np.ndarray
    ) -> tuple[Layer, Layer]:
        return self._layer(1 - hole.astype(np.float32), masked(background, hole)), self._layer(1 - alpha, ink)

    def _fading(self, frame: np.ndarray, sample: Sample) -> tuple[Layer, Layer]:
        """Whatever else shows through, the frame holds `opacity` of the source; that much of the translation replaces it."""
        erased, inked = (self._opacities(sample, order) for order in (self._patch.source_order, self._patch.ink_order))
        removal = (self._background - self._source) * erased
        addition = (self._ink - self._background * self._alpha[..., None]) * inked
        whole = np.ones_like(self._alpha)
        # Alone on its own background, text that is typed faster or slower than predicted must leave no remnant.
        near = grow(self._hole, 2) & ~self._hole
        if (
            sample.parts
            and near.any()
            and np.percentile(strongest(cv2.absdiff(frame, self._background))[near], 97) < ALONE
        ):
            removal = masked(self._background - frame, self._hole)
        return self._layer(whole, removal), self._layer(whole, addition)

    def _opacities(self, sample: Sample, order: np.ndarray) -> np.ndarray:
        parts = np.array(sample.parts or [1.0], np.float32) * sample.opacity
        return self._moved(parts[order.astype(np.intp) * len(parts) // 256])[..., None]

    def _layer(self, keep: np.ndarray, add: np.ndarray) -> Layer:
        colour = self._colour
        # The half makes the cast back to integers round.
        luma, blue, red = cv2.split(add.astype(np.float32) * colour.gain + 0.5)
        small = colour.subsample(keep)
        return Layer(self.box, [keep, small, small], [luma, colour.subsample(blue), colour.subsample(red)])
