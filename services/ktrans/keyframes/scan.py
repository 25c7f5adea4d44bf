"""One pass over a span of video."""

from collections.abc import Iterator

import numpy as np

from ktrans.contracts.keyframes import Keyframe, Motion, ScanResponse
from ktrans.contracts.timing import SECOND, Span
from ktrans.keyframes.motion import MotionDetector
from ktrans.keyframes.settling import Settler
from ktrans.keyframes.skipping import Skipper
from ktrans.video.source import Video

REPORT_INTERVAL = 5 * SECOND


def scan(video: Video, span: Span) -> Iterator[ScanResponse]:
    indices = video.indices(span)
    motions: list[Motion] = []
    reported_at = span.start
    skipper = Skipper(video, indices)
    for index, frame in video.decode(skipper):
        time, until, last = video.times[index], video.time_of(index + 1), index == indices[-1]
        planes = [video.colour.eight_bit(plane) for plane in frame]
        if index == indices[0]:
            detector = MotionDetector(planes, video.colour)
            settler = Settler(detector.grid, time, planes[0])
            changed: np.ndarray | None = np.ones(detector.grid.shape, bool)
        else:
            changed = detector.changed_cells(planes)
        if changed is not None:
            settler.note(time, changed)
            motions.append(Motion(time, detector.grid.boxes(changed)))
        regions = settler.regions(until, planes[0], detector.sharp, last=last)
        skipper.passed(index, at_rest=changed is None and settler.at_rest)
        until, last = video.time_of(skipper.following), skipper.following == indices.stop
        if regions or last or until - reported_at >= REPORT_INTERVAL:
            keyframe = Keyframe(time, video.colour.rgb(frame), regions, settler.unsettled()) if regions else None
            yield ScanResponse(until, motions, keyframe)
            motions, reported_at = [], until
