"""The stills of a job's keyframes, kept in the blob store, and the search among them for a page seen before."""

from functools import lru_cache

import cv2
import numpy as np

from ktrans.contracts import wire
from ktrans.contracts.geometry import Box
from ktrans.contracts.keyframes import GrabRequest, GrabResponse, KeyframesStage
from ktrans.contracts.timing import Nanos
from ktrans.imaging.pixels import strongest
from ktrans.storage.blobs import BlobStore

THUMBNAIL = (64, 36)
THUMBNAIL_NOISE = 4
"""Levels."""
SAME_PAGE = 0.01
"""The share of a thumbnail that may differ, as under a resting pointer."""
SHARP = 64
"""Levels. Two encodings of one page differ by less, but for specks."""
FAINT = 16


class Stills:
    def __init__(
        self, blobs: BlobStore, prefix: str, keyframes: KeyframesStage | None = None, video_key: str = ""
    ) -> None:
        self._blobs, self._prefix, self._keyframes, self._video_key = blobs, prefix, keyframes, video_key
        self._thumbnails: dict[Nanos, np.ndarray] = {}
        self.get = lru_cache(maxsize=3)(self._get)

    def put(self, time: Nanos, still: np.ndarray) -> None:
        """Store a keyframe's still, and index it so that its page is recognised if it returns."""
        self.keep(time, still)
        self._thumbnails[time] = _thumbnail(still)

    def keep(self, time: Nanos, still: np.ndarray) -> None:
        if not self._blobs.has(self._key(time)):
            self._blobs.put(self._key(time), wire.dumps(GrabResponse(still)))

    def has(self, time: Nanos) -> bool:
        return self._blobs.has(self._key(time))

    def _key(self, time: Nanos) -> str:
        return f"{self._prefix}/stills/{time}"

    def _get(self, time: Nanos) -> np.ndarray:
        if self._keyframes and not self._blobs.has(self._key(time)):
            return self._keyframes.grab(GrabRequest(self._video_key, time)).still
        return wire.loads(GrabResponse, self._blobs.get(self._key(time))).still

    def seen_before(self, still: np.ndarray, moving: list[Box]) -> Nanos | None:
        """The latest of the earlier keyframes that look most like this still, apart from what is moving."""
        if not self._thumbnails:
            return None
        counted = np.ones(THUMBNAIL[::-1], bool)
        scale = np.divide(THUMBNAIL, still.shape[1::-1])
        for box in moving:
            counted[Box.around(box.corners * scale).slices] = False
        earlier = np.array(list(self._thumbnails.values()), np.int16)
        counts = (np.abs(earlier - _thumbnail(still)) > THUMBNAIL_NOISE)[:, counted].sum(axis=1)
        best = len(counts) - 1 - int(counts[::-1].argmin())
        return (
            list(self._thumbnails)[best] if counts[best] <= SAME_PAGE * counted.sum() and counted.mean() > 0.5 else None
        )


def differences(still: np.ndarray, other: np.ndarray, regions: list[Box]) -> list[Box]:
    """Boxes round whatever differs by more than coding noise, within the regions."""
    boxes = []
    for region in regions:
        difference = strongest(cv2.absdiff(still[region.slices], other[region.slices]))
        differs = (cv2.medianBlur(difference, 3) > SHARP / 2) & (difference > SHARP) | (
            cv2.blur(difference, (9, 9)) > FAINT
        )
        stats = cv2.connectedComponentsWithStats(cv2.dilate(differs.view(np.uint8), np.ones((5, 15), np.uint8)))[2]
        boxes += [Box(x, y, x + w, y + h).moved(region.left, region.top) for x, y, w, h, _ in stats[1:].tolist()]
    return boxes


def _thumbnail(still: np.ndarray) -> np.ndarray:
    return cv2.resize(cv2.cvtColor(still, cv2.COLOR_RGB2GRAY), THUMBNAIL, interpolation=cv2.INTER_AREA)
