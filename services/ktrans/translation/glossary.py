"""Finding a course's terms in a passage."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from ktrans.contracts.translation import Pair
from ktrans.translation.folding import Folded, fold, inside_word
from ktrans.translation.verbatim import Fixed, Kind

PLURAL = regex.compile(r"e?s(?![\p{Latin}\d])")
SHORTEST_PLURAL_STEM = 3
"""In characters. Any shorter, and `a` would be found in `as`."""


class Glossary:
    def __init__(self, pairs: list[Pair]) -> None:
        self._terms = {_key(pair.source): pair for pair in pairs if _key(pair.source)}
        lengths = defaultdict(set)
        for key in self._terms:
            lengths[key[0]].add(len(key))
        self._lengths = dict(lengths)

    def find(self, text: str) -> list[Fixed]:
        """Every term in the text, the longest first. They may overlap."""
        return sorted(self._occurrences(text), key=lambda term: term.start - term.end)

    def _occurrences(self, text: str) -> Iterator[Fixed]:
        folded = Folded(text.replace("-", " "))
        for position, character in enumerate(folded.text):
            for length in self._lengths.get(character, ()):
                if position + length > len(folded.text) or not (
                    pair := self._terms.get(folded.text[position : position + length])
                ):
                    continue
                span = folded.span(position, position + length)
                plural = (
                    PLURAL.match(text, span.end) if length >= SHORTEST_PLURAL_STEM or pair.source.isupper() else None
                )
                end = plural.end() if plural else span.end
                if inside_word(text, span.start) or inside_word(text, end):
                    continue
                # An acronym is not the word that has its letters: IT is not "it".
                if pair.source.isupper() and not text[span.start : span.end].isupper():
                    continue
                yield Fixed(
                    span.start, end, text[span.start : end] if pair.source == pair.target else pair.target, Kind.TERM
                )


def holds_term(translation: str, rendering: str) -> bool:
    """Whatever its case, and with any ending or as part of a compound, as grammar may need."""
    return _key(rendering) in _key(translation)


def _key(text: str) -> str:
    return fold(text.replace("-", " "))
