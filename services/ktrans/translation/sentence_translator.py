"""Translating slide text with a sentence model: ask in several ways, drop faulty answers, take the most agreed."""

import math
import threading
from dataclasses import dataclass, replace

import regex
from cachetools import LRUCache
from rapidfuzz import fuzz

from ktrans.contracts.text import TextRange
from ktrans.contracts.translation import Passage
from ktrans.translation.chinese import respell
from ktrans.translation.detection import count_words
from ktrans.translation.guards import find_fault, missed_terms, tidy
from ktrans.translation.phrasing import Phrasing, closed_phrasings, open_phrasings
from ktrans.translation.sentence_model import Hypothesis, SentenceModel
from ktrans.translation.sentences import join_sentences, split_sentences
from ktrans.translation.translator import Assignment, Draft, Task
from ktrans.translation.verbatim import prose_of, substitute

CACHED_TEXTS = 50_000
"""Several courses' worth."""
UNSURE_SCORE = -0.8
"""Mean log-probability of a token. Under it, the model gave each token less than 45% on average."""
COPY_PENALTY = 0.5
"""Off the agreement of an answer that only copies the source's words, and in proportion for fewer."""
LONG_WORD = regex.compile(r"\p{L}{4,}")


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float
    faulty: bool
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
        sentences = [_sentences(task) for task in assignment.tasks]
        chosen = iter(self._choose([sentence for group in sentences for sentence in group]))
        drafts = []
        for group in sentences:
            parts = [next(chosen) for _ in group]
            # A faulty sentence must not hide among sound ones: alone, it fails the passage's own check.
            parts = [part for part in parts if part.faulty][:1] or parts
            text = join_sentences([part.text for part in parts], self._target)
            drafts.append(Draft(text, unsure=any(part.faulty or part.score < UNSURE_SCORE for part in parts)))
        return drafts

    def _choose(self, tasks: list[Task]) -> list[Candidate]:
        first = self._candidates(tasks, [self._open_phrasings(task) for task in tasks])
        again = [
            [] if any(not c.faulty and not c.missed_terms for c in candidates) else closed_phrasings(task, self._source)
            for task, candidates in zip(tasks, first, strict=True)
        ]
        second = self._candidates(tasks, again)
        return [_best(task, one + two) for task, one, two in zip(tasks, first, second, strict=True)]

    def _open_phrasings(self, task: Task) -> list[Phrasing]:
        return open_phrasings(task, self._model.can_read, self._source) if _has_prose(task) else []

    def _candidates(self, tasks: list[Task], phrasings: list[list[Phrasing]]) -> list[list[Candidate]]:
        answers = self._decode([phrasing.text for group in phrasings for phrasing in group])
        return [
            [
                self._judge(task, text, hypothesis.score)
                for phrasing in group
                for hypothesis in answers[phrasing.text]
                if (text := phrasing.restore(respell(hypothesis.text, self._target))) is not None
            ]
            for task, group in zip(tasks, phrasings, strict=True)
        ]

    def _judge(self, task: Task, text: str, score: float) -> Candidate:
        text = tidy(task.passage.text, text)
        fault = find_fault(task, text, self._source, self._target)
        return Candidate(text, score, fault is not None, len(missed_terms(task, text)))

    def _decode(self, texts: list[str]) -> dict[str, list[Hypothesis]]:
        with self._lock:
            known = {text: self._cache[text] for text in texts if text in self._cache}
            if new := list(dict.fromkeys(text for text in texts if text not in known)):
                # The models for Chinese learned mostly from Simplified text.
                inputs = [respell(text, "zh") for text in new] if self._source == "zh-Hant" else new
                known |= zip(new, self._model.decode(inputs, self._prompt), strict=True)
                self._cache.update(known)
            return known


def _sentences(task: Task) -> list[Task]:
    """Given several sentences at once, these models often translate only one."""
    text = task.passage.text
    return [
        Task(
            Passage(text[span.start : span.end]),
            [
                replace(fixed, start=fixed.start - span.start, end=fixed.end - span.start)
                for fixed in task.fixed
                if span.start <= fixed.start < span.end
            ],
        )
        for span in split_sentences(text, [TextRange(fixed.start, fixed.end) for fixed in task.fixed])
    ]


def _has_prose(task: Task) -> bool:
    return bool(count_words(prose_of(task.passage.text, task.fixed)))


def _best(task: Task, candidates: list[Candidate]) -> Candidate:
    """Minimum Bayes risk: the sound answer that is most like the others, weighted by their probability."""
    if not _has_prose(task):
        return Candidate(substitute(task.passage.text, task.fixed, [f.rendering for f in task.fixed]), 0, False, 0)
    sound = [candidate for candidate in candidates if not candidate.faulty]
    if not sound:
        return max(candidates, key=lambda candidate: candidate.score, default=Candidate("", 0, True, 0))
    fewest = min(candidate.missed_terms for candidate in sound)
    sound = [candidate for candidate in sound if candidate.missed_terms == fewest]
    source_words = set(LONG_WORD.findall(prose_of(task.passage.text, task.fixed).casefold()))
    weights = [math.exp(candidate.score) for candidate in sound]

    def merit(candidate: Candidate) -> float:
        agreement = sum(w * fuzz.ratio(candidate.text, other.text) for w, other in zip(weights, sound, strict=True))
        copied = len(source_words.intersection(LONG_WORD.findall(candidate.text.casefold())))
        return agreement / 100 / sum(weights) + candidate.score - COPY_PENALTY * copied / max(len(source_words), 1)

    return max(sound, key=merit)
