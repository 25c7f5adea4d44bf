"""The translation stage: the memory first, then a model, then checks."""

from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from ktrans.contracts import wire
from ktrans.contracts.text import Doubt, DoubtKind, TextRange
from ktrans.contracts.translation import Origin, Passage, TranslateRequest, TranslateResponse, Translation, Wording
from ktrans.errors import InputError, ModelError, UsageError
from ktrans.language.chinese import respell
from ktrans.language.detection import Detected, count_words, detect, is_in_target, main_writing, writing_of
from ktrans.language.patterns import is_notation
from ktrans.language.tags import base_of, language_name, parse_language, same_language
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from ktrans.translation import emphasis
from ktrans.translation.glossary import Glossary
from ktrans.translation.guards import find_fault, missed_terms
from ktrans.translation.loading import Translators
from ktrans.translation.memory import Memory
from ktrans.translation.names import find_names
from ktrans.translation.translator import Assignment, Draft, TranslationUnit
from ktrans.translation.verbatim import (
    Kind,
    find_literals,
    find_opaque,
    find_variables,
    prose_of,
    substitute,
    without_overlaps,
)

CACHED_WORDINGS = 8
MOST_PASSAGES = 2000
LONGEST_PASSAGE = 4000
"""In characters. Each limit is several times what a legible slide can hold."""
QUOTED_CHARACTERS = 120
"""Of a rejected answer, in its doubt."""


@dataclass(frozen=True)
class CourseWording:
    memory: Memory
    glossary: Glossary


class TranslationService:
    def __init__(self, settings: Settings, blobs: BlobStore) -> None:
        self._offered = {"auto", "none", *settings.translators}
        self._blobs = blobs
        self._translators = Translators(settings)
        self._course = lru_cache(CACHED_WORDINGS)(self._read_course)

    def load(self, spec: str, source: str, target: str) -> None:
        """Load a translator now, so that no slide waits for it."""
        self._translators.get(spec, parse_language(source), parse_language(target))

    def translate(self, request: TranslateRequest) -> TranslateResponse:
        if request.translator not in self._offered:
            raise UsageError(f"the translator {request.translator!r} is not offered; add it to KTRANS_TRANSLATORS")
        if len(request.passages) > MOST_PASSAGES:
            raise InputError(f"{len(request.passages)} blocks on one slide are past the limit of {MOST_PASSAGES}")
        target = parse_language(request.target_language)
        course = self._course(request.wording_key, target)
        units = [_unit(passage, course.glossary) for passage in request.passages]
        if request.source_language:
            source = Detected(parse_language(request.source_language))
        else:
            source = detect([_prose(unit) for unit in units], target)
        slide = Assignment([], source.language or target, target, [unit.passage.text for unit in units])
        answers = [_recall(unit, course) or _without_words(unit, slide) for unit in units]
        units = [unit if done else _with_names(unit, slide) for unit, done in zip(units, answers, strict=True)]
        answers = [done or _without_model(unit, slide) for unit, done in zip(units, answers, strict=True)]
        rest = [unit for unit, done in zip(units, answers, strict=True) if done is None]
        model, asked = self._ask(request.translator, replace(slide, units=rest), source.sure) if rest else ("", [])
        translations = [
            _with_emphasis(unit, done or asked.pop(0), course, slide) for unit, done in zip(units, answers, strict=True)
        ]
        return TranslateResponse(translations, source.language, model)

    def _ask(self, spec: str, assignment: Assignment, required: bool) -> tuple[str, list[Translation]]:
        if spec == "none":
            return "", [_untranslated("not in the memory") for _ in assignment.units]
        try:
            translator = self._translators.get(spec, assignment.source, assignment.target)
        except ModelError as error:
            if required:
                raise
            return "", [_untranslated(str(error)) for _ in assignment.units]
        drafts = translator.translate(assignment)
        answers = [_check(unit, draft, assignment) for unit, draft in zip(assignment.units, drafts, strict=True)]
        return translator.name, answers

    def _read_course(self, key: str, target: str) -> CourseWording:
        wording = wire.loads(Wording, self._blobs.get(key)) if key else Wording()
        return CourseWording(Memory(wording.memory, target), Glossary(wording.glossary))


def _unit(passage: Passage, glossary: Glossary) -> TranslationUnit:
    text = passage.text
    if len(text) > LONGEST_PASSAGE:
        raise InputError(f"a block of {len(text)} characters is past the limit of {LONGEST_PASSAGE}")
    if not all(0 <= span.start <= span.end <= len(text) for span in passage.protected + passage.emphasis):
        raise InputError(f"a range lies outside the text {text[:QUOTED_CHARACTERS]!r}")
    fixed = find_opaque(text, passage.protected) + glossary.find(text) + find_literals(text)
    return TranslationUnit(passage, without_overlaps(fixed))


