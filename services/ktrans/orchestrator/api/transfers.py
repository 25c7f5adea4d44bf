"""Takes uploads in, and gives files out."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from sqlalchemy import update

from ktrans.contracts.orchestrator import DownloadRequest, DownloadResponse, Upload, UploadMediaRequest, User
from ktrans.contracts.timing import SECOND
from ktrans.errors import InputError, LimitError, ServiceError, StateError
from ktrans.imaging.images import is_image, read_image
from ktrans.orchestrator.api.backend import Backend
from ktrans.orchestrator.database.jobs import describe_job, job_for
from ktrans.orchestrator.database.tables import UploadRow
from ktrans.orchestrator.database.uploads import begin_upload, describe_upload, drop_if_unused, upload_for
from ktrans.settings import Settings
from ktrans.storage.files import digest_of
from ktrans.video.source import open_video


def receive(backend: Backend, user: User, requests: Iterator[UploadMediaRequest]) -> Upload:
    first = next(requests, UploadMediaRequest())
    with backend.database.writing() as session:
        row = begin_upload(session, user, first.course_id, first.name, backend.settings.max_queued_jobs)
    try:
        with backend.transfers.taken(), backend.blobs.writing(row.key) as path:
            _write(chain([first], requests), path, backend.settings.max_upload_bytes)
            found = {**measure(path, backend.settings), "size": path.stat().st_size, "digest": digest_of(path)}
        with backend.database.writing() as session:
            session.execute(update(UploadRow).filter_by(id=row.id).values(found))
            return describe_upload(upload_for(session, user, row.id))
    except BaseException:
        with suppress(ServiceError), backend.database.writing() as session:
            drop_if_unused(session, row.id)
        backend.discard([row.prefix])
        raise


def measure(path: Path, settings: Settings) -> dict[str, int]:
    """The columns that describe a video or an image. What is neither, or is past a limit, is refused."""
    if is_image(path):
        height, width = read_image(path).rgb.shape[:2]
        times = {}
    else:
        video = open_video(path)
        width, height = video.width, video.height
        times = {"start_nanos": video.span.start, "end_nanos": video.span.end}
        if video.span.end - video.span.start > settings.max_video_seconds * SECOND:
            raise InputError(f"the video is longer than the limit of {settings.max_video_seconds:g} s")
    if width * height > settings.max_frame_pixels:
        raise InputError(f"it is {width}×{height}, past the limit of {settings.max_frame_pixels:,} pixels")
    return {"width": width, "height": height, **times}


def send(backend: Backend, user: User, request: DownloadRequest) -> Iterator[DownloadResponse]:
    with backend.database.reading() as session:
        row = job_for(session, user, request.job_id)
    if request.source:
        key, size, name, revision = row.upload.key, row.upload.size, row.upload.name, 0
    elif row.output_key:
        key, size, name, revision = (
            row.output_key,
            row.output_size,
            describe_job(row).output_name,
            row.rendered_revision,
        )
    else:
        raise StateError("the job has no output yet")
    if request.length < 0 or not 0 <= request.offset < size:
        raise InputError(f"the range is not within the file's {size} bytes")
    with backend.transfers.taken():
        for chunk in backend.blobs.stream(key, request.offset, min(size, request.offset + (request.length or size))):
            yield DownloadResponse(chunk, size, name, revision)


def _write(requests: Iterator[UploadMediaRequest], path: Path, most_bytes: int) -> None:
    with path.open("wb") as file:
        for request in requests:
            if file.tell() + len(request.data) > most_bytes:
                raise LimitError(f"the upload is past the limit of {most_bytes:,} bytes")
            file.write(request.data)
