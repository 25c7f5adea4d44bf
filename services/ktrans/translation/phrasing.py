"""Ways to put one sentence to a model that was trained on whole sentences of plain prose."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from ktrans.translation.folding import WORD_PART
from ktrans.translation.tidying import ENDS_SENTENCE
from ktrans.translation.translator import TranslationUnit
from ktrans.translation.verbatim import Fixed, Kind, substitute

STAND_IN_LETTERS = "XQZYKW"
"""A letter and a number read as a name: models copy it, and fit the grammar around it."""
SIGNS = regex.compile(r"[\p{S}\p{No}⟨⟩{}\\ℂℕℚℝℤ]+")
CAPITALISED = regex.compile(r"(?<![\w-])\p{Lu}[\p{Ll}'’]+(?:-\p{L}\p{Ll}+)*(?!\w)")
SHOUTED = regex.compile(r"(?<!\w)\p{Lu}{2,}(?!\w)")
LOWER_CASE_WORD = regex.compile(r"(?<![\w'’-])\p{Ll}{5,}")
"""Title case leaves only short words in lower case."""


@dataclass(frozen=True)
class Phrasing:
    text: str
    stand_ins: dict[str, str]
    """Each stand-in in the text, and what it stands for."""

    def restore(self, translation: str) -> str | None:
        """None unless each stand-in came through exactly once."""
        if not self.stand_ins:
            return translation
        pattern = regex.compile(r"(?<![A-Z\d])(?:" + "|".join(self.stand_ins) + r")(?!\d)")
        if sorted(pattern.findall(translation)) != sorted(self.stand_ins):
            return None
        return pattern.sub(lambda match: self.stand_ins[match[0]], translation)


def open_phrasings(unit: TranslationUnit, can_read: Callable[[str], bool], language: str) -> list[Phrasing]:
    """Those that hide as little as possible, as the model then writes best."""
    text = unit.passage.text
    hidden = [fixed for fixed in unit.fixed if fixed.kind is Kind.OPAQUE or not can_read(text[fixed.start : fixed.end])]
    hidden += _unreadable_signs(unit, can_read)
    # Given a term in the target language, a model tends to copy it, with the right article.
    settled = [f for f in unit.fixed if f.kind in {Kind.TERM, Kind.NAME} and f not in hidden and can_read(f.rendering)]
    phrasings = [_phrase(unit, hidden, []), _phrase(unit, hidden, settled)]
    return _variants(unit, phrasings, language)


def closed_phrasings(unit: TranslationUnit, can_read: Callable[[str], bool], language: str) -> list[Phrasing]:
    """Those that hide everything fixed, for a model that did not keep it."""
    hidden = unit.fixed + _unreadable_signs(unit, can_read)
    return _variants(unit, [_phrase(unit, hidden, [], skip) for skip in (0, 1)], language) if unit.fixed else []


def _unreadable_signs(unit: TranslationUnit, can_read: Callable[[str], bool]) -> list[Fixed]:
    return [
        Fixed(sign.start(), sign.end(), sign[0], Kind.OPAQUE)
        for sign in SIGNS.finditer(unit.passage.text)
        if not can_read(sign[0]) and not any(f.start < sign.end() and sign.start() < f.end for f in unit.fixed)
    ]


def _phrase(unit: TranslationUnit, hidden: list[Fixed], settled: list[Fixed], skip: int = 0) -> Phrasing:
    text = unit.passage.text
    free = [letter for letter in STAND_IN_LETTERS if not regex.search(rf"{letter}\d", text)] or ["XQ"]
    stand_ins = {fixed: f"{free[skip % len(free)]}{number}" for number, fixed in enumerate(hidden, 1)}
    ranges = sorted(hidden + settled, key=lambda fixed: fixed.start)
    phrased = substitute(text, ranges, [stand_ins.get(fixed, fixed.rendering) for fixed in ranges], spaced=True)
    return Phrasing(phrased, {name: fixed.rendering for fixed, name in stand_ins.items()})


def _variants(unit: TranslationUnit, phrasings: list[Phrasing], language: str) -> list[Phrasing]:
    kept = {word for fixed in unit.fixed if fixed.kind is not Kind.TERM for word in fixed.rendering.split()}
    kept |= {word for fixed in unit.fixed for word in fixed.rendering.split() if word not in unit.passage.text}
    variants: dict[str, Phrasing] = {}
    for phrasing in phrasings:
        texts = [phrasing.text]
        # German capitalises nouns, so its capitals are not a matter of style.
        if language != "de":
            texts.append(_sentence_case(phrasing.text, kept))
        if not ENDS_SENTENCE.search(phrasing.text) and WORD_PART.match(phrasing.text[-1]):
            texts.append(texts[-1] + ".")
        variants |= {text: Phrasing(text, phrasing.stand_ins) for text in texts}
    return list(variants.values())


def _sentence_case(text: str, kept: set[str]) -> str:
    """Models take capitalised words for names, and copy them."""
    if LOWER_CASE_WORD.search(text):
        return text[0].upper() + text[1:]
    pattern = SHOUTED if text.isupper() else CAPITALISED
    lowered = pattern.sub(lambda word: word[0] if word[0] in kept else word[0].lower(), text)
    return lowered[0].upper() + lowered[1:]
