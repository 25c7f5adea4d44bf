"""Renders one segment. Only frames that differ from the one before are decoded and painted."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path

import av

from ktrans.contracts.fusion import Patch, Placement, RenderRequest, RenderResponse
from ktrans.contracts.geometry import Box
from ktrans.contracts.timing import Nanos, Sample
from ktrans.errors import InputError
from ktrans.fusion.painter import Canvas, Stamp
from ktrans.video.encoder import encode_segment
from ktrans.video.source import Video


def render(video: Video, request: RenderRequest, load: Callable[[str], Patch], path: Path) -> RenderResponse:
    frames = video.indices(request.span)
    if not frames:
        raise InputError("the span holds no frame")
    starts = _changing_frames(video, request, frames)
    encode_segment(video, _runs(video, request.placements, load, starts, frames.stop), path)
    return RenderResponse(len(frames), len(starts))


def _changing_frames(video: Video, request: RenderRequest, frames: range) -> list[int]:
    changing = {frames.start}
    for span in request.moving:
        changing.update(video.indices(span))
    for appearance in (appearance for placement in request.placements for appearance in placement.appearances):
        shown = video.indices(appearance.span)
        changing.update((shown.start, shown.stop), (video.index_at(sample.time) for sample in appearance.samples))
    return sorted(index for index in changing if index in frames)


def _runs(
    video: Video, placements: list[Placement], load: Callable[[str], Patch], starts: list[int], end: int
) -> Iterator[tuple[av.VideoFrame, int]]:
    picture = Box(0, 0, video.width, video.height)
    canvas = Canvas(video.colour)
    stamps: dict[int, Stamp] = {}
    for (index, planes), following in zip(video.decode(starts), [*starts[1:], end], strict=True):
        samples = {
            at: sample
            for at, placement in enumerate(placements)
            if (sample := sample_at(placement, video.times[index]))
        }
        stamps = {at: stamps.get(at) or Stamp(load(placements[at].patch_key), video.colour, picture) for at in samples}
        frame, target = video.frame(planes)
        canvas.paint(planes, [(stamps[at], sample) for at, sample in samples.items()], target)
        yield frame, following - index


def sample_at(placement: Placement, time: Nanos) -> Sample | None:
    for appearance in placement.appearances:
        if appearance.span.start <= time < appearance.span.end:
            at = bisect_right(appearance.samples, time, key=lambda sample: sample.time)
            sample = appearance.samples[at - 1] if at else Sample(time)
            return sample if sample.opacity else None
    return None
