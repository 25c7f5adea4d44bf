"""A video as the subject of a job."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ktrans.contracts import wire
from ktrans.contracts.fusion import Placement, RenderRequest
from ktrans.contracts.geometry import Box
from ktrans.contracts.keyframes import Keyframe, ScanRequest, ScanResponse
from ktrans.contracts.orchestrator import Phase, Progress
from ktrans.contracts.script import Script, Subtitle
from ktrans.contracts.timing import Appearance, Span
from ktrans.contracts.translation import TranslateRequest
from ktrans.pipeline.job import Report
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.stills import Stills
from ktrans.storage.files import digest_of, short_digest
from ktrans.subtitles.embedded import rewriter, translate_embedded
from ktrans.video.encoder import GOP_FRAMES
from ktrans.video.join import join
from ktrans.video.source import open_video

SEGMENT_FRAMES = 4 * GOP_FRAMES
"""40 s at 30 frames a second: little to encode again after an edit, and few encoders to start."""


class VideoSource:
    def __init__(self, stages: Stages, key: str, prefix: str, digest: str | None = None) -> None:
        self._stages, self._prefix, self.key = stages, prefix, key
        self.video = open_video(stages.blobs.file(key))
        self.digest, self.span = digest or digest_of(self.video.path), self.video.span
        self.picture = Box(0, 0, self.video.width, self.video.height)
        self.moving: list[Span] = []
        self.stills = Stills(stages.blobs, prefix, stages.keyframes, key)

    def scan(self) -> Iterator[ScanResponse]:
        self.moving = []
        for response in self.responses():
            for motion in response.motions:
                start = self.moving.pop().start if self.moving and self.moving[-1].end == motion.time else motion.time
                self.moving.append(Span(start, self.video.time_of(self.video.index_at(motion.time) + 1)))
            yield response

    def responses(self) -> Iterator[ScanResponse]:
        return self._stages.keyframes.scan(ScanRequest(self.key, self.span))

    def is_rendered(self, key: str) -> bool:
        return self._stages.blobs.has(key)

    def last_frame(self) -> Keyframe:
        return Keyframe(self.video.times[-1], self.stills.get(self.video.times[-1]), [])

    def subtitles(self, request: TranslateRequest) -> list[Subtitle]:
        return translate_embedded(self._stages.blobs.file(self.key), self._stages.translation, request)

    def write(self, placements: list[Placement], script: Script, output: Path, report: Report) -> None:
        starts = range(0, len(self.video.times), SEGMENT_FRAMES)
        spans = [Span(self.video.times[start], self.video.time_of(start + SEGMENT_FRAMES)) for start in starts]
        segments: list[str] = []
        pool = ThreadPoolExecutor(self._stages.settings.segments_at_once)
        try:
            for segment in pool.map(lambda span: self._render(span, placements, script.moving), spans):
                segments.append(segment)
                report(Progress(Phase.RENDERING, len(segments) / len(spans)))
        finally:
            pool.shutdown(cancel_futures=True)
        # A bucket's local copies do not last, so they are asked for only now.
        video, paths = open_video(self._stages.blobs.file(self.key)), [*map(self._stages.blobs.file, segments)]
        join(video, paths, output, rewriter(script.subtitles))

    def _render(self, span: Span, placements: list[Placement], moving: list[Span]) -> str:
        """A segment is stored under a hash of what it shows, so an edit elsewhere does not encode it again."""
        shown = [
            Placement(placement.patch_key, appearances)
            for placement in placements
            if (appearances := [_within(each, span) for each in placement.appearances if each.span.overlaps(span)])
        ]
        request = RenderRequest(self.key, span, [each for each in moving if each.overlaps(span)], shown, "")
        key = f"{self._prefix}/segments/{short_digest(wire.dumps(request))}.mp4"
        if not self.is_rendered(key):
            self._stages.fusion.render(replace(request, segment_key=key))
        return key


def _within(appearance: Appearance, span: Span) -> Appearance:
    before = [sample for sample in appearance.samples if sample.time <= span.start]
    return replace(appearance, samples=before[-1:] + [s for s in appearance.samples if span.start < s.time < span.end])
