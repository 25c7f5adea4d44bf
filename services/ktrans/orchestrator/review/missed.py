"""Makes a track of text that OCR missed, from a box that an editor drew round it."""

from dataclasses import replace
from itertools import accumulate, takewhile

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Point, shift
from ktrans.contracts.ocr import ReadRequest
from ktrans.contracts.script import Track
from ktrans.contracts.text import Block, Line
from ktrans.contracts.timing import SECOND, Appearance, Nanos, Sample, Span
from ktrans.errors import InputError
from ktrans.imaging.labels import mapped
from ktrans.language.writing import is_wide
from ktrans.orchestrator.review.editable_script import EditableScript
from ktrans.orchestrator.review.preview import PreviewRenderer
from ktrans.pipeline.stills import differences
from ktrans.script.edits import with_source

READABLE_HEIGHT = 96
"""In pixels. A lower box is enlarged, since text is most often missed for being small or faint."""
MARGIN = 32
"""In pixels. The detector passes over text that touches the edge."""
MOST_COVERED = 0.5
"""Of a block, or of the box. More than this, and the two would be erased and drawn over each other."""
MOST_CHANGED = 0.15
"""Of the box. A resting pointer changes less; text that comes or goes changes more."""


def track_in(
    preview: PreviewRenderer, script: EditableScript, time: Nanos, box: Box, source: str
) -> tuple[Track, list[Nanos]]:
    """The track, without style or translation, and the keyframes in which it is visible."""
    for entry in map(script.entries.__getitem__, script.track_ids_at(time)):
        if (entry.box & box).area > MOST_COVERED * min(entry.box.area, box.area):
            raise InputError("the box holds a block that was read already; correct that one instead")
    block = _read(preview, time, box) or _typed(box, source)
    times = _unchanged_keyframes(preview, script, time, box)
    track = Track(max(script.tracks, default=0) + 1, block, time, _appearances(script, times))
    return with_source(track, source) if source else track, times


def _read(preview: PreviewRenderer, time: Nanos, box: Box) -> Block | None:
    zoom = max(1.0, READABLE_HEIGHT / box.height)
    crop = cv2.resize(preview.stills.get(time)[box.slices], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    crop = cv2.normalize(crop, None, 0, 255, cv2.NORM_MINMAX)
    ground = np.median(crop, axis=(0, 1)).tolist()
    image = cv2.copyMakeBorder(crop, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_CONSTANT, value=ground)
    lines = [line for block in preview.stages.ocr.read(ReadRequest(image)).blocks for line in block.lines]
    if not lines:
        return None
    gap = "" if is_wide("".join(line.text for line in lines)) else " "
    starts = accumulate((len(line.text + gap) for line in lines), initial=0)
    back = shift(box.left, box.top) @ np.diag([1 / zoom, 1 / zoom, 1]) @ shift(-MARGIN, -MARGIN)
    placed = [replace(mapped(line, back), start=start) for line, start in zip(lines, starts, strict=False)]
    return Block(placed, gap.join(line.text for line in lines))


def _typed(box: Box, source: str) -> Block:
    if not source:
        raise InputError("nothing can be read in the box; type what it says")
    centres = [(at + 0.5) / len(source) for at in range(len(source))]
    return Block([Line(_points(box.corners), source, 1.0, centres)], source)


def _points(corners: np.ndarray) -> list[Point]:
    return [Point(x, y) for x, y in corners.tolist()]


def _unchanged_keyframes(preview: PreviewRenderer, script: EditableScript, time: Nanos, box: Box) -> list[Nanos]:
    """The run of the slide's keyframes, round this one, in which the box's pixels are unchanged."""
    times, still = [scene.time for scene in script.slide_at(time).scenes], preview.stills.get(time)

    def same(other: Nanos) -> bool:
        changes = differences(still, preview.stills.get(other), [box])
        return sum(change.area for change in changes) <= MOST_CHANGED * box.area

    at = times.index(time)
    return sorted([*takewhile(same, reversed(times[:at])), time, *takewhile(same, times[at + 1 :])])


def _appearances(script: EditableScript, times: list[Nanos]) -> list[Appearance]:
    """Copied, with fades and returns, from a track that is visible in the same keyframes, if there is one."""
    for track_id in script.keyframes[times[0]]:
        if [time for time, visible in script.keyframes.items() if track_id in visible] == times:
            return [
                replace(each, samples=[replace(sample, parts=[]) for sample in each.samples])
                for each in script.tracks[track_id].appearances
            ]
    upload = script.row.upload
    first, last = upload.start_nanos or 0, SECOND if upload.end_nanos is None else upload.end_nanos
    earlier = max((time for time in script.keyframes if time < times[0]), default=first - 1)
    later = min((time for time in script.keyframes if time > times[-1]), default=last)
    # A keyframe is taken once the picture has settled. The other tracks know when it changed.
    spans = [each.span for track in script.tracks.values() for each in track.appearances]
    start = max((span.start for span in spans if earlier < span.start <= times[0]), default=times[0])
    end = min((edge for span in spans for edge in (span.start, span.end) if times[-1] < edge < later), default=later)
    return [Appearance(Span(start, end), [Sample(start)])]
