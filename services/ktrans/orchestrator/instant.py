"""Translates one image while its caller waits."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ktrans import wire
from ktrans.blobs import BlobStore
from ktrans.contracts.orchestrator import TranslateImageRequest, TranslateImageResponse, User
from ktrans.errors import InputError, LimitError
from ktrans.images import is_image
from ktrans.orchestrator.backend import Backend
from ktrans.orchestrator.durable.checkpoints import JobStages
from ktrans.orchestrator.durable.run import pipeline_options
from ktrans.orchestrator.job import Job
from ktrans.orchestrator.picture import Picture
from ktrans.orchestrator.records.courses import course_for
from ktrans.orchestrator.records.tables import new_id
from ktrans.orchestrator.records.wordings import get_wording
from ktrans.orchestrator.transfers import measure

MOST_BYTES = 32 << 20


def translate_image(backend: Backend, user: User, request: TranslateImageRequest) -> TranslateImageResponse:
    """No stage reads an image's blobs, so they stay on this machine. Only the wording is shared."""
    with backend.database.reading() as session:
        course = course_for(session, user, request.course_id)
        options = backend.checked(request.options)
        wording = wire.dumps(get_wording(session, course.id, options.target_language))
    if len(request.image) > (most := min(MOST_BYTES, backend.settings.max_upload_bytes)):
        raise LimitError(f"the image is past the limit of {most:,} bytes")
    wording_key = backend.blobs.keep(f"{course.prefix}/wording", wording)
    with backend.images.taken(), TemporaryDirectory() as folder:
        blobs, output = BlobStore(Path(folder)), Path(folder, "output.png")
        blobs.put("source", request.image)
        if not is_image(blobs.file("source")):
            raise InputError("it is not a PNG, JPEG, WebP, BMP or TIFF image")
        measure(blobs.file("source"), backend.settings)
        job = Job(JobStages(backend.stages, blobs, new_id()), Picture(blobs, "source", "work"), "work")
        script = job.read(pipeline_options(options, wording_key))
        job.write(script, output)
        return TranslateImageResponse(output.read_bytes(), script)
