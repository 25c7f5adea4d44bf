"""Comparing text while ignoring what OCR and typists vary: spacing, case, width and variant characters."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex

from ktrans.contracts.text import TextRange
from ktrans.language.chinese import plainest_form
from ktrans.language.writing import UNSPACED_SCRIPTS

PLAIN_PUNCTUATION = str.maketrans("。、“”„«»「」『』‘’‚–—−‐【】《》", '.,"""""""""\'\'\'----[]""')
HAN = regex.compile(r"\p{Han}")
WORD_PART = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}\p{{Hangul}}]]")
"""A character that continues a word. Korean joins its particles to nouns, so a term may end anywhere in it."""


def fold(text: str) -> str:
    return "".join(map(_fold_character, text))


class Folded:
    """A text's folded form, with the way back to the text."""

    def __init__(self, text: str) -> None:
        self.original = text
        self.text = fold(text)
        self._origins = [index for index, character in enumerate(text) for _ in _fold_character(character)]

    def span(self, start: int, end: int) -> TextRange:
        """The original's range for a non-empty range of the folded text."""
        return TextRange(self._origins[start], self._origins[end - 1] + 1)

    def find(self, phrase: str) -> Iterator[TextRange]:
        """Every place in the original that folds as the phrase does."""
        if key := fold(phrase):
            for match in re.finditer(re.escape(key), self.text):
                yield self.span(*match.span())


def inside_word(text: str, position: int) -> bool:
    """Whether cutting the text at this position would split a word."""
    return 0 < position < len(text) and all(map(WORD_PART.match, text[position - 1 : position + 1]))


@lru_cache(maxsize=65536)
def _fold_character(character: str) -> str:
    if character.isspace() or unicodedata.category(character) == "Cf":
        return ""
    plain = unicodedata.normalize("NFKD", character).casefold().translate(PLAIN_PUNCTUATION).replace(" ", "")
    return plainest_form(plain) if HAN.fullmatch(plain) else plain
