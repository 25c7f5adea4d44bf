"""Translating slide text with a sentence model: ask in several ways, drop faulty answers, take the most agreed."""

import math
import threading
import unicodedata
from dataclasses import dataclass, replace

import regex
from cachetools import LRUCache
from rapidfuzz import fuzz

from ktrans.contracts.text import TextRange
from ktrans.language.chinese import respell
from ktrans.language.detection import writing_of
from ktrans.translation import pieces
from ktrans.translation.emphasis import NOT_FOUND, find_by_surprise
from ktrans.translation.guards import find_fault, is_copy, missed_terms
from ktrans.translation.phrasing import Phrasing, closed_phrasings, open_phrasings
from ktrans.translation.sentence_model import Hypothesis, SentenceModel
from ktrans.translation.tidying import tidy
from ktrans.translation.translator import CACHED_TEXTS, Assignment, Draft, TranslationUnit
from ktrans.translation.verbatim import prose_of

UNSURE_SCORE = -0.6
"""Mean log-probability of a token, here 55%. Under it, the answer is drawn but flagged."""
GUESS_SCORE = -1.2
"""The same, at 30%. Under it, the source stays."""
RESPELLING_LIKENESS = 80
"""In percent: one letter in five differs, as in `Vector` and `Vektor`."""
COPY_PENALTY = 0.5
"""Off the merit of an answer that only copies the source's words, and in proportion for fewer."""
SLIP_PENALTY = 0.3
"""Off the merit for each acronym or bracket that is lost or gained: more than sound answers usually differ by."""
LONG_WORD = regex.compile(r"\p{L}{4,}")
LANDMARK = regex.compile(r"(?<!\p{Latin})\p{Lu}{2,}|[()/:+=?]")


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    fault: str | None
    missed_terms: int


class SentenceTranslator:
    """For one language pair."""

    def __init__(self, model: SentenceModel, source: str, target: str) -> None:
        self.name = model.name
        self._model = model
        self._source, self._target = source, target
        self._prompt = model.prompt(source, target)
        self._cache: LRUCache[str, list[Hypothesis]] = LRUCache(CACHED_TEXTS)
        self._lock = threading.Lock()

    def translate(self, assignment: Assignment) -> list[Draft]:
        cut = [pieces.cut(unit) for unit in assignment.units]
        chosen = iter(self._choose([piece for group in cut for piece in group if isinstance(piece, TranslationUnit)]))
        return [
            self._draft(unit, [piece if isinstance(piece, str) else next(chosen) for piece in group])
            for unit, group in zip(assignment.units, cut, strict=True)
        ]

    def _draft(self, unit: TranslationUnit, parts: list[Candidate | str]) -> Draft:
        answers = [part for part in parts if isinstance(part, Candidate)]
        if faulty := next((answer for answer in answers if answer.fault), None):
            return Draft(faulty.text, fault=faulty.fault)
        if guess := next((answer for answer in answers if answer.score < GUESS_SCORE), None):
            return Draft(guess.text, fault="is a guess")
        texts = [part if isinstance(part, str) else part.text for part in parts]
        text = pieces.join(texts, spaced=writing_of(self._target) != "CJK" or self._target == "ko")
        emphasis = [self._follow(unit.passage.text, span, text) for span in unit.passage.emphasis]
        return Draft(text, unsure=any(answer.score < UNSURE_SCORE for answer in answers), emphasis=emphasis)

    def _follow(self, text: str, span: TextRange, translation: str) -> TextRange:
        """Each way of hiding the span disturbs some other words, but only the span's own are affected by both."""
        texts = [text, *(text[: span.start] + mask + text[span.end :] for mask in ("", "X"))]
        whole, *hidden = self._model.surprise(list(map(self._readable, texts)), translation, self._prompt)
        phrase = text[span.start : span.end]
        alone = [respell(hypothesis.text, self._target) for hypothesis in self._decode([phrase])[phrase]]
        for ways in (hidden, hidden[:1]):
            rises = [(token, min(way[i][1] for way in ways) - before) for i, (token, before) in enumerate(whole)]
            if (found := find_by_surprise(translation, rises, alone)) != NOT_FOUND:
                return found
        return NOT_FOUND

    def _choose(self, units: list[TranslationUnit]) -> list[Candidate]:
        can_read = self._model.can_read
        first = self._candidates(units, [open_phrasings(unit, can_read, self._source) for unit in units])
        done = [any(not candidate.fault and not candidate.missed_terms for candidate in group) for group in first]
        again = [[] if ok else closed_phrasings(t, can_read, self._source) for t, ok in zip(units, done, strict=True)]
        second = self._candidates(units, again)
        return [_best(unit, one + two) for unit, one, two in zip(units, first, second, strict=True)]

    def _candidates(self, units: list[TranslationUnit], phrasings: list[list[Phrasing]]) -> list[list[Candidate]]:
        answers = self._decode([phrasing.text for group in phrasings for phrasing in group])
        return [
            [
                self._judge(unit, text, hypothesis.score)
                for phrasing in group
                for hypothesis in answers[phrasing.text]
                if (text := phrasing.restore(respell(hypothesis.text, self._target))) is not None
            ]
            for unit, group in zip(units, phrasings, strict=True)
        ]

    def _judge(self, unit: TranslationUnit, text: str, score: float) -> Candidate:
        source = unit.passage.text
        text = tidy(source, text)
        # Many short terms are the same in both languages, and forbidding that would force a wrong word.
        if is_copy(source, text) and writing_of(self._source) == writing_of(self._target):
            return Candidate(source, score, None, len(missed_terms(unit, source)))
        fault = find_fault(unit, text, self._source, self._target)
        return Candidate(text, score, fault, len(missed_terms(unit, text)))

    def _decode(self, texts: list[str]) -> dict[str, list[Hypothesis]]:
        with self._lock:
            known = {text: self._cache[text] for text in texts if text in self._cache}
            if new := list(dict.fromkeys(text for text in texts if text not in known)):
                known |= zip(new, self._model.decode(list(map(self._readable, new)), self._prompt), strict=True)
                self._cache.update(known)
            return known

    def _readable(self, text: str) -> str:
        """The models for Chinese learned mostly from Simplified text."""
        return respell(text, "zh") if self._source == "zh-Hant" else text


