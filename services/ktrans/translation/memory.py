"""Finding a block in the reviewed translations, as OCR read it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from ktrans.contracts.text import Doubt, DoubtKind, TextRange
from ktrans.contracts.translation import Pair
from ktrans.language.markup import PLACEHOLDER, placeholder
from ktrans.language.writing import UNREAD
from ktrans.translation.folding import HAN, Folded, fold, inside_word
from ktrans.translation.numbers import NUMBER, numbers_in, renumber
from ktrans.translation.sentences import MARKER, join_sentences, split_sentences

SOFT_PUNCTUATION = regex.compile(r"""["'`;()\[\]·•]|(?<!\d)[.,:]|[.,:](?!\d)|!(?!=)|(?<=\p{L})-+(?=\p{L}{2}|\p{Han})""")
"""Marks that OCR drops or confuses and that carry no meaning, unlike a decimal point or a minus sign."""
LOOK_ALIKES = [
    (regex.compile(r"(?<=[a-z])[1|](?=[a-z])|(?<!\d)[1|](?=[a-z]{3})|i"), "l"),
    (regex.compile(r"(?<=[a-z])0(?=[a-z])|(?<!\d)0(?=[a-z]{3})"), "o"),
]
"""Glyphs that many faces draw alike. After case folding, `i` stands for a capital I."""
MOST_LINES = 20
SAME_OBJECT = 70
"""Similarity, of 100, between two readings of an address or of code."""
LONG_LINE_LETTERS = 16
LONG_LINE_HAN = 8
"""About three words. In less, one different character is as likely to be another label as a slip."""
SHORTEST_SLIPPED_WORD = 3
"""In letters. Shorter words are variables and particles, where one letter is the whole meaning."""
DECISIVE = frozenset(
    "不没无非未否勿大小多少高低上下左右前后内外增减加升降正负快慢长短强弱好坏优劣新旧入出开关行列奇偶真假凸凹读写零两一二三四五六七八九十百千万亿"
)
"""Negations, opposites and numerals: a line that differs in one of them says something else."""
NEGATIONS = frozenset({"not", "nor", "non", "none", "never"})


@dataclass(frozen=True)
class MemoryMatch:
    target: str
    doubts: list[Doubt] = field(default_factory=list)
    unchanged: bool = False
    """The reviewer's translation is the source itself."""


