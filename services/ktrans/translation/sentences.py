"""Splitting text into sentences, and joining translated pieces."""

import regex

from ktrans.contracts.text import TextRange
from ktrans.language.patterns import NUMBERING
from ktrans.language.tags import script_of

# The verbose flag is written into the pattern, since other patterns embed this one's text.
MARKER = regex.compile(rf"^(?x:{NUMBERING.pattern})(?=\S)")
"""A bullet or a list number. OCR leaves it out of the block, but a person who copies a slide takes it along."""
SENTENCE_END = regex.compile(
    r"""
    (?<= (?:\p{Ll}{3}|[)\d]|\p{Lu}{2}) [.!?] ["”’)]? )
      (?<! \b(?:Prof|Figs|approx|resp|etc)\. | ^\d+\. ) \s+ (?=["“(]?\p{Lu})
    | (?<= [。！？] [”’）]? ) (?![”’）。！？]) \s* (?=\S)
    """,
    regex.VERBOSE,
)
"""Three letters before the stop rule out initials and most abbreviations."""


def split_sentences(text: str, unbroken: list[TextRange] | None = None) -> list[TextRange]:
    """The sentences' ranges, without the spaces between them. No cut falls inside an unbroken range."""
    sentences, start = [], 0
    for gap in SENTENCE_END.finditer(text):
        if gap.start() > start and not any(span.start < gap.start() < span.end for span in unbroken or []):
            sentences.append(TextRange(start, gap.start()))
            start = gap.end()
    return [*sentences, TextRange(start, len(text))]


def join_sentences(sentences: list[str], language: str) -> str:
    return ("" if script_of(language) in {"Hans", "Hant", "Jpan"} else " ").join(sentences)
