"""What every kind of translator takes and gives."""

from dataclasses import dataclass, field
from typing import Protocol

from ktrans.contracts.text import TextRange
from ktrans.contracts.translation import Passage
from ktrans.translation.verbatim import Fixed

CACHED_TEXTS = 50_000
"""Several courses' worth."""


@dataclass(frozen=True)
class TranslationUnit:
    passage: Passage
    fixed: list[Fixed]
    """In reading order, without overlaps."""


@dataclass(frozen=True)
class Assignment:
    """The passages of one slide that the memory lacks."""

    units: list[TranslationUnit]
    source: str
    target: str
    slide: list[str] = field(default_factory=list)
    """All of the slide's text, as context."""


@dataclass(frozen=True)
class Draft:
    """A translator's answer, not yet checked. Its text is empty if it has none."""

    text: str = ""
    unsure: bool = False
    fault: str | None = None
    """What the translator itself found wrong. The text may then be only the faulty part."""
    emphasis: list[TextRange] = field(default_factory=list)
    """One for each of the passage's emphasised ranges, or none. An empty range was not found."""


class Translator(Protocol):
    name: str

    def translate(self, assignment: Assignment) -> list[Draft]:
        """One draft for each unit."""
        ...
