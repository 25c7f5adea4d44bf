"""The compose step: translates a slide, lays it out, and makes a patch for each of its tracks."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from rapidfuzz import fuzz

from ktrans.contracts import wire
from ktrans.contracts.fusion import EraseRequest, EraseResponse, FuseRequest
from ktrans.contracts.geometry import Box
from ktrans.contracts.ocr import SegmentRequest
from ktrans.contracts.script import Slide, Track
from ktrans.contracts.style import DrawRequest, Ink, Painter, ReadStylesRequest, Style, Subject, TextStyle
from ktrans.contracts.text import Block, Doubt, DoubtKind, Role, TextRange
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import Passage, TranslateRequest, Translation
from ktrans.imaging.lines import surroundings
from ktrans.imaging.zones import in_foot, in_head
from ktrans.language.detection import writing_of
from ktrans.language.markup import inlined, plain
from ktrans.language.writing import is_wide, squeezed
from ktrans.parallel import each
from ktrans.pipeline.proofreading import leaves_ghost, proofread
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.stills import Stills

SURE_READING = 0.92
"""Mean confidence. A block between legible and this is translated, and flagged."""
READING_DOUBTS = {DoubtKind.UNSURE_READING}
NOT_ERASED = Doubt(DoubtKind.FAILED_READ_BACK, "cannot be erased cleanly")
BESIDE, SAME_WORDING = 1.0, 80
"""In line heights; and similarity, of 100."""
REMEMBERED = 40
"""Titles and footers, which show how the next slide's are aligned."""
PATCH_MARGIN = 4
"""Pixels, so that a moved patch can be resampled."""


@dataclass(frozen=True)
class Composition:
    tracks: list[Track]
    patch_keys: dict[int, str]
    source_language: str = ""
    model: str = ""


@dataclass(frozen=True)
class Composer:
    stages: Stages
    stills: Stills
    prefix: str
    """Of the job's blobs."""
    language: str
    painter: Painter
    known: list[TextStyle] = field(default_factory=list)
    """The lecture's styles, which grow with each slide that is read."""
    earlier: deque[Style] = field(default_factory=lambda: deque(maxlen=REMEMBERED))

    def translate(self, slide: Slide, tracks: Mapping[int, Track], request: TranslateRequest) -> Composition:
        """Read the slide's styles and translate it. Nothing is drawn."""
        own = [tracks[track_id] for track_id in slide.track_ids]
        prose = [track for track in own if track.block.role is Role.PROSE]
        changed = {track.id: replace(track, doubts=_reading_doubts(track)) for track in own}
        if not prose:
            return Composition(list(changed.values()), {})
        stills, subjects = self._subjects(slide, tracks)
        for track_id, subject in self._styled(stills, subjects).items():
            if track_id in changed:
                changed[track_id] = replace(changed[track_id], block=subject.block, style=subject.style)
        passages = [_passage(changed[track.id]) for track in prose]
        response = self.stages.translation.translate(replace(request, passages=passages))
        for track, translation in zip(prose, response.translations, strict=True):
            given = _is_given(track.block, translation.text, [other.block for other in prose])
            changed[track.id] = _with_translation(changed[track.id], Translation() if given else inlined(translation))
            if translation == Translation() and _is_other_script(track.block, response.source_language):
                changed[track.id] = replace(changed[track.id], doubts=[])
        return Composition(list(changed.values()), {}, response.source_language, response.model)

    def draw(self, slide: Slide, tracks: Mapping[int, Track]) -> Composition:
        """Erasing comes first, since no translation may flow over a block that has to stay."""
        own = {track_id: _undrawn(tracks[track_id]) for track_id in slide.track_ids}
        wanted = [track for track in own.values() if _is_translated(track)]
        if not wanted:
            return Composition(list(own.values()), {})
        stills, subjects = self._subjects(slide, tracks)
        if any(subject.style is None for subject in subjects.values()):
            subjects = self._styled(stills, subjects)
        sources = {track.id: stills[subjects[track.id].stills[0]] for track in wanted}

        def cleanly(track: Track) -> EraseResponse | None:
            block, still = subjects[track.id].block, sources[track.id]
            return None if leaves_ghost(block.lines, still, erasure := self._erased(track, block, still)) else erasure

        erased = {track.id: erasure for track, erasure in zip(wanted, each(cleanly, wanted), strict=True) if erasure}
        for track in (track for track in wanted if track.id not in erased):
            subjects[track.id] = replace(subjects[track.id], translation=None)
            own[track.id] = replace(track, doubts=[*track.doubts, NOT_ERASED])
        response = self.stages.style.draw(DrawRequest(stills, list(subjects.values()), self.language, self.painter))
        drawings, keys = dict(zip(subjects, response.drawings, strict=True)), {}
        for track in (track for track in wanted if track.id in erased):
            ink, painter, doubts = proofread(drawings[track.id], lambda request: self.stages.ocr.recognise(request))
            own[track.id] = replace(track, painter=painter, doubts=track.doubts + doubts)
            if ink:
                keys[track.id] = self._fuse(track, sources[track.id], erased[track.id], ink)
        for track in (track for track in own.values() if subjects[track.id].movable):
            still = stills[subjects[track.id].stills[0]]
            if ink := drawings[track.id].ink:
                keys[track.id] = self._fuse(track, still, self._erased(track, subjects[track.id].block, still), ink)
        return Composition(list(own.values()), keys)

    def _styled(self, stills: list[np.ndarray], subjects: dict[int, Subject]) -> dict[int, Subject]:
        request = ReadStylesRequest(stills, list(subjects.values()), list(self.known), list(self.earlier))
        response = self.stages.style.read_styles(request)
        self.known[:] = response.known
        pairs = list(zip(subjects.items(), response.styles, strict=True))
        self.earlier.extend(
            style for (_, subject), style in pairs if not subject.style and _is_furniture(subject.block, stills[0])
        )
        return {track_id: replace(subject, style=style) for (track_id, subject), style in pairs}

    def _segmented(self, track: Track) -> Block:
        """The lines of an editor, and those of a script of format 1, have not been through the segmenter."""
        block = track.block
        if all(line.segmentation for line in block.lines):
            return block
        found = self.stages.ocr.segment(SegmentRequest(self.stills.get(track.read_at), block.lines)).segmentations
        return replace(
            block, lines=[replace(line, segmentation=it) for line, it in zip(block.lines, found, strict=True)]
        )

    def _subjects(self, slide: Slide, tracks: Mapping[int, Track]) -> tuple[list[np.ndarray], dict[int, Subject]]:
        """Tracks of other slides that stand in this one are laid out too, so that their room is known."""
        times: dict[int, list[Nanos]] = {track_id: [tracks[track_id].read_at] for track_id in slide.track_ids}
        for scene in slide.scenes:
            for track_id in scene.track_ids:
                if scene.time not in times.setdefault(track_id, []):
                    times[track_id].append(scene.time)
        used = sorted({time for each in times.values() for time in each})
        subjects = {
            track.id: Subject(
                self._segmented(track),
                [used.index(time) for time in times[track.id]],
                track.style,
                track.translation if _is_translated(track) else None,
                track.id in slide.track_ids and _may_move(track),
            )
            for track in map(tracks.__getitem__, times)
        }
        return [self.stills.get(time) for time in used], subjects

    def _erased(self, track: Track, block: Block, still: np.ndarray) -> EraseResponse:
        box = surroundings(block.parts, Box.of(still))
        earlier = None if track.absent_at is None else self.stills.get(track.absent_at)[box.slices]
        return self.stages.fusion.erase(EraseRequest(box, still[box.slices], block.parts, earlier))

    def _fuse(self, track: Track, still: np.ndarray, erased: EraseResponse, ink: Ink) -> str:
        box = Box.union([erased.box, ink.box.grown(PATCH_MARGIN)]).aligned(2) & Box.of(still)
        patch = self.stages.fusion.fuse(FuseRequest(box, still[box.slices], track.block.lines, erased, ink)).patch
        return self.stages.blobs.keep(f"{self.prefix}/patches", wire.dumps(patch))


