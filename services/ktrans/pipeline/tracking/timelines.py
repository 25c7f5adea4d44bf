"""Works out, to the frame, when blocks came, moved and went between two keyframes."""

from dataclasses import dataclass, replace

import numpy as np

from ktrans.contracts.geometry import IDENTITY, Box, Transform
from ktrans.contracts.keyframes import Motion, Walk
from ktrans.contracts.timing import SECOND, Nanos, Sample
from ktrans.pipeline.tracking.matching import TrackTemplate

WHOLE = 0.5
"""A motion that changes this share of a block's box, or more, changes the block as a whole."""
SLIGHT = 0.3
"""Beside a motion of the whole block, others that total less than this share are codec noise or a pointer.

Beside a smaller motion they must be smaller in proportion.
"""
BURST_GAP = SECOND
"""Motions further apart than this are separate events."""


@dataclass(frozen=True)
class Touch:
    time: Nanos
    share: float


def touches(motions: list[Motion], box: Box) -> list[Touch]:
    shares = ((motion.time, sum((region & box).area for region in motion.regions)) for motion in motions)
    return [Touch(time, area / box.area) for time, area in shares if area]


def cut_time(found: list[Touch]) -> Nanos | None:
    """The time of the one frame that explains all the change, if there is one."""
    if not found:
        return None
    main = max(found, key=lambda touch: touch.share)
    rest = sum(touch.share for touch in found if touch is not main)
    return main.time if rest < SLIGHT * min(1, main.share / WHOLE) else None


def main_time(found: list[Touch]) -> Nanos:
    return max(reversed(found), key=lambda touch: touch.share).time


def event_start(found: list[Touch]) -> Nanos:
    """The start of the first burst of motions that changes the block as a whole, or else of the last burst."""
    start = found[0].time
    for before, touch in zip([found[0], *found], found, strict=False):
        start = touch.time if touch.time - before.time > BURST_GAP else start
        if touch.share >= WHOLE:
            break
    return start


def walk(
    template: TrackTemplate, motions: list[Motion], without: np.ndarray | None, transform: Transform = IDENTITY
) -> Walk:
    """`without` is a still in which the block is absent."""
    place = None
    if without is not None:
        place = without[template.box.slices] if transform == IDENTITY else np.zeros_like(template.crop)
    return Walk(template.box, template.crop, template.block.lines, motions, transform, place)


def thinned(samples: list[Sample]) -> list[Sample]:
    """Without the samples that repeat the one before."""
    kept: list[Sample] = []
    for sample in samples:
        if kept and kept[-1].time == sample.time:
            kept.pop()
        if not kept or replace(kept[-1], time=sample.time) != sample:
            kept.append(sample)
    return kept
