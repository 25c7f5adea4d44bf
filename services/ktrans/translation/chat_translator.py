"""Translating a slide with a language model: all blocks at once, then one by one those that came back wrong."""

import threading

from cachetools import LRUCache

from ktrans.translation import chat_prompt
from ktrans.translation.chat_server import ChatServer
from ktrans.translation.guards import find_fault, missed_terms
from ktrans.translation.translator import CACHED_TEXTS, Assignment, Draft, Task

BLOCKS_PER_REQUEST = 20
"""Small models lose count in longer lists."""
TOKENS_PER_CHARACTER = 3
SPARE_TOKENS = 1024
"""FreeSpace for any true translation and some thinking aloud, and an end to a loop."""


class ChatTranslator:
    """For one language pair."""

    def __init__(self, server: ChatServer) -> None:
        self.name = server.model
        self._server = server
        self._cache: LRUCache[tuple, Draft] = LRUCache(CACHED_TEXTS)
        self._lock = threading.Lock()

    def translate(self, assignment: Assignment) -> list[Draft]:
        """Text that was translated before gets the same words again, whichever slide it is on."""
        tasks = {_key(task): task for task in assignment.tasks}
        with self._lock:
            drafts = {key: self._cache[key] for key in tasks if key in self._cache}
        new = [task for key, task in tasks.items() if key not in drafts]
        for start in range(0, len(new), BLOCKS_PER_REQUEST):
            batch = new[start : start + BLOCKS_PER_REQUEST]
            answers = self._ask(assignment, batch) or [Draft()] * len(batch)
            for task, answer in zip(batch, answers, strict=True):
                draft = self._mended(assignment, task, answer)
                if not _fault(assignment, task, draft):
                    with self._lock:
                        draft = self._cache.setdefault(_key(task), draft)
                drafts[_key(task)] = draft
        return [drafts[_key(task)] for task in assignment.tasks]

    def _mended(self, assignment: Assignment, task: Task, draft: Draft) -> Draft:
        fault, missed = _fault(assignment, task, draft), missed_terms(task, draft.text)
        if not fault and not missed:
            return draft
        complaint = f"It {fault}." if fault else f"It lacks “{missed[0]}”."
        [again] = self._ask(assignment, [task], complaint if draft.text else "It was not the JSON asked for.") or [
            draft
        ]
        return min(again, draft, key=lambda d: (bool(_fault(assignment, task, d)), len(missed_terms(task, d.text))))

    def _ask(self, assignment: Assignment, tasks: list[Task], rejected: str = "") -> list[Draft] | None:
        reply = self._server.ask(
            chat_prompt.instructions(assignment),
            chat_prompt.message(assignment, tasks, rejected),
            chat_prompt.schema(tasks),
            SPARE_TOKENS + TOKENS_PER_CHARACTER * sum(len(task.passage.text) for task in tasks),
        )
        return chat_prompt.read_reply(reply, tasks, assignment.target)


def _key(task: Task) -> tuple:
    return task.passage.text, tuple(task.fixed), tuple(task.passage.emphasis)


def _fault(assignment: Assignment, task: Task, draft: Draft) -> str | None:
    return find_fault(task, draft.text, assignment.source, assignment.target)
