"""A job's script, opened for review.

Decoding a long script takes longer than drawing a slide. So it stays a message here, each track is decoded once
for as long as its bytes are the same, and an edit replaces only its own tracks.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from ktrans.contracts import wire
from ktrans.contracts.geometry import Box
from ktrans.contracts.orchestrator import JobOptions
from ktrans.contracts.script import FORMAT_VERSION, Scene, Script, Slide, Track
from ktrans.contracts.style import Painter
from ktrans.contracts.text import Role
from ktrans.contracts.timing import Nanos
from ktrans.language.markup import parsed
from ktrans.orchestrator.database.fields import missing
from ktrans.orchestrator.database.scripts import encoded_script, store_encoded
from ktrans.orchestrator.database.tables import JobRow
from ktrans.script.checks import checked
from ktrans.script.edits import translation_of
from ktrans.script.ignoring import Ignored

CACHED_BYTES = 8 << 20
"""Of encoded tracks: about ten long lectures."""
CACHED_SLIDES = 4096


@dataclass(frozen=True)
class Entry:
    track: Track
    box: Box
    version: str
    """A digest of all but what drawing found out."""
    wording: str
    """A digest of the source and the translation."""
    size: int


class EditableScript:
    def __init__(self, row: JobRow, ignored: Ignored) -> None:
        self.row, self.options, self._ignored = row, wire.loads(JobOptions, row.options), ignored
        self._message = _message_of(row)
        self.source_language: str = self.options.source_language or self._message.source_language
        self.painter = Painter(self._message.painter or Painter.AUTO.value)
        self._index()

    def _index(self) -> None:
        self.entries = {each.id: _entry(each.SerializeToString()) for each in self._message.tracks}
        self.tracks = {at: entry.track for at, entry in self.entries.items()}
        self.slides = [_slide(each.SerializeToString()) for each in self._message.slides]
        self.shown = {
            at for at, entry in self.entries.items() if entry.track.appearances and not self._ignored.hides(entry.box)
        }
        self.__dict__.pop("keyframes", None)

    @cached_property
    def keyframes(self) -> dict[Nanos, list[int]]:
        """In time order, each with the tracks that are visible in it and are not ignored."""
        found = {scene.time: list(scene.track_ids) for slide in self.slides for scene in slide.scenes}
        for track in self.tracks.values():
            if track.id not in found.setdefault(track.read_at, []):
                found[track.read_at].append(track.id)
        return {time: sorted(self.shown.intersection(found[time]), key=self._place) for time in sorted(found)}

    def track_ids_at(self, time: Nanos) -> list[int]:
        if time not in self.keyframes:
            raise missing("keyframe")
        return self.keyframes[time]

    def prose(self) -> list[tuple[Nanos, Track]]:
        """Each prose track once, in reading order, with the time of its first keyframe."""
        first: dict[int, Nanos] = {}
        for time, track_ids in self.keyframes.items():
            for at in track_ids:
                first.setdefault(at, time)
        return [(time, self.tracks[at]) for at, time in first.items() if self.tracks[at].block.role is Role.PROSE]

    def slides_of(self, track_ids: Iterable[int]) -> list[Slide]:
        """Those that draw these tracks."""
        wanted = set(track_ids)
        return [slide for slide in self.slides if not wanted.isdisjoint(slide.track_ids)]

    def slide_at(self, time: Nanos) -> Slide:
        for slide in self.slides:
            if any(scene.time == time for scene in slide.scenes):
                return slide
        raise missing("keyframe")

    def twins_of(self, track: Track) -> list[Track]:
        others = (self.tracks[at] for at in sorted(self.shown - {track.id}))
        return [other for other in others if other.block.text == track.block.text]

    def version_at(self, time: Nanos) -> str:
        return _digest("".join(self.entries[at].version for at in self.track_ids_at(time)).encode())

    def wording_at(self, time: Nanos) -> str:
        return _digest("".join(self.entries[at].wording for at in self.track_ids_at(time)).encode())

    def put(self, tracks: list[Track]) -> None:
        """Replace the tracks that have these ids. They must show where and when the old ones did."""
        _check(tracks)
        places = {track_id: place for place, track_id in enumerate(self.entries)}
        for track in tracks:
            message = self._message.tracks[places[track.id]]
            message.CopyFrom(wire.to_message(track))
            self.entries[track.id] = _entry(message.SerializeToString())
            self.tracks[track.id] = self.entries[track.id].track

    def add(self, track: Track, times: list[Nanos]) -> None:
        """A new track, which is visible in these keyframes of one slide."""
        _check([track])
        slide = self.slide_at(track.read_at)
        scenes = [Scene(s.time, s.track_ids + [track.id] * (s.time in times)) for s in slide.scenes]
        grown = replace(slide, scenes=scenes, track_ids=[*slide.track_ids, track.id])
        self._message.slides[self.slides.index(slide)].CopyFrom(wire.to_message(grown))
        self._message.tracks.append(wire.to_message(track))
        self._index()

    def remove(self, track_id: int) -> None:
        del self._message.tracks[list(self.entries).index(track_id)]
        for slide in self._message.slides:
            for holder in (slide, *slide.scenes):
                if track_id in holder.track_ids:
                    holder.track_ids.remove(track_id)
        self._index()

    def save(self) -> None:
        """Write it to its row, which must be locked. The caller increments the revision."""
        store_encoded(self.row, self._message.SerializeToString(deterministic=True), self.tracks.values())

    def _place(self, track_id: int) -> tuple[int, int]:
        box = self.entries[track_id].box
        return box.top, box.left


def source_language_of(row: JobRow) -> str:
    return str(_message_of(row).source_language)


def has_text_in(row: JobRow, ignored: Ignored) -> bool:
    """It decodes no track, since it is asked of all of a course's jobs at once."""
    for track in _message_of(row).tracks:
        corners = np.array([(point.x, point.y) for line in track.block.lines for point in line.quad])
        if track.appearances and ignored.hides(Box.around(corners)):
            return True
    return False


def _message_of(row: JobRow) -> Any:
    return wire.message_class(Script).FromString(encoded_script(row))


def _check(tracks: list[Track]) -> None:
    checked(Script(FORMAT_VERSION, "", "", tracks=tracks, slides=[Slide([], [track.id for track in tracks])]))


@cached(LRUCache(CACHED_BYTES, lambda entry: entry.size), key=lambda data: data, lock=Lock())
def _entry(data: bytes) -> Entry:
    message = wire.message_class(Track).FromString(data)
    track = wire.from_message(Track, message)
    message.ClearField("doubts")
    message.ClearField("painter")
    wording = _digest(f"{track.block.text}\0{parsed(translation_of(track))[0]}".encode())
    return Entry(track, track.block.box, _digest(message.SerializeToString(deterministic=True)), wording, len(data))


@lru_cache(maxsize=CACHED_SLIDES)
def _slide(data: bytes) -> Slide:
    return wire.loads(Slide, data)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
