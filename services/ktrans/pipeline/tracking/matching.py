"""Compares a block with a later keyframe: is it still there, as it was?"""

from enum import Enum
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import IDENTITY, Box
from ktrans.contracts.text import Block
from ktrans.contracts.timing import Sample
from ktrans.imaging.lines import surroundings
from ktrans.imaging.pixels import grow, strongest
from ktrans.imaging.template_matching import Template

SAME_PART = 0.9
"""The correlation of one character with itself in another frame. Two different digits reach 0.8."""
FLIPPED = 0.003
"""In squared line heights."""
SHOWN = 0.6
SAME_OPACITY = 0.14
OTHER_COLOUR = 45
"""Levels, in any channel, on average over a part's strokes."""
OTHER_GROUND = 14
"""Levels, in any channel, round the strokes."""
BARE = 0.25
"""Of a block's strokes, and of a squared line height. A pointer of the page's colour hides less."""
ON_THE_LINE = 28
"""Levels. A pixel further than this from every mix of the ink and its background belongs to something else."""


class State(Enum):
    SAME = 1
    RESTYLED = 2
    """The same words in another colour or strength, or on another background."""
    COVERED = 3
    """Something that is not text hides part of it."""
    ALTERED = 4
    """Part of it differs, and only reading can tell how."""
    GONE = 5


def grey(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)


class TrackTemplate:
    """A block with the pixels that it was read from."""

    def __init__(self, block: Block, still: np.ndarray) -> None:
        self.block = block
        self.box = surroundings(block.lines, Box.of(still))
        self.crop = still[self.box.slices].copy()

    @cached_property
    def _template(self) -> Template:
        return Template(self.box, self.crop, self.block.lines, grey(self.crop))

    def state(self, still: np.ndarray, expected: Sample) -> State:
        if not (expected.transform.bounds(self.block.box) & Box.of(still)).area:
            return State.GONE
        template = self._template
        seen = template.cut(still, expected.transform)
        difference = strongest(cv2.absdiff(seen, self.crop))
        if np.count_nonzero(difference > OTHER_COLOUR) <= 2 and difference.mean() < OTHER_GROUND / 4:
            return State.SAME if expected.opacity == 1 else State.RESTYLED
        if not template.glyphs.any():
            return State.GONE
        match = template.compare(grey(seen))
        intact = np.abs(match.part_match) > SAME_PART
        if intact.all():
            if expected.opacity < 1:
                return State.SAME if abs(match.opacity - expected.opacity) < SAME_OPACITY else State.RESTYLED
            if self._is_restyled(seen, match.opacity):
                return State.RESTYLED
            if expected.transform != IDENTITY or (intact := ~self._flipped(difference)).all():
                return State.SAME
        if not (intact[1:] & intact[:-1]).any() and abs(match.match) < SHOWN:
            return State.GONE
        if self._is_hidden(seen, ~intact) and not (self._has_other_ground(seen, intact) or self._is_bare(seen)):
            return State.COVERED
        return State.ALTERED

    def _flipped(self, difference: np.ndarray) -> np.ndarray:
        """The parts in which pixels have gone from ink to background or back, as few do when a 3 becomes an 8."""
        template = self._template
        contrast = np.percentile(strongest(np.abs(template.difference))[template.glyphs], 80)
        flipped = (difference > max(OTHER_COLOUR, 0.6 * contrast)).astype(np.float32)
        return template.part_sums(flipped) >= max(3, FLIPPED * template.line_height**2)

    def _is_restyled(self, seen: np.ndarray, opacity: float) -> bool:
        template = self._template
        change = seen.astype(np.float32) - self.crop
        counts = template.part_sums(template.glyphs.astype(np.float32))
        sums = np.array([template.part_sums(change[..., channel] * template.glyphs) for channel in range(3)])
        recoloured = (np.abs(sums).max(axis=0) > OTHER_COLOUR * counts) & (counts > 0.3 * counts.mean())
        around = grow(template.glyphs, 0.2 * template.line_height) & ~grow(template.glyphs, 2)
        other_ground = around.any() and np.median(np.abs(change[around]).max(axis=1)) > OTHER_GROUND
        return bool(other_ground or recoloured.sum() > min(1, len(counts) - 1) or abs(opacity - 1) > SAME_OPACITY)

    def _has_other_ground(self, seen: np.ndarray, parts: np.ndarray) -> bool:
        """Round the parts that are intact. Then the look has changed, and the rest may be other words in it."""
        template = self._template
        gaps = (~grow(template.glyphs, 1)).astype(np.float32)
        changed = (strongest(cv2.absdiff(seen, self.crop)) > 2 * OTHER_GROUND) * gaps
        return bool(template.part_sums(changed)[parts].sum() > 0.8 * template.part_sums(gaps)[parts].sum())

    def _is_bare(self, seen: np.ndarray) -> bool:
        """Does the background show where many of the strokes were? Then they have gone, whatever stands beside them."""
        template = self._template
        ink = template.difference[template.glyphs]
        left = (seen - (self.crop - template.difference))[template.glyphs]
        bare = np.abs(left).max(axis=1) < np.minimum(OTHER_GROUND, np.abs(ink).max(axis=1) / 4)
        return bool(bare.mean() > BARE and bare.sum() > BARE * template.line_height**2)

    def _is_hidden(self, seen: np.ndarray, parts: np.ndarray) -> bool:
        """Do the spoiled parts show colours, or solid shapes, that other writing in the same ink would not?"""
        template = self._template
        ink = np.median(self.crop[template.glyphs], axis=0)
        ground = np.median(self.crop[~template.support], axis=0) if not template.support.all() else 255 - ink
        axis = (ink - ground) / (np.linalg.norm(ink - ground) + 1e-6)
        offsets = seen - ground
        along = offsets @ axis
        strange = (np.linalg.norm(offsets - along[..., None] * axis, axis=2) > ON_THE_LINE) | (along < -ON_THE_LINE)
        size = round(0.3 * template.line_height) | 1
        solid = (
            cv2.morphologyEx((along > ON_THE_LINE).view(np.uint8), cv2.MORPH_OPEN, np.ones((size, size), np.uint8)) > 0
        )
        changed = strongest(cv2.absdiff(seen, self.crop)) > ON_THE_LINE
        hidden, differing = (
            template.part_sums(mask.astype(np.float32))[parts].sum() for mask in (changed & (strange | solid), changed)
        )
        return bool(hidden > 0.5 * differing)
