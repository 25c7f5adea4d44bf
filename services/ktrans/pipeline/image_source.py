"""A still image as the subject of a job: a video of one frame."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ktrans.contracts import wire
from ktrans.contracts.fusion import Patch, Placement
from ktrans.contracts.geometry import Box
from ktrans.contracts.keyframes import Keyframe, Motion, ScanResponse
from ktrans.contracts.script import Script, Subtitle
from ktrans.contracts.timing import SECOND, Span
from ktrans.contracts.translation import TranslateRequest
from ktrans.imaging.images import read_image, write_image
from ktrans.pipeline.job import Report
from ktrans.pipeline.stills import Stills
from ktrans.storage.blobs import BlobStore
from ktrans.storage.files import digest_of


class ImageSource:
    def __init__(self, blobs: BlobStore, key: str, prefix: str) -> None:
        self._blobs, self.key = blobs, key
        self._image = read_image(blobs.file(key))
        self.digest, self.span = digest_of(blobs.file(key)), Span(0, SECOND)
        self.picture = Box.of(self._image.rgb)
        self.moving: list[Span] = []
        self.stills = Stills(blobs, prefix)
        self.stills.keep(0, self._image.rgb)

    def scan(self) -> Iterator[ScanResponse]:
        frame = self.last_frame()
        yield ScanResponse(self.span.end, [Motion(0, frame.regions)], frame)

    def last_frame(self) -> Keyframe:
        return Keyframe(0, self._image.rgb, [self.picture])

    def subtitles(self, request: TranslateRequest) -> list[Subtitle]:
        return []

    def write(self, placements: list[Placement], script: Script, output: Path, report: Report) -> None:
        patches = [wire.loads(Patch, self._blobs.get(each.patch_key)) for each in placements if each.appearances]
        write_image(self._image, patched(self._image.rgb, patches), output)


def patched(still: np.ndarray, patches: list[Patch]) -> np.ndarray:
    """The still with these patches applied where their text was read."""
    result = still.copy()
    for patch in patches:
        cv2.copyTo(patch.background, patch.strokes, result[patch.box.slices])
    for patch in patches:
        alpha, place = patch.ink[..., 3] / np.float32(255), result[patch.box.slices]
        place[:] = cv2.blendLinear(cv2.cvtColor(patch.ink, cv2.COLOR_RGBA2RGB), place, alpha, 1 - alpha)
    return result
