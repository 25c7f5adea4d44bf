"""The keyframes stage. Stills and crops are 8-bit RGB."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ktrans.contracts.geometry import IDENTITY, Box, Transform
from ktrans.contracts.text import Line
from ktrans.contracts.timing import Nanos, Sample, Span


@dataclass(frozen=True)
class Motion:
    """A frame that cannot be shown by repeating an earlier one."""

    time: Nanos
    regions: list[Box]
    """Where it changed by more than noise; empty if nowhere."""


@dataclass(frozen=True)
class Keyframe:
    """A frame in which changed text has come to rest."""

    time: Nanos
    still: np.ndarray
    regions: list[Box]
    """What has changed, and come to rest, since the keyframe before."""
    unsettled: list[Box] = field(default_factory=list)
    """What is still moving."""


@dataclass(frozen=True)
class ScanRequest:
    video_key: str
    span: Span


@dataclass(frozen=True)
class ScanResponse:
    scanned_until: Nanos
    motions: list[Motion]
    """Those since the response before, up to and including the keyframe's own."""
    keyframe: Keyframe | None = None


@dataclass(frozen=True)
class GrabRequest:
    video_key: str
    time: Nanos


@dataclass(frozen=True)
class GrabResponse:
    still: np.ndarray


@dataclass(frozen=True)
class Walk:
    """A block to measure frame by frame, starting from a frame in which it shows."""

    box: Box
    crop: np.ndarray
    """The block as it was read, cut out at `box`."""
    lines: list[Line]
    motions: list[Motion]
    """The frames to visit: in time order to see it leave, in reverse to see it arrive."""
    transform: Transform = IDENTITY
    """Where it is before the first of them."""
    without: np.ndarray | None = None
    """The same place at the far end of the walk, where the block is absent. The walk then stops once the block
    is lost. If the block shows at both ends this is unset, and every frame is visited."""


@dataclass(frozen=True)
class Trail:
    samples: list[Sample]
    """One for each frame visited; opacity 0 where the block is absent."""


@dataclass(frozen=True)
class FollowRequest:
    video_key: str
    walks: list[Walk]


@dataclass(frozen=True)
class FollowResponse:
    trails: list[Trail]


class KeyframesStage(Protocol):
    def scan(self, request: ScanRequest) -> Iterator[ScanResponse]: ...

    def grab(self, request: GrabRequest) -> GrabResponse: ...

    def follow(self, request: FollowRequest) -> FollowResponse: ...
