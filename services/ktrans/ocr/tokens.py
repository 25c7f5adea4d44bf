"""Settles which characters of a line are objects word by word, since a word is kept whole or not at all."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import regex

from ktrans.contracts.text import Label
from ktrans.imaging.labels import TEXT
from ktrans.language.patterns import ADDRESS, BLANK, IDENTIFIER, find_formulas
from ktrans.language.writing import is_english_word, is_wide
from ktrans.ocr.characters import REACH, Character, shape_at
from ktrans.ocr.strips import Stretch

SURE_CODE = 0.8
"""The chance of a typewriter face from which plain words are kept as code. Others are italic prose, or a mistake."""
HALF_WIDTH = 0.52
"""In ems a letter. The Latin letters of a Chinese face look typewritten too, but are narrower."""
TOKEN = regex.compile(r"[\p{Latin}\p{Greek}\d]+(?:\.\d+)?")
WORD = regex.compile(r"\p{Lu}?\p{Ll}{3,}|\p{Lu}{4,}")
SMALL_WORDS = "of|in|is|to|on|at|as|by|or|be|we|it|if|an|no|so|the|and|for|are|not"
WORDS = regex.compile(
    rf"(?:\p{{Latin}}+[ -])*(?:\p{{Latin}}\p{{Ll}}{{3,}}|\p{{Lu}}{{5,}}|(?!Var)\p{{Lu}}\p{{Ll}}{{2}}"
    rf"|{SMALL_WORDS.title()})"
    r"(?:[ -]\p{Latin}+)*[\p{P} →]*"
)
SECTION_NUMBER = regex.compile(r"(?:§ ?)?\d+(?: ?[.－–—-] ?\d+)*")
"""Of a section or a figure too."""
ARTICLE = regex.compile(r"[aAI] \p{P}?\p{L}{3}")
OPENING_WORD = regex.compile(r"\p{Lu}\p{Ll}{2,}(?= )")
ADJOINING_DIGIT = regex.compile(r"\d(?=\p{L})|(?<=[\p{L}\d])\d")
"""It may be a power, or the mark of a footnote."""
CAMEL = regex.compile(r"\p{Ll}\p{Lu}")
LONE_LETTER = regex.compile(r"(?<![\p{Latin}\d'’.&/-])[A-Za-z](?![\p{Latin}\d'’&/+#-]|\.\p{Latin})")
HINT = 0.15
"""A lone letter is a variable on this much evidence, and always among Chinese words. Its slant has a meaning."""
SMALL_WORD = regex.compile(rf"(?<!\S)(?:{SMALL_WORDS})(?!\S)")
LEADING_WORD = regex.compile(r"\p{L}\p{Ll}{3,}(?![(_\p{L}])")
"""A word that bears a raised mark."""
PLAIN = regex.compile(rf"(?:[\p{{P}}|]|\s|\b(?:{SMALL_WORDS}|[eE]\.g|[iI]\.e|etc|vs)\b){{1,4}}(?<![_*†‡]|[{{}}\]])")
"""A few marks or small words, which a translation is free to drop."""
PROSE = regex.compile(rf"\p{{Han}}|{WORD.pattern}")
BRACKETS = regex.compile(r"[(（](?:[^()（）]|(?R))*[)）]")
DOTS = regex.compile(r"[.·]\s*[.·]\s*$")
INDEX = 0.3
"""In ems from the baseline: where a raised or lowered character ends."""
SOME_HAND = 0.25
"""From this chance of handwriting, a word is prose though its letters look like a formula's."""
CLOSING = ".,;:，。、；："


def by_tokens(characters: list[Character], stretch: Stretch) -> list[Character]:
    line = _Tokens(characters, stretch)
    line.keep_tokens_whole()
    line.free_words()
    line.free_numbers()
    line.free_small_words()
    line.keep_variables()
    line.keep_patterns()
    _pair_brackets(line.text, line.kept)
    line.free_stops()
    return [replace(each, kept=bool(kept)) for each, kept in zip(characters, line.kept, strict=True)]


