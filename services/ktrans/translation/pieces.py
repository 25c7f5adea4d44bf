"""Cutting a passage into what a sentence model translates well, and the marks around it that it would lose."""

import unicodedata
from dataclasses import replace

import regex

from ktrans.contracts.text import TextRange
from ktrans.contracts.translation import Passage
from ktrans.language.detection import count_words
from ktrans.language.writing import UNSPACED
from ktrans.translation.sentences import MARKER, split_sentences
from ktrans.translation.translator import TranslationUnit
from ktrans.translation.verbatim import Kind, prose_of, substitute

SIGN = r"[\p{So}\p{Sk}←-⇿⟵-⟿\ufe0f\u200d]"
OPENING = regex.compile(rf"{MARKER.pattern}|^(?:\s|{SIGN}|[*#=…]|//|\.{{3}})+")
CLOSING = regex.compile(rf"(?r)(?:\s|{SIGN}|[*…=]|\.{{3}})+$")
SEPARATOR = regex.compile(r"\s*[→⇒⟶⟹]\s*|\s+(?:[|–—]|-+>|=>)\s+|(?<=[!?])\s+(?=\()")
ENCLOSED = regex.compile(r"\([^()]+\)|（[^（）]+）|\[[^\[\]]+\]|“[^“”]+”|\"[^\"]+\"|【[^【】]+】")
UNPAIRED = regex.compile(r"^[(（](?=[^)）]*$)|(?<=^[^(（]*)[)）]$")
"""One bracket of a remark that goes on in another block."""

type Piece = TranslationUnit | str


def cut(unit: TranslationUnit) -> list[Piece]:
    """Units for the model, and between them the text that needs none, as it is to be drawn."""
    text = unit.passage.text
    unbroken = [TextRange(fixed.start, fixed.end) for fixed in unit.fixed if fixed.kind is not Kind.LITERAL]
    pieces: list[Piece] = []
    done = 0
    for sentence in split_sentences(text, unbroken):
        for clause in _clauses(text, sentence, unbroken):
            core = _core(text, clause, [TextRange(f.start, f.end) for f in unit.fixed if f.end - f.start > 1])
            inner = _slice(unit, core.start, core.end)
            if count_words(prose_of(inner.passage.text, inner.fixed)):
                pieces += [_rendered(_slice(unit, done, core.start)), inner]
                done = core.end
    return [*pieces, _rendered(_slice(unit, done, len(text)))]


def join(parts: list[str], *, spaced: bool) -> str:
    """From translations and what `cut` left between them, alternately. `spaced` is for the target's script."""
    text = ""
    for index, part in enumerate(parts):
        is_gap = index % 2 == 0
        if spaced and is_gap:
            part = regex.sub(r"[\uff01-\uff5e]", lambda mark: unicodedata.normalize("NFKC", mark[0]), part)
            part = part.translate(str.maketrans("【】。", "[]."))
            if 0 < index < len(parts) - 1 and not regex.search(r"\s", part):
                part = regex.sub(r"^([)\]”]*)(.*?)([(\[“]*)$", r"\1 \2 \3", part)
        elif is_gap and part.isspace() and UNSPACED.match(text[-1:]):
            part = ""
        text += part
    return " ".join(text.split())


def _clauses(text: str, sentence: TextRange, unbroken: list[TextRange]) -> list[TextRange]:
    clauses, start = [], sentence.start
    for gap in SEPARATOR.finditer(text, sentence.start, sentence.end):
        if not any(span.start < gap.end() and gap.start() < span.end for span in unbroken):
            clauses.append(TextRange(start, gap.start()))
            start = gap.end()
    return [*clauses, TextRange(start, sentence.end)]


def _core(text: str, span: TextRange, unbroken: list[TextRange]) -> TextRange:
    """The span without its list marker, its signs at either end, and the brackets or quotes around it."""
    while True:
        part = text[span.start : span.end]
        lone = UNPAIRED.search(part)
        opening, closing = OPENING.match(part), CLOSING.search(part)
        trims = [
            (opening.end() if opening else 0, 0),
            (0, len(closing[0]) if closing else 0),
            (1, 1) if ENCLOSED.fullmatch(part) else (0, 0),
            (0, 0) if not lone else (1, 0) if lone.start() == 0 else (0, 1),
        ]
        for front, back in trims:
            start, end = span.start + front, span.end - back
            if front + back and not any(kept.start < at < kept.end for kept in unbroken for at in (start, end)):
                span = TextRange(start, end)
                break
        else:
            return span


def _slice(unit: TranslationUnit, start: int, end: int) -> TranslationUnit:
    inside = [fixed for fixed in unit.fixed if start <= fixed.start and fixed.end <= end]
    moved = [replace(fixed, start=fixed.start - start, end=fixed.end - start) for fixed in inside]
    return TranslationUnit(Passage(unit.passage.text[start:end]), moved)


def _rendered(unit: TranslationUnit) -> str:
    return substitute(unit.passage.text, unit.fixed, [fixed.rendering for fixed in unit.fixed])
