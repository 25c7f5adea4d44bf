"""Finding where a source's emphasised words went in its translation."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

import regex

from ktrans.contracts.text import TextRange
from ktrans.language.chinese import plainest_form
from ktrans.language.writing import is_wide, word_breaks
from ktrans.translation.dictionary import FUNCTION_WORDS, LONGEST_WORD, dictionary, stem
from ktrans.translation.folding import HAN, Folded, fold, inside_word
from ktrans.translation.guards import WORD

NOT_FOUND = TextRange(0, 0)
DIVIDER = regex.compile(r"[:：](?!\d|//)|[(（)）\[\]【】;；→⇒“”„«»\"]|\s[-–—]\s|——")
"""Marks whose two sides stay on their sides in translation, as those of a comma need not."""
COLON = regex.compile(r"[:：](?<![:：].+)(?!\d|//)")
"""The first. It still ends a lead-in where the other marks have changed."""
CLAUSE = regex.compile(r"\w(?:(?:[^,，。:：;；!！?？(（)）\[\]【】]|(?<=\d)[,:](?=\d))*\w)?")
SHORTEST_STEM = 4
"""In letters. A shorter rendering inside a longer word is there by chance."""
GAP_COST = 0.4
"""For an unaligned word, against 1 for a match: a span may bridge two such words, but not three."""
LEAST_RISE = 2.0
"""In nats: seven times less likely. Any change to the source moves every token a little."""
SHARE_OF_GREATEST_RISE = 0.3
"""Articles and endings depend on the span too, but far less than its own words do."""
CONJUNCTIONS = frozenset({"and", "or", "和", "与", "及", "或"})
CHINESE_PARTICLES = "的了是在和与把被地得着就都也"


def find_plainly(text: str, span: TextRange, translation: str, renderings: list[str]) -> TextRange:
    """By what is certain: the span is the whole text, or a known rendering is there, or punctuation frames it."""
    if not WORD.search(text[span.start : span.end]):
        return _by_rendering(text, span, translation, text[span.start : span.end])
    if not WORD.search(text[: span.start] + text[span.end :]):
        return TextRange(0, len(translation))
    found = (_by_rendering(text, span, translation, rendering) for rendering in renderings)
    divided = (_by_dividers(text, span, translation, divider) for divider in (DIVIDER, COLON))
    return next((place for place in chain(found, divided) if place != NOT_FOUND), NOT_FOUND)


def find_by_dictionary(text: str, span: TextRange, translation: str, *, from_chinese: bool) -> TextRange:
    """Between Chinese and English."""
    if from_chinese:
        links = list(_links(text, translation))
    else:
        links = [(english, chinese) for chinese, english in _links(translation, text)]
    words = [TextRange(*word.span()) for word in WORD.finditer(translation)]
    votes = []
    for word in words:
        sources = [source for source, target in links if _overlap(target, word)]
        votes.append(1.0 if any(_overlap(source, span) for source in sources) else -1.0 if sources else -GAP_COST)
    spelt = [translation[word.start : word.end].lower() for word in words]
    small = [word in FUNCTION_WORDS or word in CHINESE_PARTICLES for word in spelt]
    free = [vote == -GAP_COST and not is_small for vote, is_small in zip(votes, small, strict=True)]
    if (run := _best_run(votes) or _only_run(free)) is None:
        return NOT_FOUND
    spanned = [TextRange(*word.span()) for word in WORD.finditer(text, span.start, span.end)]
    unlinked = [not any(_overlap(source, word) for source, _ in links) for word in spanned]

    def extended(index: int, step: int, inner: list[TextRange]) -> int:
        """A word at the span's edge that the dictionary lacks is most likely the unclaimed word beside the match."""
        bridged = any(text[word.start : word.end].lower() in CONJUNCTIONS for word in inner)
        for at in (at for at in (index + step, index + 2 * step) if 0 <= at < len(words)):
            if free[at]:
                return at
            if not (bridged and spelt[at] in CONJUNCTIONS):
                break
        return index

    first = extended(run[0], -1, spanned) if unlinked[0] and max(votes) > 0 else run[0]
    last = extended(run[1], 1, spanned) if unlinked[-1] and max(votes) > 0 else run[1]
    found = _whole_chinese_words(translation, TextRange(words[first].start, words[last].end))
    return _within_clause(text, span, translation, found)


def _only_run(free: list[bool]) -> tuple[int, int] | None:
    """The first and last of the words that nothing else accounts for, if they are few and stand together."""
    at = [index for index, is_free in enumerate(free) if is_free]
    return (at[0], at[-1]) if at and at[-1] - at[0] == len(at) - 1 and 2 * len(at) < len(free) else None


def find_by_surprise(translation: str, rises: list[tuple[str, float]], alone: list[str]) -> TextRange:
    """From how much less likely a model finds each token once the span is hidden, and from its translations alone."""
    folded, done = Folded(translation), 0
    tokens = []
    for token, rise in rises:
        # A token that is only a space starts the next word.
        start, done = done, done + len(fold(token))
        if start < len(folded.text):
            tokens.append((folded.span(start, start + 1), rise))
    words = [TextRange(*word.span()) for word in WORD.finditer(translation)]
    totals = [sum(rise for place, rise in tokens if _overlap(place, word)) for word in words]
    bar = max(LEAST_RISE, SHARE_OF_GREATEST_RISE * max(totals, default=0))
    run = _best_run([1.0 if total > bar else -GAP_COST for total in totals])
    if run is None:
        return NOT_FOUND
    # A phrase's first word predicts its later ones, so their surprisal hardly rises.
    expected = {word for text in alone for word in WORD.findall(text.casefold())}
    first, last = run
    while last + 1 < len(words) and translation[words[last + 1].start : words[last + 1].end].casefold() in expected:
        last += 1
    return TextRange(words[first].start, words[last].end)


