"""The fusion stage. Crops are 8-bit RGB."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Ink
from ktrans.contracts.text import Line
from ktrans.contracts.timing import Appearance, Span


@dataclass(frozen=True)
class EraseRequest:
    box: Box
    crop: np.ndarray
    lines: list[Line]
    earlier: np.ndarray | None = None
    """The same place before the text came, which may show its true background."""


@dataclass(frozen=True)
class EraseResponse:
    box: Box
    background: np.ndarray
    strokes: np.ndarray
    """0 where nothing was erased, 255 on the glyphs themselves, and 128 on the erased margin round them."""


@dataclass(frozen=True)
class Patch:
    """Everything that is needed to put one track into a frame. All images have the size of `box`."""

    box: Box
    source: np.ndarray
    background: np.ndarray
    strokes: np.ndarray
    source_order: np.ndarray
    ink: np.ndarray
    ink_order: np.ndarray
    line_thickness: float


@dataclass(frozen=True)
class FuseRequest:
    box: Box
    """Holds both the erased area and the ink."""
    crop: np.ndarray
    lines: list[Line]
    erased: EraseResponse
    ink: Ink


@dataclass(frozen=True)
class FuseResponse:
    patch: Patch


@dataclass(frozen=True)
class Placement:
    patch_key: str
    appearances: list[Appearance]


@dataclass(frozen=True)
class RenderRequest:
    video_key: str
    span: Span
    moving: list[Span]
    """Every other frame repeats the one before it, and is not decoded."""
    placements: list[Placement]
    segment_key: str
    """The blob to write."""


@dataclass(frozen=True)
class RenderResponse:
    frames: int
    painted_frames: int
    """Those that had to be decoded and painted."""


class FusionStage(Protocol):
    def erase(self, request: EraseRequest) -> EraseResponse: ...

    def fuse(self, request: FuseRequest) -> FuseResponse: ...

    def render(self, request: RenderRequest) -> RenderResponse: ...