def _with_names(unit: TranslationUnit, slide: Assignment) -> TranslationUnit:
    text = unit.passage.text
    variables = find_variables(text) if base_of(slide.source) in ("en", "zh") else []
    stronger = [fixed for fixed in unit.fixed if fixed.kind is not Kind.LITERAL]
    fixed = stronger + find_names(text, slide.source, slide.target) + unit.fixed + variables
    return TranslationUnit(unit.passage, without_overlaps(fixed))


def _prose(unit: TranslationUnit) -> str:
    return prose_of(unit.passage.text, [fixed for fixed in unit.fixed if fixed.kind is not Kind.TERM])


def _recall(unit: TranslationUnit, course: CourseWording) -> Translation | None:
    """A translation from the memory wins even over the glossary, but the conflict is flagged."""
    if (match := course.memory.find(unit.passage.text, unit.passage.protected, unit.passage.line_starts)) is None:
        return None
    if match.unchanged:
        return Translation()
    return Translation(match.target, Origin.MEMORY, doubts=match.doubts + _term_doubts(unit, match.target))


def _without_words(unit: TranslationUnit, slide: Assignment) -> Translation | None:
    """The answer for a passage that has no words of the source language."""
    prose = _prose(unit)
    if not count_words(prose) or is_in_target(prose, slide.target, slide.source):
        return Translation()
    if is_notation(unit.passage.text) and not any(fixed.kind is Kind.TERM for fixed in unit.fixed):
        return Translation()
    if main_writing(prose, slide.target) != writing_of(slide.source):
        return _untranslated(f"not in {language_name(slide.source)}")
    return Translation() if same_language(slide.source, slide.target) else None


def _without_model(unit: TranslationUnit, slide: Assignment) -> Translation | None:
    """The answer for a passage of terms and names alone, or for one that only changes its Chinese script."""
    text = unit.passage.text
    if count_words(prose_of(text, unit.fixed)) and base_of(slide.source) != base_of(slide.target):
        return None
    rendered = substitute(text, unit.fixed, [fixed.rendering for fixed in unit.fixed], spaced=True)
    rendered = respell(rendered, slide.target)
    if writing_of(slide.target) != "CJK":
        rendered = regex.sub(r"\s*[，、]\s*", ", ", regex.sub(r"\s*：\s*", ": ", rendered)).strip()
    if rendered == text:
        return Translation()
    return Translation(rendered, Origin.MEMORY if all(f.kind is not Kind.NAME for f in unit.fixed) else Origin.MODEL)


def _check(unit: TranslationUnit, draft: Draft, assignment: Assignment) -> Translation:
    if not draft.text:
        return _untranslated("the model gave no usable answer")
    if fault := draft.fault or find_fault(unit, draft.text, assignment.source, assignment.target):
        return _untranslated(f"the model's answer “{draft.text[:QUOTED_CHARACTERS]}” {fault}")
    doubts = _term_doubts(unit, draft.text)
    if draft.unsure:
        doubts.append(Doubt(DoubtKind.DOUBTFUL_TRANSLATION, "the model is unsure"))
    return Translation(draft.text, Origin.MODEL, draft.emphasis, doubts)


def _with_emphasis(
    unit: TranslationUnit, translation: Translation, course: CourseWording, slide: Assignment
) -> Translation:
    """What is certain first, then what the model said, then the dictionary."""
    text, spans = unit.passage.text, unit.passage.emphasis
    if not translation.text:
        return translation

    def place(span: TextRange, suggested: TextRange) -> TextRange:
        phrase = text[span.start : span.end].strip()
        known = [match.target] if (match := course.memory.find(phrase)) else []
        terms = [f.rendering for f in unit.fixed if text[f.start : f.end] == phrase]
        renderings = [*terms, *known, respell(phrase, slide.target)]
        found = emphasis.find_plainly(text, span, translation.text, renderings)
        found = suggested if found == emphasis.NOT_FOUND else found
        if found == emphasis.NOT_FOUND and {base_of(slide.source), base_of(slide.target)} == {"zh", "en"}:
            return emphasis.find_by_dictionary(text, span, translation.text, from_chinese=slide.target[:2] == "en")
        return found

    suggestions = translation.emphasis or [emphasis.NOT_FOUND] * len(spans)
    return replace(translation, emphasis=[place(*pair) for pair in zip(spans, suggestions, strict=True)])


def _term_doubts(unit: TranslationUnit, translation: str) -> list[Doubt]:
    return [Doubt(DoubtKind.GLOSSARY_MISSED, f"lacks “{term}”") for term in missed_terms(unit, translation)]


def _untranslated(reason: str) -> Translation:
    return Translation(doubts=[Doubt(DoubtKind.NO_TRANSLATION, reason)])
