"""Follows blocks through the frames between two keyframes: fades, wipes, typing, moves."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from ktrans.contracts.geometry import IDENTITY, Box, Transform
from ktrans.contracts.keyframes import Motion, Trail, Walk
from ktrans.contracts.timing import Nanos, Sample
from ktrans.imaging.template_matching import Template, TemplateMatch
from ktrans.keyframes.locate import candidates
from ktrans.video.source import Video

IN_PLACE = 0.97
"""The correlation above which a block is taken not to have moved, without a search."""
SHOWN = 0.6
"""The correlation above which a block, or a part of it, shows."""
MOVED = 0.75
"""The correlation that another place needs. It must also be clearly better than the old one."""
INVISIBLE = 0.02
"""Opacity."""
FULL = 0.94
"""Opacity that codec noise cannot tell from 1."""
UNEVEN = 0.35
"""The spread of opacity along a block above which it is being typed or wiped."""
BLANK = 0.25
"""A part whose residual is under this share of its own detail is blank: absent rather than covered."""
SLIVER = 30
"""Levels."""
SNAP_PIXELS = 0.3
BUFFER_BYTES = 96 << 20
"""The luma that is buffered to track backwards, since frames can only be decoded forwards."""


def follow(video: Video, walks: list[Walk]) -> list[Trail]:
    walkers = [_Walker(video, walk) for walk in walks]
    for backwards in (False, True):
        group = [walker for walker in walkers if walker.backwards == backwards]
        for time, luma in _frames(video, group, backwards):
            for walker in group:
                walker.visit(time, luma)
    return [Trail(walker.samples) for walker in walkers]


def _frames(video: Video, walkers: list[_Walker], backwards: bool) -> Iterator[tuple[Nanos, np.ndarray]]:
    """The luma of each frame that some walker still wants."""
    times = sorted({time for walker in walkers for time in walker.wanted}, reverse=backwards)
    indices = (video.index_at(time) for time in times if any(time in walker.wanted for walker in walkers))
    if not backwards:
        for index, planes in video.decode(indices):
            yield video.times[index], video.colour.eight_bit(planes[0])
        return
    while chunk := list(islice(indices, max(2, BUFFER_BYTES // (video.width * video.height)))):
        lumas = [(index, video.colour.eight_bit(planes[0]).copy()) for index, planes in video.decode(chunk[::-1])]
        while lumas:
            index, luma = lumas.pop()
            yield video.times[index], luma


class _Walker:
    def __init__(self, video: Video, walk: Walk) -> None:
        self.wanted = {motion.time: motion for motion in walk.motions}
        self.backwards = len(walk.motions) > 1 and walk.motions[0].time > walk.motions[1].time
        self.samples: list[Sample] = []
        self._template = Template(walk.box, walk.crop, walk.lines, video.colour.luma(walk.crop))
        self._without = None if walk.without is None else video.colour.luma(walk.without)
        self._without_detail = None if self._without is None else self._template.detail_of(self._without)
        self._start = self._place = self._previous_place = walk.transform
        self._previous: Motion | None = None

    def visit(self, time: Nanos, luma: np.ndarray) -> None:
        if (motion := self.wanted.pop(time, None)) is None:
            return
        # A motion tells what changed on the way to its frame, so a backward step is described by the frame just left.
        step, self._previous = self._previous if self.backwards else motion, motion
        whole = self.samples and self.samples[-1].opacity == 1 and not self.samples[-1].parts
        if whole and step and not any(region.touches(self._reach()) for region in step.regions):
            self.samples.append(Sample(time, 1.0, self._place))
            return
        self.samples.append(self._measure(time, luma))
        if not self.samples[-1].opacity and self._without is not None:
            self.wanted.clear()

    def _reach(self) -> Box:
        return self._place.bounds(self._template.box)

    def _measure(self, time: Nanos, luma: np.ndarray) -> Sample:
        place, match = self._place, self._compare(luma, self._place)
        typed = self.samples and self.samples[-1].parts
        if match.match < IN_PLACE and not typed and not _mostly_intact(match):
            place, match = self._relocate(luma, match)
        self._previous_place, self._place = self._place, place
        parts = self._part_opacities(match, luma)
        if parts is None and match.match <= SHOWN and self._is_remnant(luma):
            parts = np.clip(match.part_opacity, INVISIBLE, 1).round(3)
            return Sample(time, 1.0, place, parts.tolist())
        if parts is None:
            return Sample(time, _tidy(match.opacity) if match.match > SHOWN else 0.0, place)
        if parts.min() == parts.max():
            return Sample(time, float(parts[0]), place)
        return Sample(time, 1.0, place, parts.tolist())

    def _compare(self, luma: np.ndarray, place: Transform) -> TemplateMatch:
        seen = self._template.cut(luma, place).astype(np.float32)
        return self._template.compare(seen, self._without_detail if place == self._start else None)

    def _relocate(self, luma: np.ndarray, here: TemplateMatch) -> tuple[Transform, TemplateMatch]:
        heading = Transform.of(self._place.matrix @ self._previous_place.inverse.matrix @ self._place.matrix)
        best = self._place, here
        for candidate in candidates(self._template, luma, self._place, heading):
            place = self._snapped(candidate)
            if place == self._place or self._stands_elsewhere(place):
                continue
            match = self._compare(luma, place)
            visible = (place.bounds(self._template.box) & Box.of(luma)).area / place.bounds(self._template.box).area
            if visible > 0.1 and match.match > MOVED * np.sqrt(visible) and 1 - match.match < 0.8 * (1 - best[1].match):
                best = place, match
        return best

    def _stands_elsewhere(self, place: Transform) -> bool:
        """The same words at a place where nothing has changed are another block's."""
        step = self._previous
        return (
            not self.backwards
            and step is not None
            and not any(r.touches(place.bounds(self._template.box)) for r in step.regions)
        )

    def _snapped(self, place: Transform) -> Transform:
        corners = self._template.box.corners
        for known in (IDENTITY, self._place):
            if np.abs(place.apply(corners) - known.apply(corners)).max() < SNAP_PIXELS:
                return known
        return place

    def _part_opacities(self, match: TemplateMatch, luma: np.ndarray) -> np.ndarray | None:
        """None if the block shows evenly, or not at all. A covered part counts as shown."""
        shown = (match.part_match > SHOWN) & (match.part_opacity > INVISIBLE)
        if match.match > IN_PLACE and np.ptp(match.part_opacity) < UNEVEN:
            return None
        if not self._is_own(match, shown):
            return None
        level = np.percentile(match.part_opacity[shown], 80)
        blank = match.part_clutter < BLANK * level
        if self._without is None:
            blank &= self._bare_parts(luma)
        if self._without is not None and self._place == self._start:
            blank |= self._unchanged_parts(luma)
        if (box := self._reach()) != box & Box.of(luma):
            blank[:] = False
        parts = np.where(blank, np.clip(match.part_opacity, 0, 1) * shown, level)
        if np.ptp(parts) < UNEVEN * level:
            parts[:] = level
        return np.array([_tidy(value) for value in parts])

    def _is_remnant(self, luma: np.ndarray) -> bool:
        """The first or last sliver of a wipe is too little to recognise, but it is all that is there."""
        if self._without is None or self._place != self._start or not (self.samples and self.samples[-1].parts):
            return False
        new = cv2.absdiff(self._template.cut(luma, self._place).astype(np.float32), self._without) > SLIVER
        return bool(new.sum() > 2 and new[self._template.support].sum() > 0.95 * new.sum())

    def _is_own(self, match: TemplateMatch, shown: np.ndarray) -> bool:
        """Whether this text shows: it matches closely, in adjacent parts or from one end, unlike a chance match."""
        close = shown & (match.part_match > 0.9)
        if self._without is not None and self._place == self._start and abs(match.opacity) < INVISIBLE:
            return False
        lone = close[0] and (match.part_clutter[2:] < BLANK).all()
        return bool(lone or (close[1:] & close[:-1]).any() or (match.match > SHOWN and shown.any()))

    def _bare_parts(self, luma: np.ndarray) -> np.ndarray:
        """The parts that are as bright as the block's own background. Plain clothing in front of it is not."""
        template = self._template
        ground = np.median(template.luma[~template.glyphs])
        offsets = template.part_sums(np.abs(template.cut(luma, self._place) - ground))
        return offsets < SLIVER / 2 * template.part_sums(np.ones_like(template.luma))

    def _unchanged_parts(self, luma: np.ndarray) -> np.ndarray:
        """The parts that still, or already, look as they do without the block."""
        assert self._without is not None
        seen = self._template.cut(luma, self._place).astype(np.float32)
        left, whole = (
            self._template.part_sums(cv2.absdiff(image, self._without)) for image in (seen, self._template.luma)
        )
        return left < BLANK * whole


def _mostly_intact(match: TemplateMatch) -> bool:
    """Some parts match so closely that the block cannot have moved."""
    return bool((match.part_match > IN_PLACE).mean() > 0.3)


def _tidy(opacity: float) -> float:
    return 0.0 if opacity < INVISIBLE else 1.0 if opacity > FULL else round(float(opacity), 3)