class Memory:
    """Of rows with the same source, the last wins, so that a correction can be appended."""

    def __init__(self, pairs: list[Pair], language: str) -> None:
        self._language = language
        unmarked = [Pair(MARKER.sub("", p.source), MARKER.sub("", p.target)) for p in pairs if MARKER.match(p.source)]
        rows = [pair for pair in unmarked + pairs if _outline(pair.source)]
        self._exact = {pair.source: pair for pair in rows}
        self._folded = {fold(pair.source): pair for pair in rows}
        self._outlined = {_outline(pair.source): pair for pair in rows}
        self._templates: defaultdict[str, list[Pair]] = defaultdict(list)
        self._by_length: defaultdict[int, list[str]] = defaultdict(list)
        for outline, pair in self._outlined.items():
            self._templates[NUMBER.sub("\0", outline)].append(pair)
            self._by_length[len(outline)].append(outline)

    def find(self, text: str, objects: Sequence[TextRange] = (), line_starts: Sequence[int] = ()) -> MemoryMatch | None:
        exact = self._whole(text) or self._after_marker(text)
        return (
            exact or self._around_objects(text, objects) or self._by_sentence(text) or self._by_lines(text, line_starts)
        )

    @cached_property
    def _sources(self) -> str:
        return "".join(f"\n{source}" for source in self._folded) + "\n"

    def _around_objects(self, text: str, objects: Sequence[TextRange]) -> MemoryMatch | None:
        """A formula is read loosely, and keeps its own pixels. A row with the same words round another one will do."""
        edges = [0, *(edge for each in objects for edge in (each.start, each.end)), len(text)]
        words = [fold(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        if not objects or not (longest := max(words, key=len)):
            return None
        shape = regex.compile(r"(\P{Han}*?)".join(map(regex.escape, words)))
        for hit in regex.finditer(f"(?r){regex.escape(longest)}", self._sources):
            source = self._sources[self._sources.rfind("\n", 0, hit.start()) + 1 : self._sources.find("\n", hit.end())]
            if found := shape.fullmatch(source):
                read = [fold(text[each.start : each.end]) for each in objects]
                if target := _with_placeholders(self._folded[source].target, list(found.groups()), read):
                    return MemoryMatch(target, unchanged=self._folded[source].source == self._folded[source].target)
        return None

    def _whole(self, text: str) -> MemoryMatch | None:
        if pair := self._exact.get(text) or self._folded.get(fold(text)) or self._outlined.get(_outline(text)):
            return MemoryMatch(pair.target, unchanged=pair.source == pair.target)
        return self._renumbered(text) or self._slipped(text)

    def _after_marker(self, text: str) -> MemoryMatch | None:
        marker = MARKER.match(text)
        match = marker and self._whole(text[marker.end() :])
        return replace(match, target=f"{marker[0].rstrip()} {match.target}") if match else None

    def _by_sentence(self, text: str) -> MemoryMatch | None:
        sentences = split_sentences(text)
        matches = [match for s in sentences if len(sentences) > 1 and (match := self._whole(text[s.start : s.end]))]
        if len(matches) < len(sentences):
            return None
        doubts = [doubt for match in matches for doubt in match.doubts]
        return MemoryMatch(join_sentences([match.target for match in matches], self._language), doubts)

    def _by_lines(self, text: str, line_starts: Sequence[int]) -> MemoryMatch | None:
        """A memory may hold a paragraph in pieces, if it was written from a reading that did not join its lines."""
        pieces: dict[int, list[str]] = {0: []}
        for end in (*line_starts[:MOST_LINES], len(text)) if line_starts else ():
            for start in list(pieces):
                if end not in pieces and (match := self._whole(text[start:end].strip())):
                    pieces[end] = [*pieces[start], match.target]
        if not (targets := pieces.get(len(text))):
            return None
        doubt = Doubt(DoubtKind.DOUBTFUL_TRANSLATION, f"put together from {len(targets)} rows of the memory")
        return MemoryMatch(join_sentences(targets, self._language), [doubt])

    def _renumbered(self, text: str) -> MemoryMatch | None:
        outline = _outline(text)
        for pair in reversed(self._templates.get(NUMBER.sub("\0", outline), [])):
            if target := renumber(pair.target, numbers_in(_outline(pair.source)), numbers_in(outline)):
                return MemoryMatch(target, unchanged=pair.source == pair.target)
        return None

    def _slipped(self, text: str) -> MemoryMatch | None:
        outline = _outline(text)
        if len(outline) < LONG_LINE_LETTERS and len(HAN.findall(outline)) < LONG_LINE_HAN:
            return None
        near = [row for change in (-1, 0, 1) for row in self._by_length.get(len(outline) + change, [])]
        found = process.extract(outline, near, scorer=Levenshtein.distance, score_cutoff=1, limit=2)
        if len(found) != 1:
            return None
        pair = self._outlined[found[0][0]]
        if not _is_slip(text, outline, pair.source, found[0][0]):
            return None
        doubt = Doubt(DoubtKind.UNSURE_READING, f"taken for the memory's “{pair.source}”, one character away")
        return MemoryMatch(pair.target, [doubt], unchanged=pair.source == pair.target)


def _with_placeholders(target: str, written: list[str], read: list[str]) -> str | None:
    """The target with a number for each of its row's objects. None if one of those is words, or is not in it once."""
    places = []
    for number, (own, seen) in enumerate(zip(written, read, strict=True), 1):
        if own != seen:
            found = [
                at
                for at in Folded(target).find(own)
                if not any(inside_word(target, edge) for edge in (at.start, at.end))
            ]
            if len(found) != 1 or (regex.search(r"\p{L}{3}", own) and fuzz.ratio(own, seen) < SAME_OBJECT):
                return None
            places.append((found[0], number))
    for place, number in sorted(places, key=lambda each: -each[0].start):
        target = target[: place.start] + placeholder(number) + target[place.end :]
    return target


def _outline(text: str) -> str:
    """The folded text, less what OCR cannot be trusted to tell apart. A number before a word stays a number."""
    words = [fold(word) for word in PLACEHOLDER.sub("", text).replace(UNREAD, "").split()]
    for pattern, letter in LOOK_ALIKES:
        words = [pattern.sub(letter, word) for word in words]
    return SOFT_PUNCTUATION.sub("", "".join(words))


def _is_slip(read: str, read_outline: str, written: str, written_outline: str) -> bool:
    """Whether two lines, one edit apart, are more likely one line misread than two statements."""
    [edit] = Levenshtein.editops(read_outline, written_outline)
    changed = (read_outline[edit.src_pos] if edit.tag != "insert" else "") + (
        written_outline[edit.dest_pos] if edit.tag != "delete" else ""
    )
    if changed == "?":
        return True
    if not changed.isalpha() or DECISIVE.intersection(changed):
        return False
    if HAN.search(changed):
        return True
    words = _words(read) ^ _words(written)
    negated = any(f"a{word}" in words for word in words) or words & NEGATIONS
    return not negated and max(map(len, words), default=0) >= SHORTEST_SLIPPED_WORD


def _words(text: str) -> set[str]:
    return set(regex.findall(r"[^\W\d_\p{Han}]+", text.casefold()))
