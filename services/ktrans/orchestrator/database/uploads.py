"""The records of uploads."""

from datetime import timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ktrans.contracts.orchestrator import Upload, User
from ktrans.contracts.timing import Span
from ktrans.errors import LimitError
from ktrans.orchestrator.database.courses import course_for, courses_of
from ktrans.orchestrator.database.fields import known_id, missing, one_line
from ktrans.orchestrator.database.tables import JobRow, OrphanedBlobRow, UploadRow, now

UNUSED_LIFE = timedelta(days=1)
UNUSED = ~exists().where(JobRow.upload_id == UploadRow.id)


def describe_upload(row: UploadRow) -> Upload:
    span = None if row.start_nanos is None or row.end_nanos is None else Span(row.start_nanos, row.end_nanos)
    return Upload(row.id, row.name, row.size, row.width, row.height, span)


def begin_upload(session: Session, user: User, course_id: str, name: str, most_unused: int) -> UploadRow:
    """The record is written before the blob, so that a crash leaves no blob without a record."""
    course = course_for(session, user, course_id, lock=True)
    if (session.scalar(select(func.count()).where(UploadRow.user_id == user.id, UNUSED)) or 0) >= most_unused:
        raise LimitError(f"you have {most_unused} uploads that no job uses, which is the limit")
    name = name.replace("\\", "/").rpartition("/")[2]
    session.add(row := UploadRow(course_id=course.id, user_id=user.id, name=one_line(name, "the file's name")))
    session.flush()
    return row


def upload_for(session: Session, user: User, upload_id: str) -> UploadRow:
    """Locked, so that deleting its last job cannot delete it while a new job is being created."""
    query = select(UploadRow).where(
        UploadRow.id == known_id(upload_id, "upload"),
        UploadRow.course_id.in_(courses_of(user)),
        UploadRow.digest.is_not(None),
    )
    if (row := session.scalar(query.with_for_update())) is None:
        raise missing("upload")
    return row


def drop_if_unused(session: Session, upload_id: str) -> list[str]:
    """Gives the prefixes of the blobs that are now orphaned."""
    row = session.get(UploadRow, upload_id, with_for_update=True)
    if row is None or session.scalar(select(exists().where(JobRow.upload_id == upload_id))):
        return []
    session.delete(row)
    session.add(OrphanedBlobRow(prefix=row.prefix))
    return [row.prefix]


def drop_abandoned(session: Session) -> None:
    for upload_id in session.scalars(
        select(UploadRow.id).where(UploadRow.created_at < now() - UNUSED_LIFE, UNUSED)
    ).all():
        drop_if_unused(session, upload_id)
