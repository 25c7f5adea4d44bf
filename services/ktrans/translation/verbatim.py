"""What inside a sentence must come through translation unchanged."""

from dataclasses import dataclass
from enum import Enum, auto

import regex

from ktrans.contracts.text import TextRange
from ktrans.language.writing import is_wide
from ktrans.translation.folding import inside_word

UNITS = (
    r"%|‰|°[CF]?|[KMGTPk]i?[Bb](?:/s|ps)?|[kMGT]?Hz|[GTP]?FLOP[Ss]"
    r"|[mµμn]s|[kcmµμn]m|[km]g|[kM]?W|m?[VAL]|dB|px|fps|[smgKx×]"
)
OPAQUE = regex.compile(
    r"""
      (?:https?://|www\.) [!-~]* [\w/=\#]
    | \b [\w.+-]{1,64} @ [\w-]+ (?:\.[\w-]+)+
    | (?<![\w@]) @ [\w\p{Han}] (?:[\w\p{Han}.-]*[\w\p{Han}])?       # a handle
    | `[^`]+`
    | (?<![\w/.~]) (?:~|\.{1,2})? (?:/[\w.-]*\w)+ /? (?<![\p{Han}]/\w+)  # a path
    | (?<![\w-]) --[a-z][\w-]* (?:=[!-~]*\w)?                       # an option
    | (?<![\w.]) [A-Za-z_][\w.:]* \( (?!e?s\)) (?:[\w=.*'"]+ (?:,\ ?[\w=.*'"]+)*)? \)  # a call,
      (?<!\(\p{Lu}\p{Ll}{2,}\))                                     # but not a remark
    | (?<![\w.]) [A-Za-z_][\w-]+ (?:(?:\.|::)[a-z_][\w-]*\w)+ (?:/[!-~]*[\w/])?  # a dotted name, a file or a host
    | \b (?=\w*[A-Za-z]) \w*_\w+ \b
    """.replace(r"\w", "[A-Za-z0-9_]").replace(r"\b", "(?a:\\b)"),
    regex.VERBOSE | regex.V1,
)
"""Addresses and code. A model would translate the words in them."""
OPERAND = r"[∂∇√]? (?: (?<![\p{Latin}\d'’]) [A-Za-z] (?![\p{Latin}'’]) | [\p{Greek}ℂℕℚℝℤ] ) \d? [\p{No}ᵀⁿ]*"
QUANTITY = rf"(?: \d+(?:\.\d+)? (?:[a-z](?!\p{{Latin}}))? | {OPERAND} )"
FORMULA = regex.compile(
    rf"(?<![\p{{Latin}}\p{{Greek}}\d.]) {QUANTITY} (?: \ ?[=<>≤≥≠≈∈∝+−*×÷·/^]=?\ ?[-−]? {QUANTITY} )++ (?!\p{{Greek}})",
    regex.VERBOSE,
)
"""For text that OCR has not marked, such as subtitles. Sums of numbers alone are left to `LITERAL`."""
VARIABLE = regex.compile(r"(?<![\p{Latin}\d'’.&/-])[b-zB-HJ-Z](?![\p{Latin}\d'’&/]|\.\p{Latin})")
"""Of the letters, only `a` and `I` are English words."""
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
STATEMENT = regex.compile(
    r"(?:\w\([^()]*\)\ ?\{|[\w>]\([^()]*\);|\w\ ?=\ ?[^=;]{1,24};)\s*$"
    r"|^(?:from [\w.]+ )?import [\w.]+(?:, \w+| as \w+)*$",
    regex.ASCII,
)
SHORT_RUNS = regex.compile(r"(?:\P{L}|(?<!\p{L})[A-Za-z\p{Greek}]{1,2}(?!\p{L}))+")
SHORT_WORD = regex.compile(r"(?i)\b(?:no|go|up|on|in|or|to|do|if|is|it|we|me|my|us|by|of|at|be|so|hi|ja|si|sí)\b")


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
    spans += [match.span() for match in OPAQUE.finditer(text)]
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


def is_notation(text: str) -> bool:
    """Whether a whole passage is a statement of code, or a formula that was read as short words."""
    statement = STATEMENT.search(text) and not is_wide(text)
    return bool(statement or (SHORT_RUNS.fullmatch(text) and not SHORT_WORD.search(text)))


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
