"""Checks on a model's translation. Each fault is a reason not to draw it."""

import re
from collections import Counter

import regex

from ktrans.language.detection import CLEAR_LEAD, count_words, lead, writing_of
from ktrans.language.tags import base_of
from ktrans.language.writing import UNSPACED_SCRIPTS
from ktrans.translation.folding import fold
from ktrans.translation.glossary import holds_term
from ktrans.translation.translator import TranslationUnit
from ktrans.translation.verbatim import Kind, prose_of

WORD = regex.compile(rf"(?V1)[{UNSPACED_SCRIPTS}]|[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}]]+")
LETTERS_PER_CHARACTER = 3
"""A CJK character says about as much as three letters."""
LONGEST_RATIO = 2.2
SHORTEST_RATIO = 0.45
LENGTH_SLACK = 12
"""In letters, on top of the ratios: single words vary most, as `Rate` and `Geschwindigkeit` do."""
LONGEST_LOOP_WORDS = 6
LOOP_REPEATS = 3


def find_fault(unit: TranslationUnit, translation: str, source: str, target: str) -> str | None:
    """Why the translation cannot be trusted, as the end of a sentence about it; None if it passes."""
    text = unit.passage.text
    if not WORD.search(translation):
        return "is empty"
    if regex.search(r"[⁇\ufffd]|<unk>", translation):
        return "has characters that the model cannot write"
    if _loops(translation) and not _loops(text):
        return "repeats itself"
    if lost := _lost(unit, translation):
        return f"loses “{lost}”"
    if _length(translation) > longest_answer(text):
        return "says much more than the source"
    if _length(translation) < SHORTEST_RATIO * (_length(text) - LENGTH_SLACK):
        return "leaves out much of the source"
    if is_copy(text, translation):
        return "repeats the source"
    if not _is_in(unit, translation, source, target):
        return "is in another language"
    return None


def longest_answer(text: str) -> int:
    """In letters."""
    return int(LONGEST_RATIO * _length(text) + LENGTH_SLACK)


def is_copy(text: str, translation: str) -> bool:
    return WORD.findall(fold(text)) == WORD.findall(fold(translation))


def missed_terms(unit: TranslationUnit, translation: str) -> list[str]:
    """The glossary's renderings that the translation should hold and does not."""
    wanted = dict.fromkeys(fixed.rendering for fixed in unit.fixed if fixed.kind is Kind.TERM)
    return [rendering for rendering in wanted if not holds_term(translation, rendering)]


def _lost(unit: TranslationUnit, translation: str) -> str | None:
    wanted = Counter(fixed.rendering for fixed in unit.fixed if fixed.kind is not Kind.TERM)
    for rendering, count in wanted.items():
        if _count(rendering, translation) < min(count, _count(rendering, unit.passage.text) or count):
            return rendering
    return None


def _count(part: str, text: str) -> int:
    """12 is not in 120, nor in 0.12."""
    before = r"(?<!\d)(?<!\d[.,])" if part[0].isdigit() else ""
    after = r"(?![.,]?\d)" if part[-1].isdigit() else ""
    # `regex` takes seconds to prepare a long literal, and `re` does not.
    return len(re.findall(before + re.escape(part) + after, text))


def _loops(text: str) -> bool:
    words = WORD.findall(text.casefold())
    if len(words) == 2 and words[0] == words[1] and len(words[0]) > 1:
        return True
    for size in range(1, LONGEST_LOOP_WORDS + 1):
        # Chinese doubles characters and German doubles articles, but neither doubles a whole phrase.
        repeats = 2 if size >= LOOP_REPEATS or len(words) == 2 * size > 2 else LOOP_REPEATS
        for start in range(len(words) - size * repeats + 1):
            if words[start : start + size] * repeats == words[start : start + size * repeats]:
                return True
    return regex.search(r"(\p{L}{2,20}?)\1{3}", text) is not None


def _length(text: str) -> int:
    return len(text) + (LETTERS_PER_CHARACTER - 1) * count_words(text)["CJK"]


def _is_in(unit: TranslationUnit, translation: str, source: str, target: str) -> bool:
    prose = translation
    for fixed in unit.fixed:
        prose = prose.replace(fixed.rendering, " ")
    words, writing = count_words(prose), writing_of(target)
    if writing != "CJK" and words["CJK"]:
        return False
    if writing != writing_of(source):
        return words[writing] > 0 or not count_words(prose_of(unit.passage.text, unit.fixed))
    return writing == "CJK" or lead(prose, base_of(source), base_of(target)) <= CLEAR_LEAD
