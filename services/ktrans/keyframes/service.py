"""The keyframes stage."""

from collections.abc import Iterator

from ktrans.contracts.keyframes import (
    FollowRequest,
    FollowResponse,
    GrabRequest,
    GrabResponse,
    ScanRequest,
    ScanResponse,
)
from ktrans.keyframes.follow import follow
from ktrans.keyframes.scan import scan
from ktrans.storage.blobs import BlobStore
from ktrans.video.source import Video, open_video


class KeyframesService:
    def __init__(self, blobs: BlobStore) -> None:
        self._blobs = blobs

    def scan(self, request: ScanRequest) -> Iterator[ScanResponse]:
        return scan(self._video(request.video_key), request.span)

    def grab(self, request: GrabRequest) -> GrabResponse:
        return GrabResponse(self._video(request.video_key).still(request.time))

    def follow(self, request: FollowRequest) -> FollowResponse:
        return FollowResponse(follow(self._video(request.video_key), request.walks))

    def _video(self, key: str) -> Video:
        return open_video(self._blobs.file(key))
