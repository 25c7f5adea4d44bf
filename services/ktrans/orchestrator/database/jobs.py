"""The records of jobs, and the changes that callers may make to them."""

import hashlib
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session, undefer

from ktrans.contracts import wire
from ktrans.contracts.orchestrator import (
    CreateJobRequest,
    Failure,
    Job,
    JobOptions,
    JobState,
    ListJobsRequest,
    Phase,
    Progress,
    User,
)
from ktrans.contracts.translation import Wording
from ktrans.errors import ExistsError, InputError, LimitError, StateError, UsageError
from ktrans.imaging.images import FORMATS as IMAGE_FORMATS
from ktrans.orchestrator.database.courses import course_for, courses_of
from ktrans.orchestrator.database.fields import ID, known_id, missing, one_line
from ktrans.orchestrator.database.tables import JobRow, OrphanedBlobRow, UploadRow, UserRow, now
from ktrans.orchestrator.database.uploads import describe_upload, drop_if_unused, upload_for
from ktrans.orchestrator.database.wordings import check_wording
from ktrans.video.join import FORMATS as VIDEO_FORMATS
from ktrans.video.join import output_suffix

PAGE = 50
LARGEST_PAGE = 500
ACTIVE = JobRow.state.in_([state for state in JobState if state.active])


def job_for(session: Session, user: User, job_id: str, *, lock: bool = False, script: bool = False) -> JobRow:
    """Without a lock, ask for the script here, or a later read of it may be of a later revision."""
    query = select(JobRow).where(JobRow.id == known_id(job_id, "job"), JobRow.course_id.in_(courses_of(user)))
    query = query.options(undefer(JobRow.script)) if script else query
    if (row := session.scalar(query.with_for_update(of=JobRow) if lock else query)) is None:
        raise missing("job")
    return row


def describe_job(row: JobRow) -> Job:
    options = wire.loads(JobOptions, row.options)
    return Job(
        row.id,
        row.course_id,
        describe_upload(row.upload),
        options,
        row.state,
        row.created_at,
        f"{PurePosixPath(row.upload.name).stem}.{options.target_language}{row.output_suffix}",
        row.revision,
        row.rendered_revision,
        row.tracks,
        row.flagged_tracks,
        Progress(Phase(row.phase), row.done) if row.state is JobState.RUNNING and row.phase else None,
        Failure(row.failure_kind, row.failure or "") if row.state is JobState.FAILED and row.failure_kind else None,
    )


def create_job(session: Session, user: User, request: CreateJobRequest, most_queued: int) -> JobRow:
    """The request's options must have been checked."""
    _take_turn(session, user)
    upload = upload_for(session, user, request.upload_id)
    key = one_line(request.idempotency_key, "the idempotency key", required=False) or None
    # A client that starts over uploads its file again, so the content counts, and not the upload's id.
    digest = hashlib.sha256(wire.dumps(replace(request, upload_id=f"{upload.course_id}/{upload.digest}"))).hexdigest()
    if key and (earlier := session.scalar(select(JobRow).filter_by(user_id=user.id, idempotency_key=key))):
        if earlier.request_digest != digest:
            raise ExistsError("the idempotency key was used for a different request")
        return earlier
    check_wording(request.wording or Wording())
    _check_room(session, user, most_queued)
    row = JobRow(
        course_id=upload.course_id,
        upload=upload,
        user_id=user.id,
        queued_by=user.id,
        idempotency_key=key,
        request_digest=digest,
        options=wire.dumps(request.options),
        wording=wire.dumps(request.wording or Wording()),
        output_suffix=_suffix(upload, request.output_suffix.lower()),
        review=request.review,
        state=JobState.QUEUED,
    )
    session.add(row)
    session.flush()
    return row


def list_jobs(session: Session, user: User, request: ListJobsRequest) -> tuple[list[JobRow], str]:
    """A page's token is its last job's place, so jobs that come and go meanwhile shift nothing."""
    if request.page_size < 0:
        raise InputError("the page size is negative")
    size = min(request.page_size or PAGE, LARGEST_PAGE)
    courses = [course_for(session, user, request.course_id).id] if request.course_id else courses_of(user)
    query = select(JobRow).where(JobRow.course_id.in_(courses))
    if request.page_token:
        time, job_id = _place(request.page_token)
        query = query.where(or_(JobRow.created_at < time, and_(JobRow.created_at == time, JobRow.id < job_id)))
    rows = list(session.scalars(query.order_by(JobRow.created_at.desc(), JobRow.id.desc()).limit(size + 1)))
    last = rows[size - 1] if len(rows) > size else None
    return rows[:size], f"{last.created_at:%Y%m%dT%H%M%S.%f}Z-{last.id}" if last else ""


def queue_again(session: Session, user: User, job_id: str, most_queued: int) -> JobRow:
    _take_turn(session, user)
    row = job_for(session, user, job_id, lock=True)
    if row.state.active:
        raise StateError("the job is queued or running already")
    _check_room(session, user, most_queued)
    # A job that failed before its review must still have one.
    row.review = row.review and not row.revision
    row.state, row.run, row.queued_by, row.queued_at, row.phase = JobState.QUEUED, row.run + 1, user.id, now(), None
    return row


def cancel_job(row: JobRow) -> None:
    if row.state in (JobState.DONE, JobState.FAILED):
        raise StateError("the job has ended already")
    row.state = JobState.CANCELLED


def delete_job(session: Session, row: JobRow) -> list[str]:
    """Gives the prefixes of the blobs that are now orphaned."""
    session.delete(row)
    session.add(OrphanedBlobRow(prefix=row.prefix))
    session.flush()
    return [row.prefix, *drop_if_unused(session, row.upload_id)]


def _take_turn(session: Session, user: User) -> None:
    """Locks the user's row, which serialises the checks of their queue limit and idempotency keys."""
    session.get(UserRow, user.id, with_for_update={"key_share": True})


def _check_room(session: Session, user: User, most_queued: int) -> None:
    if (session.scalar(select(func.count()).where(ACTIVE, JobRow.queued_by == user.id)) or 0) >= most_queued:
        raise LimitError(f"you have {most_queued} jobs queued or running, which is the limit")


def _suffix(upload: UploadRow, asked: str) -> str:
    own, is_image = Path(upload.name), upload.start_nanos is None
    formats = IMAGE_FORMATS if is_image else VIDEO_FORMATS
    if asked and asked not in formats:
        raise UsageError(f"the output must end in one of {', '.join(formats)}")
    if is_image:
        return asked or (own.suffix.lower() if own.suffix.lower() in formats else ".png")
    return asked or output_suffix(own)


def _place(token: str) -> tuple[datetime, str]:
    time, _, job_id = token.partition("-")
    try:
        if ID.fullmatch(job_id) and time.endswith("Z"):
            return datetime.fromisoformat(time), job_id
    except ValueError:
        pass
    raise InputError("the page token is not one that ListJobs gave")
