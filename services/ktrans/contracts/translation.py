"""The translation stage."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Protocol

from ktrans.contracts.text import Doubt, TextRange


@dataclass(frozen=True)
class Pair:
    source: str
    target: str


@dataclass(frozen=True)
class Wording:
    """What a course has settled, for one target language."""

    memory: list[Pair] = field(default_factory=list)
    """Reviewed translations of whole blocks."""
    glossary: list[Pair] = field(default_factory=list)
    """Terms to enforce. A term whose target equals its source is left alone."""


@dataclass(frozen=True)
class Passage:
    """One block's text, as the translator needs it."""

    text: str
    protected: list[TextRange] = field(default_factory=list)
    """Inline objects. A model's translation must hold each of them unchanged."""
    emphasis: list[TextRange] = field(default_factory=list)
    """Words in another colour or weight, or underlined."""
    room_ems: float = 0.0
    """The length of line that the source takes, in ems; 0 if unknown."""
    line_starts: list[int] = field(default_factory=list)
    """Where its lines start, after the first."""


class Origin(Enum):
    NONE = 1
    """Not translated: the source stays as it was."""
    MEMORY = 2
    MODEL = 3
    EDITOR = 4


@dataclass(frozen=True)
class Translation:
    """With origin NONE the text is empty. With no doubt either, the passage needed no translation."""

    text: str = ""
    origin: Origin = Origin.NONE
    emphasis: list[TextRange] = field(default_factory=list)
    """Where each of the passage's emphasised ranges went, in the same order. An empty range was not found.

    A script holds them in the text instead: see `language.markup`.
    """
    doubts: list[Doubt] = field(default_factory=list)


@dataclass(frozen=True)
class TranslateRequest:
    passages: list[Passage]
    """One slide's, in reading order."""
    target_language: str
    source_language: str = ""
    """Detected if empty."""
    translator: str = "auto"
    wording_key: str = ""
    """The blob that holds a `Wording`, as `wire.dumps` writes it; empty for none."""


@dataclass(frozen=True)
class TranslateResponse:
    translations: list[Translation]
    """One for each passage."""
    source_language: str = ""
    """As given or detected; empty if no passage shows one."""
    model: str = ""
    """The model that translated any of these passages; empty if none did."""


class TranslationStage(Protocol):
    def translate(self, request: TranslateRequest) -> TranslateResponse: ...
