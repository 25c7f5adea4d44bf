"""Paints patches into frames, in the video's own planes."""

import cv2
import numpy as np

from ktrans.contracts.fusion import Patch
from ktrans.contracts.geometry import Box
from ktrans.contracts.timing import Sample
from ktrans.fusion.pose import Layer, Pose
from ktrans.video.colour import ColourSpace, Planes

UNCHANGED_PEAK, UNCHANGED_MEAN = 20, 0.6
"""Levels. While a patch's place changes by less, the last judgement of it stands."""


class Stamp:
    """A patch, ready for one video. It remembers its last frame, since most frames repeat it."""

    def __init__(self, patch: Patch, colour: ColourSpace, picture: Box) -> None:
        self._patch, self._colour, self._picture = patch, colour, picture
        self._pose: Pose | None = None
        self._state: tuple[float, list[float]] | None = None
        self._seen: Planes = []
        self.box = patch.box
        self.layers: tuple[Layer, ...] = ()
        """Empty while it stands outside the picture."""

    def judge(self, planes: Planes, sample: Sample) -> bool:
        """Bring `box` and `layers` up to date for a frame. False if its place looks as it did."""
        if self._pose is None or self._pose.transform != sample.transform:
            self.box = sample.transform.bounds(self._patch.box).aligned(max(self._colour.chroma_step)) & self._picture
            self._pose = Pose(self._patch, self._colour, sample.transform, self.box) if self.box.area else None
            self._state, self.layers = None, ()
        if self._pose is None:
            return True
        seen, state = self._colour.cut(planes, self.box), (sample.opacity, sample.parts)
        if state == self._state and self._looks_the_same(seen):
            return False
        self._state, self._seen, self.layers = state, [part.copy() for part in seen], self._pose.layers(seen, sample)
        return True

    def _looks_the_same(self, seen: Planes) -> bool:
        gain = self._colour.gain
        return all(
            (peak := cv2.norm(now, then, cv2.NORM_INF)) <= UNCHANGED_PEAK * gain
            and (not peak or cv2.norm(now, then, cv2.NORM_L1) <= UNCHANGED_MEAN * gain * now.size)
            for now, then in zip(seen, self._seen, strict=True)
        )


class Canvas:
    """Paints one frame after another."""

    def __init__(self, colour: ColourSpace) -> None:
        self._colour = colour
        self._painted: dict[Stamp, tuple[Box, Planes]] = {}

    def paint(self, planes: Planes, shown: list[tuple[Stamp, Sample]], target: Planes) -> None:
        """`target` starts as a copy of `planes`.

        Each stamp is judged against the frame as it came. All erase before any writes, so that none erases another.
        """
        changed = {stamp for stamp, sample in shown if stamp.judge(planes, sample) or stamp not in self._painted}
        stamps = [stamp for stamp, _ in shown if stamp.layers]
        stale = [box for stamp, (box, _) in self._painted.items() if stamp in changed or stamp not in stamps]
        fresh = _touching(stamps, changed, stale)
        places = {stamp: self._colour.cut(target, stamp.box) for stamp in stamps}
        for step in (0, 1):
            for stamp in fresh:
                self._apply(stamp.layers[step], places[stamp])
        self._painted = {
            stamp: (stamp.box, [part.copy() for part in places[stamp]]) if stamp in fresh else self._painted[stamp]
            for stamp in stamps
        }
        for stamp in (stamp for stamp in stamps if stamp not in fresh):
            for part, pixels in zip(places[stamp], self._painted[stamp][1], strict=True):
                part[:] = pixels

    def _apply(self, layer: Layer, place: Planes) -> None:
        for plane, (part, add) in enumerate(zip(place, layer.add, strict=True)):
            result = part.astype(np.float32)
            if layer.keep:
                result *= layer.keep[plane]
            result += add
            part[:] = np.rint(result.clip(0, (1 << self._colour.bits) - 1, out=result), out=result)


def _touching(stamps: list[Stamp], changed: set[Stamp], stale: list[Box]) -> list[Stamp]:
    """The stamps that must be painted anew: those that changed, and all that overlap what did, however indirectly."""
    chosen = {stamp for stamp in stamps if stamp in changed}
    boxes = [*stale, *(stamp.box for stamp in chosen)]
    for box in boxes:
        for stamp in stamps:
            if stamp not in chosen and stamp.box.touches(box):
                chosen.add(stamp)
                boxes.append(stamp.box)
    return [stamp for stamp in stamps if stamp in chosen]