class _Tokens:
    """Each step changes `kept`, which says of each character whether it is part of an object."""

    def __init__(self, characters: list[Character], stretch: Stretch) -> None:
        self.text = "".join(each.text for each in characters)
        self.kept = np.array([each.kept for each in characters], bool)
        self._characters, self._stretch, self._answer = characters, stretch, stretch.strip.answer
        self._columns = np.clip([each.column for each in characters], 0, stretch.strip.width - 1).astype(int)
        self._wide, self._maths = is_wide(self.text), stretch.strip.count(Label.MATHS)

    def keep_tokens_whole(self) -> None:
        """A word goes by most of its letters, and a short token such as `H2O` by any."""
        for token in TOKEN.finditer(self.text):
            kept, words = self.kept[slice(*token.span())], list(WORD.finditer(token[0]))
            for word in words:
                kept[slice(*word.span())] = kept[slice(*word.span())].mean() > 0.7
            if not words and 0 < kept.mean() < 0.5 and _is_short_word(token[0]):
                kept[:] = False
            elif all(kept[word.start()] for word in words):
                kept[:] = kept.any() or _has_index(self._stretch, self._characters[slice(*token.span())])

    def free_words(self) -> None:
        for start, end in _ranges(self.text, self.kept):
            text = self.text[start:end]
            plain = PLAIN.fullmatch(text) and not (self._wide and text[0].isalpha())
            handwritten = self._stretch.hand > SOME_HAND and len(text) > 1 and is_english_word(text)
            if plain or handwritten or (WORDS.fullmatch(text) and not self._is_surely_code(start, end)):
                self.kept[start:end] = False

    def _is_surely_code(self, start: int, end: int) -> bool:
        strip, (first, last) = self._stretch.strip, self._columns[[start, end - 1]]
        columns = slice(first, last + 1)
        if strip.count(Label.CODE)[columns].sum() <= self._maths[columns].sum():
            return False
        if strip.count(Label.BAND)[columns].all() and end - start < len(self.text):
            return True
        narrow = last - first < HALF_WIDTH * self._stretch.em * (end - 1 - start)
        if self._wide and narrow and self.text[start].isupper():
            return False
        return bool(self._answer.mono[columns].mean() > SURE_CODE or CAMEL.search(self.text, start, end))

    def free_numbers(self) -> None:
        """Those that are no part of a formula."""
        ranges = _ranges(self.text, self.kept)
        for first, last in (number.span() for number in SECTION_NUMBER.finditer(self.text)):
            within = [first <= start and end <= last for start, end in ranges if start < last and first < end]
            digits = (each for each in self._characters[first:last] if each.text.isdigit())
            if within and all(within) and all(_stands_on_baseline(self._stretch, each.column) for each in digits):
                self.kept[first:last] = False

    def free_small_words(self) -> None:
        """Beside a formula they are easily taken for part of it. Two slanted letters are, such as `a` and its `n`."""
        for word in SMALL_WORD.finditer(self.text):
            at = self._columns[word.start()]
            slanted = self._answer.italic[at] > 0.5 and len(word[0]) == 2
            typed = max(self._answer.mono[at], self._stretch.code) > SURE_CODE
            self.kept[slice(*word.span())] &= self._wide or slanted or typed
        opening = OPENING_WORD.match(self.text)
        if opening and self.kept[0] and not self.kept[-1] and self._answer.mono[self._columns[1]] < SURE_CODE:
            self.kept[: opening.end()] &= not is_english_word(opening[0])

    def keep_variables(self) -> None:
        stretch, inked = self._stretch, self._stretch.strip.count(*TEXT)
        for letter in LONE_LETTER.finditer(self.text):
            at, reach = self._columns[letter.start()], 2 * REACH * stretch.em
            near = slice(max(0, round(at - reach)), round(at + reach))
            likely = self._wide or self._answer.italic[at] - stretch.mean(self._answer.italic) > HINT
            if ARTICLE.match(self.text, letter.start()) and not likely:
                self.kept[letter.start()] &= letter.span() not in _ranges(self.text, self.kept)
            else:
                self.kept[letter.start()] |= likely or self._maths[near].sum() > HINT * inked[near].sum()

    def keep_patterns(self) -> None:
        for digit in ADJOINING_DIGIT.finditer(self.text):
            self.kept[digit.start()] |= _is_raised(self._stretch, self._characters[digit.start()])
        for formula in find_formulas(self.text, [each.confidence for each in self._characters]):
            lead = LEADING_WORD.match(self.text, formula.start, formula.end)
            start = lead.end() if lead else formula.start
            self.kept[start : formula.end] |= not PLAIN.fullmatch(self.text, start, formula.end)
        for pattern in (ADDRESS, IDENTIFIER, BLANK):
            for found in pattern.finditer(self.text):
                self.kept[slice(*found.span())] = True

    def free_stops(self) -> None:
        """An object takes in the spaces within it, and not the punctuation after it."""
        ranges = _ranges(self.text, self.kept)
        self.kept[:] = False
        for start, end in ranges:
            own = self.text[start:end]
            self.kept[start : start + len(own if DOTS.search(own) else own.rstrip(CLOSING + " "))] = True


def _is_short_word(token: str) -> bool:
    return len(token) == 3 and token[1:].islower() and is_english_word(token)


def _is_raised(stretch: Stretch, digit: Character) -> bool:
    reach = REACH if digit.text == "7" else REACH / 3  # Its foot stands to one side.
    return 0 < shape_at(stretch, digit.column, reach).bottom < stretch.baseline - INDEX * stretch.em


def _has_index(stretch: Stretch, token: list[Character]) -> bool:
    """Does its last character reach lower than any descender?"""
    shape = shape_at(stretch, token[-1].column, 0.75 * REACH)
    return 1 < len(token) < 4 and shape.bottom > stretch.baseline + INDEX * stretch.em > shape.top


def _stands_on_baseline(stretch: Stretch, column: float) -> bool:
    """A number that is neither raised nor part of a fraction is no object, whatever its face."""
    shape = shape_at(stretch, column)
    return abs(shape.bottom - stretch.baseline) < 0.15 * stretch.em and 0.55 < shape.height / stretch.em < 0.9


def _pair_brackets(text: str, kept: np.ndarray) -> None:
    """Brackets round words are prose. Round anything else they go with the object that has one of them, or calls it."""
    for pair in BRACKETS.finditer(text, overlapped=True):
        first, last = pair.start(), pair.end() - 1
        if any(not kept[word.start()] for word in PROSE.finditer(text, first, last)):
            kept[[first, last]] = False
        elif kept[first] or kept[last] or (first and kept[first - 1] and text[first - 1].isalnum()):
            kept[first : last + 1] = True


def _ranges(text: str, kept: np.ndarray) -> list[tuple[int, int]]:
    """Runs of kept characters, with the spaces inside them."""
    solid = [at for at, character in enumerate(text) if character != " "]
    groups = (list(group) for is_kept, group in groupby(solid, kept.__getitem__) if is_kept)
    return [(group[0], group[-1] + 1) for group in groups]
