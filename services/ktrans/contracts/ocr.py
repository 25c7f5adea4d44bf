"""The OCR stage. Images are 8-bit RGB."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Block, Line, Segmentation


@dataclass(frozen=True)
class ReadRequest:
    image: np.ndarray
    regions: list[Box] = field(default_factory=list)
    """Only lines that touch one of these are read, each in full. Empty means the whole image."""


@dataclass(frozen=True)
class ReadResponse:
    blocks: list[Block]
    """In reading order."""


@dataclass(frozen=True)
class RecogniseRequest:
    crops: list[np.ndarray]
    """One upright line each."""


@dataclass(frozen=True)
class RecogniseResponse:
    texts: list[str]


@dataclass(frozen=True)
class SegmentRequest:
    image: np.ndarray
    lines: list[Line]


@dataclass(frozen=True)
class SegmentResponse:
    segmentations: list[Segmentation]
    """One for each line."""


class OcrStage(Protocol):
    def read(self, request: ReadRequest) -> ReadResponse: ...

    def recognise(self, request: RecogniseRequest) -> RecogniseResponse: ...

    def segment(self, request: SegmentRequest) -> SegmentResponse: ...
