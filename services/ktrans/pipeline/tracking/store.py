"""The record of a job's tracks and slides while it is being read."""

from dataclasses import dataclass, field, replace

from ktrans.contracts.geometry import IDENTITY, Box
from ktrans.contracts.script import Scene, Slide, Track
from ktrans.contracts.text import Block, Role
from ktrans.contracts.timing import SECOND, Appearance, Nanos, Sample, Span
from ktrans.pipeline.tracking.matching import TrackTemplate
from ktrans.pipeline.tracking.timelines import thinned

GLIMPSE = SECOND // 2
"""A provisional track that ends within this time is dropped: it was read while still being drawn."""


@dataclass(eq=False)
class ActiveTrack:
    """A track's appearance that has not ended yet."""

    track_id: int
    template: TrackTemplate
    samples: list[Sample]
    checked_at: Nanos
    """The last keyframe at which its last sample was confirmed."""
    provisional: bool = False
    """It was read beside something that was still changing, and may be only the start of its block."""

    @property
    def now(self) -> Sample:
        return self.samples[-1]

    @property
    def is_followed(self) -> bool:
        """Only what may be drawn is followed frame by frame. For other text, rough times will do."""
        return self.template.block.role is Role.PROSE or self.template.block.is_display

    @property
    def box(self) -> Box:
        return self.now.transform.bounds(self.template.block.box)


@dataclass
class TrackStore:
    tracks: dict[int, Track] = field(default_factory=dict)
    slides: list[Slide] = field(default_factory=list)
    active: list[ActiveTrack] = field(default_factory=list)
    scenes: dict[Nanos, Scene] = field(default_factory=dict)
    open_slide: Slide = field(default_factory=lambda: Slide([], []))
    _last_id: int = 0

    def add_track(self, block: Block, read_at: Nanos, absent_at: Nanos | None) -> int:
        self._last_id += 1
        self.tracks[self._last_id] = Track(self._last_id, block, read_at, [], absent_at)
        self.open_slide.track_ids.append(self._last_id)
        return self._last_id

    def add_scene(self, time: Nanos) -> None:
        in_place = [active.track_id for active in self.active if active.now.transform == IDENTITY]
        self.scenes[time] = Scene(time, in_place)
        self.open_slide.scenes.append(self.scenes[time])

    def is_taken(self, box: Box, time: Nanos) -> bool:
        """Did other text, which has gone since, fill this place at that keyframe?"""
        gone = set(self.scenes[time].track_ids) - {active.track_id for active in self.active}
        boxes = (self.tracks[track_id].block.box for track_id in gone if track_id in self.tracks)
        return any((box & other).area > min(box.area, other.area) / 2 for other in boxes)

    def end(self, active: ActiveTrack, time: Nanos) -> None:
        if active.provisional and time - active.samples[0].time < GLIMPSE and self.can_withdraw(active):
            return self.withdraw(active)
        self.active.remove(active)
        samples = thinned([sample for sample in active.samples if sample.time < time])
        if samples:
            track = self.tracks[active.track_id]
            appearance = Appearance(Span(samples[0].time, time), samples)
            self.tracks[track.id] = replace(track, appearances=[*track.appearances, appearance])

    def can_withdraw(self, active: ActiveTrack) -> bool:
        return active.track_id in self.open_slide.track_ids and not self.tracks[active.track_id].appearances

    def withdraw(self, active: ActiveTrack) -> None:
        """Forget a track that turned out to be a premature reading of another."""
        self.active.remove(active)
        del self.tracks[active.track_id]
        self.open_slide.track_ids.remove(active.track_id)
        for scene in self.open_slide.scenes:
            scene.track_ids[:] = [track_id for track_id in scene.track_ids if track_id != active.track_id]

    def close_slide(self) -> Slide | None:
        """None if nothing was first read in it."""
        slide, self.open_slide = self.open_slide, Slide([], [])
        if not slide.track_ids:
            return None
        slide.track_ids.sort(
            key=lambda track_id: (self.tracks[track_id].block.box.top, self.tracks[track_id].block.box.left)
        )
        self.slides.append(slide)
        return slide
