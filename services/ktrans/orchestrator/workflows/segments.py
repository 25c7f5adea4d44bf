"""A video that is scanned in segments, several at once, each of them kept."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise
from threading import Event

from ktrans.contracts.checkpoints import ScannedKeyframe, ScannedSegment
from ktrans.contracts.keyframes import Keyframe, ScanRequest, ScanResponse
from ktrans.contracts.timing import SECOND, Nanos, Span
from ktrans.orchestrator.workflows.checkpoints import Checkpoints
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.video_source import VideoSource

RUN_UP = 10 * SECOND
"""A scan starts this long before its segment. It takes 7 s to learn what is footage, and to forget it."""
OVERLAP = 3 * SECOND
"""And it goes on for this long after, so that the seam can be put where neither scan has a keyframe."""


class SegmentedVideo(VideoSource):
    def __init__(self, stages: Stages, key: str, checkpoints: Checkpoints, digest: str | None = None) -> None:
        super().__init__(stages, key, checkpoints.prefix, digest)
        self._checkpoints = checkpoints

    def responses(self) -> Iterator[ScanResponse]:
        length = round(self._stages.settings.scan_seconds * SECOND)
        cuts = [self.span.start, *range(self.span.start + length, self.span.end - OVERLAP, length)]
        spans = [Span(start - RUN_UP, end + OVERLAP) for start, end in pairwise([*cuts, self.span.end])]
        with closing(self._scans(spans)) as segments:  # type: ignore[type-var]
            start, segment = self.span.start, next(segments)
            for cut, following in zip(cuts[1:], segments, strict=True):
                end = max(start, _seam(cut, segment, following))
                yield from self._replay(segment, Span(start, end))
                start, segment = end, following
            yield from self._replay(segment, Span(start, self.span.end))

    def is_rendered(self, key: str) -> bool:
        return self._checkpoints.holds("render", key)

    def _scans(self, spans: list[Span]) -> Iterator[ScannedSegment]:
        at_once, abandoned = self._stages.settings.segments_at_once, Event()
        coming: deque[Future[ScannedSegment]] = deque()
        with ThreadPoolExecutor(at_once) as pool:
            try:
                for span in spans:
                    coming.append(pool.submit(self._scan, ScanRequest(self.key, span), abandoned))
                    if len(coming) > at_once:
                        yield coming.popleft().result()
                while coming:
                    yield coming.popleft().result()
            finally:
                abandoned.set()

    def _scan(self, request: ScanRequest, abandoned: Event) -> ScannedSegment:
        def scan() -> ScannedSegment:
            found = ScannedSegment([], [])
            for response in self._stages.keyframes.scan(request):
                if abandoned.is_set():
                    raise CancelledError
                found.motions.extend(response.motions)
                if (keyframe := response.keyframe) and keyframe.time >= request.span.start + RUN_UP:
                    self.stills.keep(keyframe.time, keyframe.still)
                    found.keyframes.append(ScannedKeyframe(keyframe.time, keyframe.regions, keyframe.unsettled))
            return found

        return self._checkpoints.result("scan", request, ScannedSegment, scan)

    def _replay(self, segment: ScannedSegment, span: Span) -> Iterator[ScanResponse]:
        motions = deque(motion for motion in segment.motions if span.start <= motion.time < span.end)
        for found in segment.keyframes:
            if span.start <= found.time < span.end:
                before = []
                while motions and motions[0].time <= found.time:
                    before.append(motions.popleft())
                keyframe = Keyframe(found.time, self.stills.get(found.time), found.regions, found.unsettled)
                yield ScanResponse(found.time, before, keyframe)
        yield ScanResponse(span.end, list(motions))


def _seam(cut: Nanos, *segments: ScannedSegment) -> Nanos:
    """The time in the overlap that is furthest from any keyframe: two scans may place one a few frames apart."""
    times = {each.time for segment in segments for each in segment.keyframes if cut < each.time < cut + OVERLAP}
    start, end = max(pairwise(sorted({cut, cut + OVERLAP, *times})), key=lambda gap: gap[1] - gap[0])
    return (start + end) // 2