def _is_furniture(block: Block, still: np.ndarray) -> bool:
    """A title, a header or a footer."""
    at_an_end = in_head(block.box, Box.of(still)) or in_foot(block.box, Box.of(still))
    return at_an_end and block.role is Role.PROSE and not block.listed


def _is_translated(track: Track) -> bool:
    return bool(
        track.translation
        and track.translation.text.strip()
        and squeezed(plain(track.translation.text)) != squeezed(track.block.text)
    )


def _may_move(track: Track) -> bool:
    """What is flagged stays exactly as it was."""
    needs_none = track.translation and not (_is_translated(track) or track.translation.doubts or track.doubts)
    is_item = bool(track.block.marker and (needs_none or track.block.role is Role.VERBATIM))
    return track.block.is_display or is_item or bool(needs_none and len(track.block.lines) == 1)


def _is_given(block: Block, translation: str, blocks: list[Block]) -> bool:
    """Does the author's own translation stand right beside the block? A second one would only repeat it."""
    near, wanted = block.box.grown(BESIDE * block.line_height), squeezed(translation).casefold()
    return bool(wanted) and any(
        other.box.touches(near)
        and is_wide(other.text) != is_wide(block.text)
        and fuzz.ratio(squeezed(other.text).casefold(), wanted) > SAME_WORDING
        for other in blocks
    )


def _is_other_script(block: Block, source_language: str) -> bool:
    """No misreading makes Latin words of Chinese ones, so such a block needs no translation however it was read."""
    return bool(source_language) and is_wide(block.text) != (writing_of(source_language) == "CJK")


def _with_translation(track: Track, translation: Translation) -> Track:
    track = replace(track, translation=translation)
    if track.block.doubtful_join and _is_translated(track):
        doubt = Doubt(DoubtKind.UNSURE_READING, "may be part of a longer paragraph, or more than one")
        return replace(track, doubts=[*track.doubts, doubt])
    return track


def _undrawn(track: Track) -> Track:
    return replace(track, painter=None, doubts=[doubt for doubt in track.doubts if doubt.kind in READING_DOUBTS])


def _reading_doubts(track: Track) -> list[Doubt]:
    block = track.block
    if block.role is Role.VERBATIM or (block.role is Role.PROSE and block.confidence >= SURE_READING):
        return []
    if block.confidence >= SURE_READING:
        return [Doubt(DoubtKind.UNSURE_READING, "too small, smudged or overdrawn to be read surely")]
    return [Doubt(DoubtKind.UNSURE_READING, f"read with a confidence of {block.confidence:.2f}")]


def _passage(track: Track) -> Passage:
    assert track.style
    room = sum(line.length for line in track.block.lines) / track.style.size
    objects = [TextRange(found.start, found.end) for found in track.block.objects]
    emphasis, starts = [each.range for each in track.style.emphasis], [line.start for line in track.block.lines[1:]]
    return Passage(track.block.text, objects, emphasis, round(room, 1), starts)