def _best(unit: TranslationUnit, candidates: list[Candidate]) -> Candidate:
    """Minimum Bayes risk: the sound answer that is most like the others, weighted by their probability."""
    sound = [candidate for candidate in candidates if not candidate.fault]
    if not sound:
        return max(candidates, key=lambda candidate: candidate.score, default=Candidate("", 0, "is empty", 0))
    fewest = min(candidate.missed_terms for candidate in sound)
    sound = [candidate for candidate in sound if candidate.missed_terms == fewest]
    text = unit.passage.text
    if text.isalpha() and any(_respells(text, candidate.text) for candidate in sound):
        sound = [candidate for candidate in sound if candidate.text != text]
    source_words = set(LONG_WORD.findall(prose_of(text, unit.fixed).casefold()))
    weights = [math.exp(candidate.score) for candidate in sound]

    def merit(candidate: Candidate) -> float:
        agreement = sum(w * fuzz.ratio(candidate.text, other.text) for w, other in zip(weights, sound, strict=True))
        copied = len(source_words.intersection(LONG_WORD.findall(candidate.text.casefold())))
        slips = 0 if text.isupper() else len(_landmarks(text) ^ _landmarks(candidate.text))
        penalty = COPY_PENALTY * copied / max(len(source_words), 1) + SLIP_PENALTY * slips
        return agreement / 100 / sum(weights) + candidate.score - penalty

    best = max(sound, key=merit)
    # Only the model knows whether the first word is a German noun. If it ever writes it small, it is not.
    first = best.text.partition(" ")[0].lower()
    if text[0].islower() and any(candidate.text.startswith(f"{first} ") for candidate in sound):
        return replace(best, text=best.text[0].lower() + best.text[1:])
    return best


def _respells(word: str, answer: str) -> bool:
    """A model tends to copy a word whose translation is only spelled differently."""
    word, answer = word.lower(), answer.lower()
    return len(word) == len(answer) and RESPELLING_LIKENESS <= fuzz.ratio(word, answer) < 100


def _landmarks(text: str) -> set[str]:
    return set(LANDMARK.findall(unicodedata.normalize("NFKC", text)))
