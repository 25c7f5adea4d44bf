"""Translates one image while its caller waits."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ktrans.contracts import wire
from ktrans.contracts.orchestrator import TranslateImageRequest, TranslateImageResponse, User
from ktrans.errors import InputError, LimitError
from ktrans.imaging.images import is_image
from ktrans.orchestrator.api.backend import Backend
from ktrans.orchestrator.api.transfers import measure
from ktrans.orchestrator.database.courses import course_for
from ktrans.orchestrator.database.tables import new_id
from ktrans.orchestrator.database.wordings import get_wording
from ktrans.orchestrator.workflows.checkpoints import JobStages
from ktrans.pipeline.image_source import ImageSource
from ktrans.pipeline.job import Pipeline
from ktrans.storage.blobs import BlobStore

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
        pipeline = Pipeline(JobStages(backend.stages, blobs, new_id()), ImageSource(blobs, "source", "work"), "work")
        script = pipeline.read(options, wording_key)
        pipeline.write(script, output)
        return TranslateImageResponse(output.read_bytes(), script)
