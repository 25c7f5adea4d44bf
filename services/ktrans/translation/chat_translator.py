"""Translating a slide with a language model: all blocks at once, then one by one those that came back wrong."""

import threading

from cachetools import LRUCache

from ktrans.translation import chat_prompt
from ktrans.translation.chat_server import ChatServer
from ktrans.translation.guards import find_fault, missed_terms
from ktrans.translation.translator import CACHED_TEXTS, Assignment, Draft, TranslationUnit

BLOCKS_PER_REQUEST = 20
"""Small models lose count in longer lists."""
TOKENS_PER_CHARACTER = 3
SPARE_TOKENS = 1024
"""Enough for any correct translation and some reasoning. It cuts off a model that repeats itself."""


class ChatTranslator:
    """For one language pair."""

    def __init__(self, server: ChatServer) -> None:
        self.name = server.model
        self._server = server
        self._cache: LRUCache[tuple, Draft] = LRUCache(CACHED_TEXTS)
        self._lock = threading.Lock()

    def translate(self, assignment: Assignment) -> list[Draft]:
        """Text that was translated before gets the same words again, whichever slide it is on."""
        units = {_key(unit): unit for unit in assignment.units}
        with self._lock:
            drafts = {key: self._cache[key] for key in units if key in self._cache}
        new = [unit for key, unit in units.items() if key not in drafts]
        for start in range(0, len(new), BLOCKS_PER_REQUEST):
            batch = new[start : start + BLOCKS_PER_REQUEST]
            answers = self._ask(assignment, batch) or [Draft()] * len(batch)
            for unit, answer in zip(batch, answers, strict=True):
                draft = self._mended(assignment, unit, answer)
                if not _fault(assignment, unit, draft):
                    with self._lock:
                        draft = self._cache.setdefault(_key(unit), draft)
                drafts[_key(unit)] = draft
        return [drafts[_key(unit)] for unit in assignment.units]

    def _mended(self, assignment: Assignment, unit: TranslationUnit, draft: Draft) -> Draft:
        fault, missed = _fault(assignment, unit, draft), missed_terms(unit, draft.text)
        if not fault and not missed:
            return draft
        complaint = f"It {fault}." if fault else f"It lacks “{missed[0]}”."
        [again] = self._ask(assignment, [unit], complaint if draft.text else "It was not the JSON asked for.") or [
            draft
        ]
        return min(again, draft, key=lambda d: (bool(_fault(assignment, unit, d)), len(missed_terms(unit, d.text))))

    def _ask(self, assignment: Assignment, units: list[TranslationUnit], rejected: str = "") -> list[Draft] | None:
        reply = self._server.ask(
            chat_prompt.instructions(assignment),
            chat_prompt.message(assignment, units, rejected),
            chat_prompt.schema(units),
            SPARE_TOKENS + TOKENS_PER_CHARACTER * sum(len(unit.passage.text) for unit in units),
        )
        return chat_prompt.read_reply(reply, units, assignment.target)


def _key(unit: TranslationUnit) -> tuple:
    return unit.passage.text, tuple(unit.fixed), tuple(unit.passage.emphasis)


def _fault(assignment: Assignment, unit: TranslationUnit, draft: Draft) -> str | None:
    return find_fault(unit, draft.text, assignment.source, assignment.target)
