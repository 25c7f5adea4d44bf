"""Text as it was read from a picture."""

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

import numpy as np

from ktrans.contracts.geometry import Box, Point


@dataclass(frozen=True)
class TextRange:
    """A half-open range of code points."""

    start: int
    end: int


class Label(Enum):
    """What the segmenter says of a pixel round a line."""

    BACKGROUND = 0
    PROSE = 1
    MATHS = 2
    CODE = 3
    MARKER = 4
    """A bullet. A number before a paragraph is prose."""
    ICON = 5
    """Or a blank to fill in."""
    LEADER = 6
    """The dots that lead from an entry to its page."""
    DECORATION = 7
    """An underline or a strike."""
    BAND = 8
    """A highlight, or the chip behind code."""
    EFFECT = 9
    """An outline or a shadow."""
    OTHER = 10
    """What must not be touched: a rule, a drawing, a pen mark, another line."""


@dataclass(frozen=True)
class Segmentation:
    """The segmenter's answer for one line. `imaging.labels` unpacks it."""

    quad: list[Point]
    """Of the strip that it covers."""
    zstd: bytes
    em: float
    """In pixels."""
    baseline: float
    """0 at the top of the line's own quad, and 1 at its bottom."""
    kinds: list[float]
    """The chance of each `FaceKind`, in their order."""


@dataclass(frozen=True)
class Line:
    quad: list[Point]
    """Clockwise from the corner before and above the first character, with a small margin."""
    text: str
    confidence: float
    centres: list[float] = field(default_factory=list)
    """For each character, its middle along the line: 0 at the start of the quad and 1 at its end."""
    start: int = 0
    """Where this line's text starts in its block's."""
    vertical: bool = False
    """Upright characters, written from top to bottom."""
    segmentation: Segmentation | None = None
    """Unset in a line that an editor added, until the OCR stage has segmented it."""

    @property
    def points(self) -> np.ndarray:
        return np.array([(point.x, point.y) for point in self.quad])

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points)

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(self.points[1] - self.points[0]))

    @cached_property
    def height(self) -> float:
        return float(np.linalg.norm(self.points[3] - self.points[0]))

    @cached_property
    def angle(self) -> float:
        """The writing direction, in radians clockwise from the x axis."""
        x, y = self.points[1] - self.points[0]
        return float(np.arctan2(y, x))


class Role(Enum):
    PROSE = 1
    VERBATIM = 2
    """A formula, code, a number or an address: never translated."""
    ILLEGIBLE = 3
    """Read with too little confidence to translate."""


@dataclass(frozen=True)
class InlineObject:
    """What is not prose in a line: a formula, code, an icon, an address, a blank. It keeps its own pixels."""

    start: int
    end: int
    """Its half-open range in the block's text, which lies within one line."""
    left: float = 0.0
    right: float = 0.0
    """Its sides along that line, as `Line.centres` counts. If both are 0, its characters' places give them."""


@dataclass(frozen=True)
class Block:
    """A paragraph: lines that are translated as one, such as a title, a bullet, a cell, a wrapped paragraph."""

    lines: list[Line]
    text: str
    role: Role = Role.PROSE
    objects: list[InlineObject] = field(default_factory=list)
    listed: bool = False
    """A bullet or number stands before the block, outside its lines."""
    marker: Line | None = None
    """That bullet or number, if it can be moved with the block."""
    leader: Line | None = None
    """The dots that follow the block."""
    doubtful_join: bool = False
    """It may be only part of a paragraph, or more than one."""

    @property
    def is_display(self) -> bool:
        """A formula, or a line of code, that stands by itself. It may be moved to make room for a translation."""
        line = self.lines[0]
        return (
            self.role is Role.VERBATIM and bool(self.objects) and len(self.lines) == 1 and line.length > 2 * line.height
        )

    @property
    def is_numbered(self) -> bool:
        return self.marker is not None and any(map(str.isalnum, self.marker.text))

    @property
    def parts(self) -> list[Line]:
        """All that is erased and drawn again."""
        return [part for part in (self.marker, *self.lines, self.leader) if part]

    @cached_property
    def box(self) -> Box:
        return Box.union(line.box for line in self.lines)

    @property
    def line_height(self) -> float:
        return float(np.median([line.height for line in self.lines]))

    @property
    def confidence(self) -> float:
        return min(line.confidence for line in self.lines)


class DoubtKind(Enum):
    UNSURE_READING = 1
    NO_TRANSLATION = 2
    DOUBTFUL_TRANSLATION = 3
    GLOSSARY_MISSED = 4
    SHRUNKEN = 5
    NO_ROOM = 6
    MISSING_GLYPH = 7
    FAILED_READ_BACK = 8
    MARKED_BY_PEN = 9


@dataclass(frozen=True)
class Doubt:
    """A reason for a person to look at a track."""

    kind: DoubtKind
    detail: str
