"""All that the orchestrator's calls share: the database, the blobs, the stages and the queue."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import BoundedSemaphore

from ktrans.contracts.orchestrator import JobOptions, User
from ktrans.errors import LimitError, ServiceError, UsageError
from ktrans.language.tags import parse_language
from ktrans.orchestrator.accounts.tokens import authenticate
from ktrans.orchestrator.database.engine import Database
from ktrans.orchestrator.database.fields import one_line
from ktrans.orchestrator.workflows.queue import JobQueue
from ktrans.orchestrator.workflows.upkeep import Upkeep
from ktrans.pipeline.stages import Stages
from ktrans.script.ignoring import Ignored
from ktrans.settings import Settings
from ktrans.storage.store import open_store

MOST_IGNORED = 100
WATCHES = 256
TRANSFERS = 64
IMAGES = 16
WORKERS = WATCHES + TRANSFERS + IMAGES + 32
"""A long call holds a thread. Each kind has a limit, so that short calls always find one."""


class ConcurrencyLimit:
    """A number of calls of one kind that may run at once."""

    def __init__(self, count: int, what: str) -> None:
        self._free, self._refusal = BoundedSemaphore(count), f"the server is busy with {count} {what}; try again"

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._free.acquire(blocking=False):
            raise LimitError(self._refusal)
        try:
            yield
        finally:
            self._free.release()


class Backend:
    def __init__(self, settings: Settings, executor: str) -> None:
        self.settings, self.database, self.blobs = settings, Database(settings), open_store(settings)
        self.stages = Stages(settings, self.blobs)
        self.queue = JobQueue(self.database, self.stages, executor)
        self.translators = list(dict.fromkeys(["auto", "none", *settings.translators]))
        self.watches = ConcurrencyLimit(WATCHES, "watches")
        self.transfers = ConcurrencyLimit(TRANSFERS, "uploads and downloads")
        self.images = ConcurrencyLimit(IMAGES, "images")
        self._upkeep = Upkeep(self.database, self.stages, self.queue)

    def start(self) -> None:
        # The first beat comes before the first job, or another orchestrator would take that job over.
        self._upkeep.beat()
        self.queue.start()
        self._upkeep.start()

    def stop(self) -> None:
        """Running jobs are not waited for: the process should now exit, and they go on elsewhere or at its restart."""
        self._upkeep.stop()

    def authenticate(self, token: str) -> User:
        with self.database.reading() as session:
            return authenticate(session, token)

    def checked(self, options: JobOptions) -> JobOptions:
        """With its defaults, and its languages as tags. A translator is only ever a name from the operator's list."""
        if (translator := options.translator or "auto") not in self.translators:
            raise UsageError("that translator is not offered; Describe lists those that are")
        if len(options.ignore) > MOST_IGNORED:
            raise UsageError(f"at most {MOST_IGNORED} places can be ignored")
        Ignored.parse([one_line(each, "a place to ignore") for each in options.ignore])
        return replace(
            options,
            target_language=parse_language(options.target_language),
            source_language=options.source_language and parse_language(options.source_language),
            translator=translator,
        )

    def discard(self, prefixes: list[str]) -> None:
        """Delete blobs that a committed transaction has recorded as orphans. Upkeep makes up for a failure."""
        with suppress(ServiceError):
            for prefix in prefixes:
                self.blobs.delete(prefix)
