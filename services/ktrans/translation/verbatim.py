"""What inside a sentence must come through translation unchanged."""

from dataclasses import dataclass
from enum import Enum, auto

import regex

from ktrans.contracts.text import TextRange
from ktrans.language.patterns import ADDRESS, FORMULA, IDENTIFIER, INLINE_CODE, VARIABLE
from ktrans.translation.folding import inside_word

UNITS = (
    r"%|‰|°[CF]?|[KMGTPk]i?[Bb](?:/s|ps)?|[kMGT]?Hz|[GTP]?FLOP[Ss]"
    r"|[mµμn]s|[kcmµμn]m|[km]g|[kM]?W|m?[VAL]|dB|px|fps|[smgKx×]"
)
LITERAL = regex.compile(
    rf"""
      (?a:\b) (?: [a-z]+[A-Z][A-Za-z\d]* | [A-Z][a-z]+[A-Z][A-Za-z\d]* | [A-Za-z]+\d[A-Za-z\d]* ) (?a:\b)
    | (?<![\d.,]) (?:(?<![\w)])[-−+~])? [$€£¥]? \d+ (?:[.,:]\d+)* (?:e[-+]?\d+)? (?![.,:]?\d)
      (?! \ ?[月万亿萬億] | (?:st|nd|rd|th)\b ) (?: \ ?(?:{UNITS}) (?![A-Za-z]) )?
    | [\p{{Sm}}\p{{So}}--[+~|]]+ \ufe0f?
    | (?<!\p{{Greek}}) \p{{Greek}} (?!\p{{Greek}})
    """,
    regex.VERBOSE | regex.V1,
)
"""Product names, quantities and signs. Months, ordinals and myriads are rightly rewritten, so they are not here."""


class Kind(Enum):
    OPAQUE = auto()
    """Never shown to a sentence model."""
    LITERAL = auto()
    """Models mostly copy it, and write better when they see it."""
    NAME = auto()
    TERM = auto()


@dataclass(frozen=True)
class Fixed:
    """A range of the source whose rendering is settled before any model sees it."""

    start: int
    end: int
    rendering: str
    kind: Kind


def find_opaque(text: str, formulas: list[TextRange]) -> list[Fixed]:
    spans = [(max(span.start, 0), min(span.end, len(text))) for span in formulas]
    named = (match.span() for pattern in (ADDRESS, INLINE_CODE, IDENTIFIER) for match in pattern.finditer(text))
    spans += sorted(named, key=lambda span: (span[0], -span[1]))
    spans += [match.span() for match in FORMULA.finditer(text) if regex.search(r"\p{L}", match[0])]
    return [Fixed(start, end, text[start:end], Kind.OPAQUE) for start, end in spans if start < end]


def find_literals(text: str) -> list[Fixed]:
    return [Fixed(match.start(), match.end(), match[0], Kind.LITERAL) for match in LITERAL.finditer(text)]


def find_variables(text: str) -> list[Fixed]:
    """For English and Chinese text only: in other languages, many lone letters are words."""
    return [Fixed(match.start(), match.end(), match[0], Kind.LITERAL) for match in VARIABLE.finditer(text)]


def without_overlaps(ranges: list[Fixed]) -> list[Fixed]:
    """In reading order. Of two that overlap, the one listed first stays."""
    taken: set[int] = set()
    kept = []
    for fixed in ranges:
        if taken.isdisjoint(range(fixed.start, fixed.end)):
            taken.update(range(fixed.start, fixed.end))
            kept.append(fixed)
    return sorted(kept, key=lambda fixed: fixed.start)


def substitute(text: str, ranges: list[Fixed], replacements: list[str], *, spaced: bool = False) -> str:
    """If `spaced`, no replacement runs into a neighbouring word, as it would where the source has no spaces."""
    for fixed, replacement in reversed(list(zip(ranges, replacements, strict=True))):
        if spaced and replacement != text[fixed.start : fixed.end]:
            replacement += " " * inside_word(replacement[-1:] + text[fixed.end :], 1)
            replacement = " " * inside_word(text[: fixed.start][-1:] + replacement[:1], 1) + replacement
        text = text[: fixed.start] + replacement + text[fixed.end :]
    return text


def prose_of(text: str, ranges: list[Fixed]) -> str:
    """What is left for a model to translate."""
    return substitute(text, ranges, [" "] * len(ranges))
