"""The style stage. Stills are 8-bit RGB."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Block, Doubt, TextRange
from ktrans.contracts.translation import Translation


@dataclass(frozen=True)
class Colour:
    red: int
    green: int
    blue: int

    @staticmethod
    def of(rgb: np.ndarray) -> Colour:
        return Colour(*(int(value) for value in np.clip(np.rint(rgb), 0, 255)))

    @property
    def rgb(self) -> np.ndarray:
        return np.array([self.red, self.green, self.blue], np.float32)


class FaceKind(Enum):
    SANS = 1
    SERIF = 2
    HAND = 3
    MONO = 4
    KAI = 5
    """Kai or FangSong: formal faces that look brushed."""


class Alignment(Enum):
    LEFT = 1
    CENTRE = 2
    RIGHT = 3


@dataclass(frozen=True)
class Pen:
    """What can change from word to word."""

    colour: Colour
    weight: int = 400
    italic: bool = False
    underline: bool = False
    strike: bool = False
    highlight: Colour | None = None


@dataclass(frozen=True)
class Emphasis:
    range: TextRange
    pen: Pen


@dataclass(frozen=True)
class Effect:
    """A copy of the glyphs that lies behind them: spread for an outline, offset for a shadow. In ems."""

    colour: Colour
    opacity: float = 1.0
    spread: float = 0.0
    offset_x: float = 0.0
    offset_y: float = 0.0
    blur: float = 0.0


@dataclass(frozen=True)
class Style:
    """How a block looks. Positions are in the picture turned by `angle`, in which the block is level."""

    kind: FaceKind
    size: float
    """The em, in pixels."""
    pen: Pen
    area: Box
    """The source's ink."""
    baseline: float
    """Of the first line."""
    line_pitch: float
    """From baseline to baseline, in ems."""
    alignment: Alignment = Alignment.LEFT
    family: str = ""
    """The font that the source was recognised as, or that an editor chose; empty for the default of its kind."""
    indent: float = 0.0
    """Of the first line against the others, in pixels."""
    angle: float = 0.0
    """In radians, clockwise."""
    skew: float = 0.0
    """How far upright strokes lean forwards for each pixel of height, on a slide that is seen from the side."""
    softness: float = 0.0
    """The blur of the footage, as a Gaussian's sigma in pixels."""
    emphasis: list[Emphasis] = field(default_factory=list)
    effect: Effect | None = None
    textured: bool = False
    """Flat type does not explain the source: chalk, a gradient fill, a marker."""
    frame: Box | None = None
    """Where an editor wants the translation, in the upright picture. Unset, the layout finds room."""


@dataclass(frozen=True)
class Subject:
    """A block on a slide."""

    block: Block
    stills: list[int]
    """The indices of the slide's stills in which it shows. It was read from the first."""
    style: Style | None = None
    translation: Translation | None = None
    """Unset for a block that stays as it is, and only takes up room."""
    movable: bool = False
    """Though it is not translated, it may move up or down with the text round it."""


@dataclass(frozen=True)
class TextStyle:
    """One of the few styles in which a lecture is set."""

    kind: FaceKind
    family: str
    size: float
    length: float
    """How many ems of text have been seen in it."""
    light: bool = False
    """Its regular weight is a light one."""


@dataclass(frozen=True)
class ReadStylesRequest:
    stills: list[np.ndarray]
    subjects: list[Subject]
    known: list[TextStyle] = field(default_factory=list)
    """The lecture's styles so far."""
    earlier: list[Style] = field(default_factory=list)
    """Of the titles and footers of its last slides."""


@dataclass(frozen=True)
class ReadStylesResponse:
    styles: list[Style]
    """One for each subject."""
    known: list[TextStyle] = field(default_factory=list)
    """The lecture's styles, with this slide's."""


class Painter(Enum):
    AUTO = 1
    TYPESET = 2
    GENERATOR = 3


@dataclass(frozen=True)
class Ink:
    """A translation, drawn."""

    box: Box
    rgba: np.ndarray
    """With straight alpha."""
    order: np.ndarray
    """Each pixel's place in reading order, 0 to 255."""


@dataclass(frozen=True)
class Proof:
    """One drawn line, for OCR to read back."""

    text: str
    crop: np.ndarray


@dataclass(frozen=True)
class Drawing:
    ink: Ink | None = None
    """Unset if the subject stays as and where it is, or cannot be drawn."""
    doubts: list[Doubt] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)
    painted: Ink | None = None
    """The generator's version, which is used only if its proofs read back."""


@dataclass(frozen=True)
class DrawRequest:
    stills: list[np.ndarray]
    subjects: list[Subject]
    language: str
    painter: Painter = Painter.AUTO


@dataclass(frozen=True)
class DrawResponse:
    drawings: list[Drawing]
    """One for each subject."""


class StyleStage(Protocol):
    def read_styles(self, request: ReadStylesRequest) -> ReadStylesResponse: ...

    def draw(self, request: DrawRequest) -> DrawResponse: ...
