"""Periodic work of every orchestrator: the heartbeat, taking over dead peers' jobs, and cleaning up."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from threading import Event, Thread

from dbos import DBOS, WorkflowStatus
from sqlalchemy import delete, func, select

from ktrans import logs
from ktrans.contracts.orchestrator import JobState
from ktrans.errors import ServiceError, ServiceFault
from ktrans.orchestrator.database.engine import Database
from ktrans.orchestrator.database.jobs import ACTIVE
from ktrans.orchestrator.database.tables import ExecutorRow, JobRow, OrphanedBlobRow, TokenRow, new_id, now
from ktrans.orchestrator.database.uploads import drop_abandoned
from ktrans.orchestrator.workflows import metrics
from ktrans.orchestrator.workflows.queue import JobQueue, workflow_id
from ktrans.orchestrator.workflows.run import Superseded
from ktrans.pipeline.stages import Stages

BEATS = 6
"""In the time after which an orchestrator counts as dead."""
BROKEN = ["ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
BATCH = 500
"""Rows in one round, so that a backlog delays no takeover."""

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, database: Database, stages: Stages, queue: JobQueue) -> None:
        self._database, self._blobs, self._settings, self._queue = database, stages.blobs, stages.settings, queue
        self._heard: dict[str, tuple[str, int]] = {}
        """Each orchestrator's last beat, and the rounds since. Time would also pass while the database is away."""
        self._stopping = Event()

    def start(self) -> None:
        """The heartbeat has its own thread, so that a slow store does not make this orchestrator look dead."""
        chores = [self._take_over, self._mend_queue, self._count, self._sweep]
        for work in ([self.beat], chores):
            Thread(target=self._repeat, args=(work,), daemon=True).start()

    def stop(self) -> None:
        """Without its record, the others take its jobs at once."""
        self._stopping.set()
        with suppress(ServiceError), self._database.writing() as session:
            session.execute(delete(ExecutorRow).filter_by(name=self._queue.executor))

    def beat(self) -> None:
        with self._database.writing() as session:
            session.merge(ExecutorRow(name=self._queue.executor, beat=new_id()))

    def _repeat(self, chores: list[Callable[[], None]]) -> None:
        while not self._stopping.is_set():
            for chore in chores:
                try:
                    chore()
                except ServiceError as error:
                    log.warning("upkeep must wait", extra={"reason": str(error)})
                except Exception:
                    log.exception("upkeep failed")
            self._stopping.wait(self._settings.takeover_seconds / BEATS)

    def _take_over(self) -> None:
        heard, self._heard = self._heard, {}
        working = {each.executor_id for each in _workflows(["PENDING"]) if each.executor_id}
        with self._database.writing() as session:
            for row in session.scalars(select(ExecutorRow)):
                beat, rounds = heard.get(row.name, ("", 0))
                if beat != row.beat:
                    self._heard[row.name] = row.beat, 1
                elif rounds < BEATS:
                    self._heard[row.name] = beat, rounds + 1
                else:
                    session.execute(delete(ExecutorRow).filter_by(name=row.name, beat=beat))
        for executor in working - set(self._heard) - {self._queue.executor}:
            for handle in DBOS.recover_workflows([executor]):
                metrics.TAKEOVERS.inc()
                with logs.about_job(handle.workflow_id.partition("-")[0]):
                    log.warning("taken over", extra={"executor": executor})

    def _mend_queue(self) -> None:
        """A job's record and its workflow are written one after the other, and a crash can come between."""
        broken = [each.workflow_id for each in _workflows(BROKEN, BATCH)]
        for job_id, _, number in (each.partition("-") for each in broken):
            with suppress(Superseded), logs.about_job(job_id):
                self._queue.run(job_id, int(number)).fail(ServiceFault("the job was interrupted too often"))
        if ended := broken + [each.workflow_id for each in _workflows(["SUCCESS"], BATCH)]:
            DBOS.delete_workflows(ended)
        with self._database.reading() as session:
            active = session.execute(select(JobRow.id, JobRow.run, JobRow.queued_by).where(ACTIVE)).all()
        known = {each.workflow_id for each in _workflows(["ENQUEUED", "PENDING"])}
        for job in active:
            if workflow_id(job.id, job.run) not in known:
                self._queue.add(job.id, job.run, job.queued_by)

    def _count(self) -> None:
        with self._database.reading() as session:
            counts = dict(session.execute(select(JobRow.state, func.count()).group_by(JobRow.state)).all())
            oldest = session.scalar(select(func.min(JobRow.queued_at)).filter_by(state=JobState.QUEUED))
        for state in JobState:
            metrics.JOBS.labels(state.name.lower()).set(counts.get(state, 0))
        metrics.OLDEST_QUEUED.set((now() - oldest).total_seconds() if oldest else 0)

    def _sweep(self) -> None:
        """Orphaned blobs are deleted at once, and again here, when no call can still be writing to them."""
        settled = now() - timedelta(seconds=self._settings.deadline_seconds)
        with self._database.writing() as session:
            drop_abandoned(session)
            session.execute(delete(TokenRow).where(TokenRow.expires_at < now()))
            orphans = session.scalars(
                select(OrphanedBlobRow).where(OrphanedBlobRow.dropped_at < settled).limit(BATCH)
            ).all()
        for row in orphans:
            self._blobs.delete(row.prefix)
            with self._database.writing() as session:
                session.execute(delete(OrphanedBlobRow).filter_by(id=row.id))


def _workflows(states: list[str], limit: int | None = None) -> list[WorkflowStatus]:
    return DBOS.list_workflows(status=states, limit=limit, load_input=False, load_output=False)
