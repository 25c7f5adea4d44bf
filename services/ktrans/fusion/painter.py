"""Paints patches into frames, in the video's own planes."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.fusion import Patch
from ktrans.contracts.timing import Sample
from ktrans.fill import smooth_fill
from ktrans.fusion.erase import GLYPH
from ktrans.fusion.occlusion import Expectation
from ktrans.geometry import IDENTITY, Box, Transform, shift
from ktrans.strokes import grow
from ktrans.video.colour import ColourSpace, Planes

UNCHANGED_PEAK, UNCHANGED_MEAN = 20, 0.6
"""Levels. While a patch's place changes by less, the last judgement of it stands."""
DRIFT = 1.2
"""Levels. A background that has changed by more than this on average is filled again from the frame."""


@dataclass(frozen=True)
class Layer:
    """For each plane: out = frame · keep + add."""

    box: Box
    keep: list[np.ndarray]
    add: list[np.ndarray]


def paint(planes: Planes, colour: ColourSpace, shown: list[tuple["Stamp", Sample]]) -> Planes:
    """Each stamp is judged against the frame as it came. All erase before any writes, so that none erases another."""
    layers = [pair for stamp, sample in shown if (pair := stamp.layers(planes, sample))]
    if not layers:
        return planes
    painted = [plane.copy() for plane in planes]
    for layer in (pair[step] for step in (0, 1) for pair in layers):
        for part, keep, add in zip(_cut(painted, layer.box, colour), layer.keep, layer.add, strict=True):
            part[:] = np.clip(part * keep + add, 0, (1 << colour.bits) - 1)
    return painted


def _cut(planes: Planes, box: Box, colour: ColourSpace) -> Planes:
    across, down = colour.chroma_step
    chroma = Box(box.left // across, box.top // down, box.right // across, box.bottom // down)
    return [planes[0][box.slices], planes[1][chroma.slices], planes[2][chroma.slices]]


class Stamp:
    """A patch, ready for one video. It remembers its last frame, since most frames repeat it."""

    def __init__(self, patch: Patch, colour: ColourSpace, picture: Box) -> None:
        self._patch, self._colour, self._picture = patch, colour, picture
        self._pose: _Pose | None = None
        self._last: tuple[Planes, tuple[float, list[float]], tuple[Layer, Layer]] | None = None

    def layers(self, planes: Planes, sample: Sample) -> tuple[Layer, Layer] | None:
        if self._pose is None or self._pose.transform != sample.transform:
            box = sample.transform.bounds(self._patch.box).aligned(max(self._colour.chroma_step)) & self._picture
            if not box.area:
                return None
            self._pose, self._last = _Pose(self._patch, self._colour, sample.transform, box), None
        seen, state = _cut(planes, self._pose.box, self._colour), (sample.opacity, sample.parts)
        if self._last is None or self._last[1] != state or not self._is_unchanged(seen, self._last[0]):
            self._last = [part.copy() for part in seen], state, self._pose.layers(self._colour.stack(seen), sample)
        return self._last[2]

    def _is_unchanged(self, seen: Planes, last: Planes) -> bool:
        gain = self._colour.gain
        return all(
            cv2.norm(now, then, cv2.NORM_INF) <= UNCHANGED_PEAK * gain
            and cv2.norm(now, then, cv2.NORM_L1) <= UNCHANGED_MEAN * gain * now.size
            for now, then in zip(seen, last, strict=True)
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

    def layers(self, frame: np.ndarray, sample: Sample) -> tuple[Layer, Layer]:
        if sample.opacity == 1 and not sample.parts:
            return self._replacing(frame)
        return self._fading(frame, sample)

    def _replacing(self, frame: np.ndarray) -> tuple[Layer, Layer]:
        hole, alpha, ink, background = self._hole, self._alpha, self._ink, self._background
        usable = ~hole
        if occlusion := self._expectation.check(frame):
            free = ~occlusion.front
            hole, usable, alpha, ink = hole & free, usable & free, alpha * free, ink * free[..., None]
        change = frame - self._source
        if usable.any() and np.abs(cv2.blur(change * usable[..., None], (9, 9))).max() > 3 * DRIFT:
            background = background + smooth_fill(change, usable)
        if occlusion and occlusion.behind.any():
            background = np.where(occlusion.behind[..., None], smooth_fill(frame, usable), background)
        return self._layer(1 - hole.astype(np.float32), background * hole[..., None]), self._layer(1 - alpha, ink)

    def _fading(self, frame: np.ndarray, sample: Sample) -> tuple[Layer, Layer]:
        """Whatever else shows through, the frame holds `opacity` of the source; that much of the translation replaces it."""
        erased, inked = (self._opacities(sample, order) for order in (self._patch.source_order, self._patch.ink_order))
        removal = (self._background - self._source) * erased
        addition = (self._ink - self._background * self._alpha[..., None]) * inked
        whole = np.ones_like(self._alpha)
        result = frame + removal
        # Alone on its own background, text that is not quite as predicted must leave no remnant.
        near = grow(self._hole, 2) & ~self._hole
        if near.any() and np.percentile(np.abs(frame - self._background).max(axis=2)[near], 97) < 12:
            between = (result - self._background)[..., 0] * (result - self._source)[..., 0] <= 0
            alone = self._hole & (between | (erased[..., 0] > 0)) & bool(sample.parts)
            removal = np.where(alone[..., None], self._background - frame, removal)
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
