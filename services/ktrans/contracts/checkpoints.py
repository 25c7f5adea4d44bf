"""What a durable job keeps of its finished steps."""

from dataclasses import dataclass

from ktrans.contracts.geometry import Box
from ktrans.contracts.keyframes import Motion
from ktrans.contracts.script import Track
from ktrans.contracts.timing import Nanos


@dataclass(frozen=True)
class ScannedKeyframe:
    """A keyframe without its still, which is a blob of its own."""

    time: Nanos
    regions: list[Box]
    unsettled: list[Box]


@dataclass(frozen=True)
class ScannedSegment:
    motions: list[Motion]
    keyframes: list[ScannedKeyframe]


@dataclass(frozen=True)
class DrawnSlide:
    tracks: list[Track]
    patch_keys: list[str]
    """One for each track; empty if it has no patch."""
