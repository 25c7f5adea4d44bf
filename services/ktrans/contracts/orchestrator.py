"""The orchestrator's own service."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from ktrans.contracts.script import Script
from ktrans.contracts.style import Painter


class Phase(Enum):
    READING = 1
    COMPOSING = 2
    RENDERING = 3


@dataclass(frozen=True)
class Progress:
    phase: Phase
    done: float
    """Of this phase, 0 to 1."""


@dataclass(frozen=True)
class TranslateVideoRequest:
    video_key: str
    output_key: str
    """The blob to write. Its suffix chooses the container."""
    target_language: str
    source_language: str = ""
    translator: str = "auto"
    wording_key: str = ""
    painter: Painter = Painter.AUTO


@dataclass(frozen=True)
class TranslateVideoResponse:
    progress: Progress | None = None
    script: Script | None = None
    """Set in the last response, once the output is written."""


class OrchestratorStage(Protocol):
    def translate_video(self, request: TranslateVideoRequest) -> Iterator[TranslateVideoResponse]: ...
