"""The fusion stage."""

from ktrans.contracts import wire
from ktrans.contracts.fusion import (
    EraseRequest,
    EraseResponse,
    FuseRequest,
    FuseResponse,
    Patch,
    RenderRequest,
    RenderResponse,
)
from ktrans.errors import InputError
from ktrans.fusion.erase import erase
from ktrans.fusion.fuse import fuse
from ktrans.fusion.render import render
from ktrans.storage.blobs import BlobStore
from ktrans.video.source import open_video


class FusionService:
    def __init__(self, blobs: BlobStore) -> None:
        self._blobs = blobs

    def erase(self, request: EraseRequest) -> EraseResponse:
        shape = (request.box.height, request.box.width, 3)
        if any(image is not None and image.shape != shape for image in (request.crop, request.earlier)):
            raise InputError("a crop must be RGB, and fill its box")
        return erase(request)

    def fuse(self, request: FuseRequest) -> FuseResponse:
        return FuseResponse(fuse(request))

    def render(self, request: RenderRequest) -> RenderResponse:
        video = open_video(self._blobs.file(request.video_key))
        with self._blobs.writing(request.segment_key) as path:
            return render(video, request, lambda key: wire.loads(Patch, self._blobs.get(key)), path)
