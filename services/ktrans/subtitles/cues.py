"""Translating timed text. A sentence is translated whole, and shared out among the cues that it spans."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import regex

from ktrans.contracts.text import Doubt
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import Origin, Passage, TranslateRequest, Translation, TranslationStage
from ktrans.language.markup import plain
from ktrans.subtitles.lines import share_out, unwrap

PASSAGES_PER_REQUEST = 20
"""About a slide's worth, which is what a language model is given as context."""
LONGEST_PAUSE = 1_500_000_000
"""In nanoseconds. After a longer one, a new sentence starts, whatever the punctuation."""
MOST_CUES_PER_SENTENCE = 4
"""Automatic captions have no punctuation, and a longer run would drift from the speech."""
ENDS_SENTENCE = regex.compile(r"""[.!?。！？…♪\])）]["”’]?$""")
CONTINUES = regex.compile(r"\p{Ll}")
SPEAKER_DASH = regex.compile(r"(?:^|\n)\s*[-–]\s*(?![\d\s])")


@dataclass(frozen=True)
class Cue:
    start: Nanos
    end: Nanos
    text: str
    """Without markup. It may have several lines."""


@dataclass(frozen=True)
class TranslatedCue:
    source: Cue
    text: str = ""
    """Empty if the cue stays as it was. Each speaker has a line."""
    doubts: list[Doubt] = field(default_factory=list)


def translate_cues(cues: list[Cue], stage: TranslationStage, request: TranslateRequest) -> list[TranslatedCue]:
    """One for each cue. The request gives the languages, translator and wording; its passages are ignored."""
    turns = [_turns(cue) for cue in cues]
    flat = [turn for group in turns for turn in group]
    known, language = _ask([turn.text for turn in flat], stage, replace(request, translator="none"))
    sentences = _sentences(flat, [answer.origin is Origin.NONE for answer in known])
    texts = [unwrap("\n".join(flat[index].text for index in sentence)) for sentence in sentences]
    answers, _ = _ask(texts, stage, replace(request, source_language=language))
    for sentence, answer in zip(sentences, answers, strict=True):
        shares = share_out(answer.text, [len(flat[index].text) for index in sentence])
        for index, share in zip(sentence, shares, strict=True):
            known[index] = replace(answer, text=share)
    remaining = iter(known)
    return [_assemble(cue, group, [next(remaining) for _ in group]) for cue, group in zip(cues, turns, strict=True)]


def _turns(cue: Cue) -> list[Cue]:
    """One for each speaker, if dashes mark several."""
    text = cue.text.strip()
    parts = [part for part in SPEAKER_DASH.split(text) if part.strip()]
    return [replace(cue, text=unwrap(part)) for part in (parts if len(parts) > 1 else [text]) if part]


def _sentences(turns: list[Cue], open_: list[bool]) -> list[list[int]]:
    """The indices of the turns that the memory lacks, grouped."""
    sentences = [[0]] if open_[:1] == [True] else []
    for index, (before, turn) in enumerate(pairwise(turns), 1):
        if not open_[index]:
            continue
        if open_[index - 1] and len(sentences[-1]) < MOST_CUES_PER_SENTENCE and _runs_on(before, turn):
            sentences[-1].append(index)
        else:
            sentences.append([index])
    return sentences


def _runs_on(before: Cue, cue: Cue) -> bool:
    if not 0 <= cue.start - before.end <= LONGEST_PAUSE or ENDS_SENTENCE.search(before.text):
        return False
    return bool(CONTINUES.match(cue.text)) or before.text.endswith((",", "，", "、"))


def _ask(texts: list[str], stage: TranslationStage, request: TranslateRequest) -> tuple[list[Translation], str]:
    """The translations, and the source language if the request names one or all batches agree on it."""
    translations, languages = [], set()
    for start in range(0, len(texts), PASSAGES_PER_REQUEST):
        passages = [Passage(text) for text in texts[start : start + PASSAGES_PER_REQUEST]]
        response = stage.translate(replace(request, passages=passages))
        translations += [replace(each, text=plain(each.text)) for each in response.translations]
        languages |= {response.source_language} - {""}
    return translations, languages.pop() if len(languages) == 1 else ""


def _assemble(cue: Cue, turns: list[Cue], answers: list[Translation]) -> TranslatedCue:
    doubts = [doubt for answer in answers for doubt in answer.doubts]
    if not any(answer.text for answer in answers):
        return TranslatedCue(cue, "", doubts)
    dash = "- " if len(turns) > 1 else ""
    lines = [dash + (answer.text or turn.text) for turn, answer in zip(turns, answers, strict=True)]
    return TranslatedCue(cue, "\n".join(lines), doubts)
