"""The translation stage: the memory first, then a model, then checks."""

from dataclasses import replace
from functools import lru_cache

from ktrans import wire
from ktrans.blobs import BlobStore
from ktrans.contracts.text import Doubt, DoubtKind, TextRange
from ktrans.contracts.translation import Origin, Passage, TranslateRequest, TranslateResponse, Translation, Wording
from ktrans.errors import ModelError, UsageError
from ktrans.languages import base_of, language_name, parse_language, same_language
from ktrans.settings import Settings
from ktrans.translation.chinese import respell
from ktrans.translation.detection import Detected, count_words, detect, is_in_target, main_writing, writing_of
from ktrans.translation.glossary import Glossary
from ktrans.translation.guards import find_fault, missed_terms
from ktrans.translation.loading import Translators
from ktrans.translation.memory import Memory
from ktrans.translation.translator import Assignment, Draft, Task
from ktrans.translation.verbatim import Kind, find_literals, find_opaque, prose_of, substitute, without_overlaps

CACHED_WORDINGS = 8


class TranslationService:
    def __init__(self, settings: Settings, blobs: BlobStore) -> None:
        self._offered = {"auto", "none", *settings.translators}
        self._blobs = blobs
        self._translators = Translators(settings)
        self._wording = lru_cache(CACHED_WORDINGS)(self._read_wording)

    def translate(self, request: TranslateRequest) -> TranslateResponse:
        if request.translator not in self._offered:
            raise UsageError(f"the translator {request.translator!r} is not offered; add it to KTRANS_TRANSLATORS")
        target = parse_language(request.target_language)
        memory, glossary = self._wording(request.wording_key, target)
        tasks = [_task(passage, glossary) for passage in request.passages]
        if request.source_language:
            source: Detected | None = Detected(parse_language(request.source_language))
        else:
            source = detect([_prose(task) for task in tasks], target)
        settled = [_settle(task, memory, source, target) for task in tasks]
        model = ""
        if source and (rest := [task for task, done in zip(tasks, settled, strict=True) if done is None]):
            assignment = Assignment(rest, source.language, target, [passage.text for passage in request.passages])
            model, answers = self._ask(request.translator, assignment, source.sure)
            settled = [done or answers.pop(0) for done in settled]
        translations = [
            replace(done, emphasis=[TextRange(0, 0)] * len(task.passage.emphasis)) if done.text else done
            for task, done in zip(tasks, settled, strict=True)
            if done
        ]
        return TranslateResponse(translations, source.language if source else "", model)

    def _ask(self, spec: str, assignment: Assignment, required: bool) -> tuple[str, list[Translation]]:
        if spec == "none":
            return "", [_untranslated("not in the memory") for _ in assignment.tasks]
        try:
            translator = self._translators.get(spec, assignment.source, assignment.target)
        except ModelError as error:
            if required:
                raise
            return "", [_untranslated(str(error)) for _ in assignment.tasks]
        drafts = translator.translate(assignment)
        answers = [_check(task, draft, assignment) for task, draft in zip(assignment.tasks, drafts, strict=True)]
        return translator.name, answers

    def _read_wording(self, key: str, target: str) -> tuple[Memory, Glossary]:
        wording = wire.loads(Wording, self._blobs.get(key)) if key else Wording()
        return Memory(wording.memory, target), Glossary(wording.glossary)


def _task(passage: Passage, glossary: Glossary) -> Task:
    text = passage.text
    return Task(
        passage, without_overlaps(find_opaque(text, passage.protected) + glossary.find(text) + find_literals(text))
    )


def _prose(task: Task) -> str:
    return prose_of(task.passage.text, [fixed for fixed in task.fixed if fixed.kind is not Kind.TERM])


def _settle(task: Task, memory: Memory, source: Detected | None, target: str) -> Translation | None:
    text, prose = task.passage.text, _prose(task)
    if match := memory.find(text):
        return Translation() if match.unchanged else Translation(match.target, Origin.MEMORY, doubts=match.doubts)
    if source is None or not count_words(prose) or is_in_target(prose, target, source.language):
        return Translation()
    if main_writing(prose, target) != writing_of(source.language):
        return _untranslated(f"not in {language_name(source.language)}")
    if same_language(source.language, target):
        return Translation()
    if not count_words(prose_of(text, task.fixed)) or base_of(source.language) == base_of(target):
        rendered = respell(substitute(text, task.fixed, [fixed.rendering for fixed in task.fixed]), target)
        return Translation() if rendered == text else Translation(rendered, Origin.MEMORY)
    return None


def _check(task: Task, draft: Draft, assignment: Assignment) -> Translation:
    if fault := find_fault(task, draft.text, assignment.source, assignment.target):
        return _untranslated(f"the model's answer “{draft.text}” {fault}")
    doubts = [Doubt(DoubtKind.GLOSSARY_MISSED, f"lacks “{term}”") for term in missed_terms(task, draft.text)]
    if draft.unsure:
        doubts.append(Doubt(DoubtKind.DOUBTFUL_TRANSLATION, "the model is unsure"))
    return Translation(draft.text, Origin.MODEL, draft.emphasis, doubts)


def _untranslated(reason: str) -> Translation:
    return Translation(doubts=[Doubt(DoubtKind.NO_TRANSLATION, reason)])
