"""The queue of jobs, and the DBOS workflow that takes one through its steps."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dbos import DBOS, DBOSConfig, SetEnqueueOptions, SetWorkflowID, StepOptions
from dbos import error as dbos_errors

from ktrans import logs
from ktrans.errors import KtransError, ServiceError, ServiceFault
from ktrans.orchestrator.database.engine import Database
from ktrans.orchestrator.workflows.metrics import RETRIES
from ktrans.orchestrator.workflows.run import JobRun, Superseded
from ktrans.pipeline.stages import Stages

QUEUE = "jobs"
WORKFLOW_VERSION = "1"
"""Change it with the workflow's list of steps. Left to DBOS it changes with every release, and strands jobs."""
MOST_RECOVERIES = 20
"""A job that has seen this many orchestrators die is probably what kills them."""
POLL_SECONDS = 0.25
CONNECTIONS = 8
PATIENCE: StepOptions = {
    "retries_allowed": True,
    "interval_seconds": 0.5,
    "backoff_rate": 1.3,
    "max_interval_seconds": 20,
    "max_attempts": 100,
    "should_retry": lambda error: isinstance(error, ServiceError) and not isinstance(error, ServiceFault),
}
"""About half an hour: time for a new node to start and pull the largest image."""

log = logging.getLogger(__name__)


def workflow_id(job_id: str, run: int) -> str:
    return f"{job_id}-{run}"


class JobQueue:
    """DBOS is global, so a process has one."""

    def __init__(self, database: Database, stages: Stages, executor: str) -> None:
        self._database, self._stages, self.executor = database, stages, executor

        @DBOS.workflow(name="job", max_recovery_attempts=MOST_RECOVERIES)
        def workflow(job_id: str, number: int) -> None:
            self._take_through(self.run(job_id, number))

        self._workflow = workflow

    def start(self) -> None:
        url = self._database.url
        if self._database.is_sqlite:
            url = url.set(database=str(Path(url.database or "").with_name("queue.sqlite")))
        config: DBOSConfig = {
            "name": "ktrans",
            "system_database_url": url.render_as_string(hide_password=False),
            "sys_db_pool_size": CONNECTIONS,
            "application_version": WORKFLOW_VERSION,
            "executor_id": self.executor,
            "log_level": "WARNING",
        }
        DBOS(config=config)
        logging.getLogger("dbos").propagate = True
        DBOS.launch()
        # A partition for each user: every waiting user has the same chance of a free slot, however many jobs each has.
        at_once = self._stages.settings.jobs_at_once
        DBOS.register_queue(
            QUEUE, worker_concurrency=at_once, partition_worker_concurrency=at_once, polling_interval_sec=POLL_SECONDS
        )

    def add(self, job_id: str, number: int, user_id: str) -> None:
        """Adding a run twice is harmless."""
        with SetWorkflowID(workflow_id(job_id, number)), SetEnqueueOptions(queue_partition_key=user_id):
            DBOS.enqueue_workflow(QUEUE, self._workflow, job_id, number)
        DBOS.wake_queue(QUEUE)

    def run(self, job_id: str, number: int) -> JobRun:
        return JobRun(self._database, self._stages, job_id, number)

    def _take_through(self, run: JobRun) -> None:
        with logs.about_job(run.job_id):
            try:
                if _step(run, "read", run.read):
                    _step(run, "render", run.render)
            except Exception as error:
                cause = error.errors[-1] if isinstance(error, dbos_errors.DBOSMaxStepRetriesExceeded) else error
                if not isinstance(cause, KtransError):
                    log.exception("a step met a bug")
                _step(run, "fail", partial(run.fail, cause))


def _step(run: JobRun, name: str, work: Callable[[], None]) -> bool:
    """Gives whether the run should go on."""

    def attempt() -> bool:
        try:
            work()
        except Superseded:
            run.leave()
            return False
        except ServiceError as error:
            RETRIES.inc()
            log.warning("a step was interrupted", extra={"step": name, "reason": str(error)})
            raise
        return True

    return DBOS.run_step({**PATIENCE, "name": name}, attempt)
