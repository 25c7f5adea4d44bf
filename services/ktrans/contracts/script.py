"""The script: all that a job has found and decided, and all that rendering needs beside the video."""

from dataclasses import dataclass, field

from ktrans.contracts.style import Painter, Style
from ktrans.contracts.text import Block, Doubt
from ktrans.contracts.timing import Appearance, Nanos, Span
from ktrans.contracts.translation import Translation

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Track:
    """One block, and the frames in which it shows."""

    id: int
    block: Block
    read_at: Nanos
    """The keyframe that it was read from."""
    appearances: list[Appearance]
    absent_at: Nanos | None = None
    """The keyframe before it came, which may show its background."""
    style: Style | None = None
    translation: Translation | None = None
    doubts: list[Doubt] = field(default_factory=list)
    """About reading and drawing. The translation carries its own."""
    painter: Painter | None = None
    """What drew it; unset if the source stays as it was."""

    @property
    def all_doubts(self) -> list[Doubt]:
        return self.doubts + (self.translation.doubts if self.translation else [])


@dataclass(frozen=True)
class Scene:
    """One keyframe of a slide, and the tracks that are visible in it where they were read."""

    time: Nanos
    track_ids: list[int]


@dataclass(frozen=True)
class Slide:
    """A run of keyframes that share a page, and are laid out together."""

    scenes: list[Scene]
    track_ids: list[int]
    """The tracks that were first read here, in reading order."""


@dataclass(frozen=True)
class Subtitle:
    """One cue of a text subtitle stream."""

    stream: int
    time: Nanos
    source: str
    text: str = ""
    """Empty if the cue stays as it was."""
    doubts: list[Doubt] = field(default_factory=list)


@dataclass(frozen=True)
class Script:
    format_version: int
    source_digest: str
    """SHA-256 of the video or image."""
    target_language: str
    source_language: str = ""
    model: str = ""
    painter: Painter = Painter.AUTO
    tracks: list[Track] = field(default_factory=list)
    slides: list[Slide] = field(default_factory=list)
    moving: list[Span] = field(default_factory=list)
    subtitles: list[Subtitle] = field(default_factory=list)
