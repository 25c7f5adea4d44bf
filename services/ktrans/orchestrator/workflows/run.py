"""One run of a job: its steps, each of which may be repeated, and what they write to its record."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from ktrans.contracts import wire
from ktrans.contracts.orchestrator import JobOptions, JobState, Phase, Progress
from ktrans.contracts.style import Painter
from ktrans.contracts.timing import SECOND
from ktrans.contracts.translation import Wording
from ktrans.errors import KtransError, ServiceError
from ktrans.orchestrator.database.engine import Database
from ktrans.orchestrator.database.regions import ignored_for
from ktrans.orchestrator.database.scripts import script_of, store_script
from ktrans.orchestrator.database.tables import JobRow, OrphanedBlobRow, new_id
from ktrans.orchestrator.database.wordings import get_wording, overlaid
from ktrans.orchestrator.workflows import metrics
from ktrans.orchestrator.workflows.checkpoints import CheckpointedPipeline, Checkpoints, JobStages
from ktrans.orchestrator.workflows.segments import SegmentedVideo
from ktrans.pipeline.image_source import ImageSource
from ktrans.pipeline.job import Medium, Pipeline, Report
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.video_source import VideoSource
from ktrans.video.join import check_container

REPORT_SECONDS = 0.5
"""How often progress is written, which is also when a run learns that it has been cancelled."""

log = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, deleted or queued again, so this run must stop."""


def open_pipeline(shared: Stages, row: JobRow, report: Report = lambda progress: None) -> Pipeline:
    """The pipeline for a job's record, with all the steps that it has finished."""
    checkpoints, upload = Checkpoints(shared.blobs, row.prefix), row.upload
    stages = JobStages(shared, shared.blobs, row.id, checkpoints)
    medium: Medium
    if upload.start_nanos is None:
        medium = ImageSource(shared.blobs, upload.key, row.prefix)
    else:
        medium = SegmentedVideo(stages, upload.key, checkpoints, upload.digest)
    return CheckpointedPipeline(stages, medium, checkpoints, report)


@dataclass
class JobRun:
    database: Database
    stages: Stages
    job_id: str
    number: int
    _reported_at: float = 0.0
    _prefix: str = ""

    def read(self) -> None:
        """Makes the script, unless the job has one."""
        with self._record() as (_, row):
            row.state = JobState.RUNNING
            if row.revision:
                return
            row.phase, row.done = Phase.READING.value, 0.0
        with metrics.STEP_SECONDS.labels("read").time():
            pipeline = open_pipeline(self.stages, row, self._report)
            if isinstance(pipeline.medium, VideoSource):
                check_container(pipeline.medium.video, Path(f"output{row.output_suffix}"))
            options = wire.loads(JobOptions, row.options)
            script = pipeline.read(options, self._settle_wording(options.target_language))
        with self._record() as (_, row):
            if not row.revision:
                store_script(row, script)
                row.revision = 1
        metrics.TRACKS.inc(row.tracks)
        metrics.PAINTED_TRACKS.inc(sum(track.painter is Painter.GENERATOR for track in script.tracks))
        metrics.FLAGGED_TRACKS.inc(row.flagged_tracks)
        log.info("read", extra={"tracks": row.tracks, "flagged_tracks": row.flagged_tracks})

    def render(self) -> None:
        """Writes the output, unless the job waits for review."""
        with self._record() as (session, row):
            script, revision, ignored = script_of(row), row.revision, ignored_for(session, row)
            if row.review:
                return self._end(row, JobState.IN_REVIEW)
        # A new key each time, as replicas keep copies of what they have read.
        key = f"{row.prefix}/outputs/{new_id()}/output{row.output_suffix}"
        with metrics.STEP_SECONDS.labels("render").time():
            pipeline = open_pipeline(self.stages, row, self._report)
            script = pipeline.redraw(script)
            with self.stages.blobs.writing(key) as path:
                pipeline.write(ignored.applied_to(script), path)
                size = path.stat().st_size
        with self._record() as (session, row):
            if row.revision == revision:
                store_script(row, script)
            if row.output_key:
                session.add(OrphanedBlobRow(prefix=row.output_key.rpartition("/")[0]))
            row.output_key, row.output_size, row.rendered_revision = key, size, revision
            self._end(row, JobState.DONE)
        if isinstance(pipeline.medium, VideoSource):
            metrics.VIDEO_SECONDS.inc((pipeline.medium.span.end - pipeline.medium.span.start) / SECOND)

    def fail(self, error: BaseException) -> None:
        expected = isinstance(error, KtransError)
        with self._record() as (_, row):
            row.failure_kind = type(error).__name__ if expected else "ServiceFault"
            row.failure = " ".join(str(error).replace("\0", "").split()) if expected else "the server met a bug"
            self._end(row, JobState.FAILED)
        log.warning("failed", extra={"reason": row.failure})

    def leave(self) -> None:
        """A job that was deleted under this run may have got more blobs since."""
        with self.database.reading() as session:
            deleted = session.get(JobRow, self.job_id) is None
        if deleted and self._prefix:
            self.stages.blobs.delete(self._prefix)

    @contextmanager
    def _record(self) -> Iterator[tuple[Session, JobRow]]:
        """The job's row, locked, if this run may still change it."""
        with self.database.writing() as session:
            row = session.get(JobRow, self.job_id, with_for_update={"of": JobRow})
            if row is None or row.run != self.number or not row.state.active:
                raise Superseded
            self._prefix = row.prefix
            yield session, row

    def _end(self, row: JobRow, state: JobState) -> None:
        row.state = state
        metrics.ENDED.labels(state.name.lower()).inc()
        log.info("ended", extra={"state": state.name})

    def _report(self, progress: Progress) -> None:
        if time.monotonic() - self._reported_at < REPORT_SECONDS:
            return
        # The work needs no database, so it goes on while that restarts.
        with suppress(ServiceError), self._record() as (_, row):
            row.phase, row.done = progress.phase.value, progress.done
        self._reported_at = time.monotonic()

    def _settle_wording(self, language: str) -> str:
        """A run keeps the wording that it began with, so that one that is resumed does not change halfway."""
        key = f"{self._prefix}/wording/{self.number}"
        if not self.stages.blobs.has(key):
            with self._record() as (session, row):
                wording = overlaid(get_wording(session, row.course_id, language), wire.loads(Wording, row.wording))
            self.stages.blobs.put(key, wire.dumps(wording))
        return key
