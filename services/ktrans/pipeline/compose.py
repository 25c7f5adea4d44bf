"""The compose step: translates a slide, lays it out, and makes a patch for each of its tracks."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from ktrans.contracts import wire
from ktrans.contracts.fusion import EraseRequest, EraseResponse, FuseRequest
from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Slide, Track
from ktrans.contracts.style import DrawRequest, Ink, Painter, ReadStylesRequest, Subject
from ktrans.contracts.text import Doubt, DoubtKind, Role
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import Passage, TranslateRequest
from ktrans.imaging.lines import surroundings
from ktrans.language.writing import squeezed
from ktrans.pipeline.proofreading import leaves_ghost, proofread
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.stills import Stills

SURE_READING = 0.92
"""Mean confidence. A block between legible and this is translated, and flagged."""
READING_DOUBTS = {DoubtKind.UNSURE_READING}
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
    eraser: Executor

    def translate(self, slide: Slide, tracks: Mapping[int, Track], request: TranslateRequest) -> Composition:
        """Read the slide's styles and translate it. Nothing is drawn."""
        own = [tracks[track_id] for track_id in slide.track_ids]
        prose = [track for track in own if track.block.role is Role.PROSE]
        changed = {track.id: replace(track, doubts=_reading_doubts(track)) for track in own}
        if not prose:
            return Composition(list(changed.values()), {})
        stills, subjects = self._subjects(slide, tracks)
        styles = self.stages.style.read_styles(ReadStylesRequest(stills, list(subjects.values()))).styles
        for track_id, style in zip(subjects, styles, strict=True):
            if track_id in changed:
                changed[track_id] = replace(changed[track_id], style=style)
        passages = [_passage(changed[track.id]) for track in prose]
        response = self.stages.translation.translate(replace(request, passages=passages))
        for track, translation in zip(prose, response.translations, strict=True):
            changed[track.id] = replace(changed[track.id], translation=translation)
        return Composition(list(changed.values()), {}, response.source_language, response.model)

    def draw(self, slide: Slide, tracks: Mapping[int, Track]) -> Composition:
        """Erase runs beside style."""
        own = {track_id: _undrawn(tracks[track_id]) for track_id in slide.track_ids}
        wanted = [track for track in own.values() if _is_translated(track)]
        if not wanted:
            return Composition(list(own.values()), {})
        stills, subjects = self._subjects(slide, tracks)
        sources = {track.id: stills[subjects[track.id].stills[0]] for track in wanted}
        erased = {track.id: self.eraser.submit(self._erase, track, sources[track.id]) for track in wanted}
        if any(subject.style is None for subject in subjects.values()):
            styles = self.stages.style.read_styles(ReadStylesRequest(stills, list(subjects.values()))).styles
            subjects = {
                at: replace(subject, style=style) for (at, subject), style in zip(subjects.items(), styles, strict=True)
            }
        response = self.stages.style.draw(DrawRequest(stills, list(subjects.values()), self.language, self.painter))
        drawings, keys = dict(zip(subjects, response.drawings, strict=True)), {}
        for track in wanted:
            ink, painter, doubts = proofread(drawings[track.id], lambda request: self.stages.ocr.recognise(request))
            if ink and leaves_ghost(track.block.lines, sources[track.id], erased[track.id].result()):
                ink, painter, doubts = None, None, [Doubt(DoubtKind.FAILED_READ_BACK, "cannot be erased cleanly")]
            own[track.id] = replace(track, painter=painter, doubts=track.doubts + doubts)
            if ink:
                keys[track.id] = self._fuse(track, sources[track.id], erased[track.id].result(), ink)
        return Composition(list(own.values()), keys)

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
                track.block,
                [used.index(time) for time in times[track.id]],
                track.style,
                track.translation if _is_translated(track) else None,
            )
            for track in map(tracks.__getitem__, times)
        }
        return [self.stills.get(time) for time in used], subjects

    def _erase(self, track: Track, still: np.ndarray) -> EraseResponse:
        box = surroundings(track.block.lines, Box.of(still))
        earlier = None if track.absent_at is None else self.stills.get(track.absent_at)[box.slices]
        return self.stages.fusion.erase(EraseRequest(box, still[box.slices], track.block.lines, earlier))

    def _fuse(self, track: Track, still: np.ndarray, erased: EraseResponse, ink: Ink) -> str:
        box = Box.union([erased.box, ink.box.grown(PATCH_MARGIN)]).aligned(2) & Box.of(still)
        patch = self.stages.fusion.fuse(FuseRequest(box, still[box.slices], track.block.lines, erased, ink)).patch
        return self.stages.blobs.keep(f"{self.prefix}/patches", wire.dumps(patch))


def _is_translated(track: Track) -> bool:
    return bool(
        track.translation
        and track.translation.text.strip()
        and squeezed(track.translation.text) != squeezed(track.block.text)
    )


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
    return Passage(
        track.block.text, track.block.formulas, [each.range for each in track.style.emphasis], round(room, 1)
    )