def _within_clause(text: str, span: TextRange, translation: str, found: TextRange) -> TextRange:
    """Words of one clause stay in one, and a whole clause stays whole."""
    own = [clause for clause in _clauses(text) if _overlap(clause, span)]
    if len(own) != 1 or not (clauses := [clause for clause in _clauses(translation) if _overlap(clause, found)]):
        return found
    clause = max(clauses, key=lambda each: min(each.end, found.end) - max(each.start, found.start))
    start, end = max(clause.start, found.start), min(clause.end, found.end)
    whole = span.start <= own[0].start and own[0].end <= span.end
    return clause if whole and 2 * (end - start) >= clause.end - clause.start else TextRange(start, end)


def _clauses(text: str) -> list[TextRange]:
    return [TextRange(*clause.span()) for clause in CLAUSE.finditer(text)]


def _best_run(votes: list[float]) -> tuple[int, int] | None:
    """The first and last index of the run with the highest sum; None if no vote is positive."""
    best, highest, start, total = None, 0.0, 0, 0.0
    for index, vote in enumerate(votes):
        if total <= 0:
            start, total = index, 0.0
        total += vote
        if total > highest:
            best, highest = (start, index), total
    return best


def _by_rendering(text: str, span: TextRange, translation: str, rendering: str) -> TextRange:
    places = []
    for place in Folded(translation).find(rendering):
        start, end = place.start, place.end
        while inside_word(translation, start):
            start -= 1
        while inside_word(translation, end):
            end += 1
        if TextRange(start, end) == place or len(rendering) >= SHORTEST_STEM:
            places.append(TextRange(start, end))
    return min(places, key=lambda p: abs(p.start / len(translation) - span.start / len(text)), default=NOT_FOUND)


def _by_dividers(text: str, span: TextRange, translation: str, divider: regex.Pattern[str]) -> TextRange:
    marks = [[fold(mark)[:1] for mark in divider.findall(side)] for side in (text, translation)]
    if marks[0] != marks[1]:
        return NOT_FOUND
    parts = zip(_parts(text, divider), _parts(translation, divider), strict=True)
    pairs = [pair for pair in parts if _overlap(pair[0], span)]
    if not pairs or WORD.search(text[pairs[0][0].start : span.start] + text[span.end : pairs[-1][0].end]):
        return NOT_FOUND
    start, end = pairs[0][1].start, pairs[-1][1].end
    # The mark itself may be emphasised, as the colon after a bold label is.
    if span.end > pairs[-1][0].end and (mark := divider.match(translation, end)):
        end = mark.end()
    part = translation[start:end]
    return TextRange(end - len(part.lstrip()), start + len(part.rstrip())) if part.strip() else NOT_FOUND


def _parts(text: str, divider: regex.Pattern[str]) -> list[TextRange]:
    marks = [(0, 0), *(mark.span() for mark in divider.finditer(text)), (len(text), len(text))]
    return [TextRange(before[1], after[0]) for before, after in pairwise(marks)]


def _links(chinese: str, english: str) -> Iterator[tuple[TextRange, TextRange]]:
    """Each English word, with the Chinese words that can mean it."""
    words = _chinese_words(chinese)
    for match in regex.finditer(r"[A-Za-z]+|\d+", english):
        if match[0].lower() in FUNCTION_WORDS:
            continue
        places = [place for place, word in words if stem(match[0]) in dictionary().stems[word]]
        for same in re.finditer(rf"(?ai)\b{match[0]}\b", chinese):
            yield TextRange(*same.span()), TextRange(*match.span())
        # A lone character means many things, so it counts only where no longer word does.
        for place in [place for place in places if place.end - place.start > 1] or places:
            if not any(other != place and other.start <= place.start and place.end <= other.end for other in places):
                yield place, TextRange(*match.span())


def _chinese_words(text: str) -> list[tuple[TextRange, str]]:
    """Every dictionary word in the text, overlapping ones too."""
    plain = "".join(plainest_form(character)[:1] if HAN.match(character) else " " for character in text)
    return [
        (TextRange(start, end), plain[start:end])
        for start in range(len(text))
        for end in range(start + 1, min(start + LONGEST_WORD, len(text)) + 1)
        if plain[start:end] in dictionary().stems
    ]


def _whole_chinese_words(text: str, found: TextRange) -> TextRange:
    """Half a word in another colour looks like a mistake."""
    if not is_wide(text[found.start : found.end]):
        return found
    breaks = {0} | word_breaks(text)
    start, end = max(at for at in breaks if at <= found.start), min(at for at in breaks if at >= found.end)
    # A longer word is a compound, of which one part may well be stressed.
    return TextRange(*(new if abs(new - old) < 2 else old for new, old in ((start, found.start), (end, found.end))))


def _overlap(one: TextRange, other: TextRange) -> bool:
    return max(one.start, other.start) < min(one.end, other.end)
