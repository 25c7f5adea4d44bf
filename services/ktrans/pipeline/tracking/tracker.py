"""The read step: turns a stream of keyframes into tracks, and closes slides."""

from dataclasses import dataclass, field, replace

from rapidfuzz import fuzz

from ktrans.contracts.geometry import IDENTITY, Box
from ktrans.contracts.keyframes import FollowRequest, Keyframe, Motion, Trail, Walk
from ktrans.contracts.ocr import ReadRequest
from ktrans.contracts.script import Slide
from ktrans.contracts.text import Block, Role
from ktrans.contracts.timing import SECOND, Nanos, Sample
from ktrans.language.writing import squeezed
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.stills import Stills, differences
from ktrans.pipeline.tracking.matching import State, TrackTemplate
from ktrans.pipeline.tracking.store import ActiveTrack, TrackStore
from ktrans.pipeline.tracking.timelines import WHOLE, cut_time, event_start, main_time, touches, walk
from ktrans.script.ignoring import Ignored

SLIDE_KEYFRAMES = 50
PAGE_CHANGE = 0.5
"""A slide closes when this share of its text, by area, has gone."""
HISTORY = 30 * SECOND
"""How long before the last keyframe a block may have begun to appear."""
YOUNG = 4 * SECOND
"""If a fuller or stronger reading follows within this time, the first was made while the text was appearing."""
BUILD_STEP = SECOND * 4 // 5
"""Unless the first reading had stood for this long, and the rest came at once."""
OVERLAP = 0.35
"""Two blocks that share this much of the smaller one's box are readings of one piece of text."""
WAVERING = 0.015
"""A new reading of altered pixels must be within this of the old one's confidence; under a pointer it is not."""
POINTER_STEPS = 3
"""A pointer takes at least this many frames to come to rest on a word. A changed digit takes one."""


@dataclass
class _Arrival:
    block: Block
    revives: int | None = None
    """The id of its earlier track, if the page has come back."""
    start: Nanos | None = None
    """Known if it takes over from another track."""
    since: Nanos | None = None
    """How far back to look for its start, if further than usual."""


@dataclass
class _Turn:
    """What is known so far about one keyframe."""

    keyframe: Keyframe
    states: dict[ActiveTrack, State]
    to_read: list[Box]
    arrivals: list[_Arrival] = field(default_factory=list)


class Tracker:
    def __init__(self, stages: Stages, stills: Stills, video_key: str, ignored: Ignored) -> None:
        self.store = TrackStore()
        self._stages, self._stills, self._video_key, self._ignored = stages, stills, video_key, ignored
        self._verdicts: dict[str, list[tuple[Box, Role]]] = {}
        self._motions: list[Motion] = []
        self._earlier: list[tuple[Nanos, list[Box]]] = []
        """Each keyframe's time, and what was still moving in it."""

    def note(self, motions: list[Motion]) -> None:
        self._motions += motions

    def read(self, keyframe: Keyframe) -> Slide | None:
        """Gives the slide that this keyframe has closed, if it has."""
        turn = _Turn(keyframe, self._check(keyframe), list(keyframe.regions))
        before = sum(active.box.area for active in self.store.active)
        self._depart(turn, [active for active, state in turn.states.items() if state is State.GONE])
        self._recall(turn)
        self._read_text(turn)
        self._restyle(turn)
        after = sum(active.box.area for active in self.store.active)
        after += sum(arrival.block.box.area for arrival in turn.arrivals if arrival.start or arrival.since)
        closed = None
        if after < (1 - PAGE_CHANGE) * before or not before or len(self.store.open_slide.scenes) >= SLIDE_KEYFRAMES:
            closed = self.store.close_slide()
            self._carry_over(turn)
        self._stills.put(keyframe.time, keyframe.still)
        self._arrive(turn)
        self.store.add_scene(keyframe.time)
        self._earlier.append((keyframe.time, keyframe.unsettled))
        oldest = min([keyframe.time - HISTORY, *(active.checked_at for active in self.store.active)])
        self._motions = [motion for motion in self._motions if motion.time >= oldest]
        return closed

    def finish(self, last: Keyframe | None, end: Nanos) -> Slide | None:
        """`last` is the final frame, in which text over footage may have gone without making a keyframe."""
        if last:
            turn = _Turn(last, self._check(last), [])
            self._depart(turn, [active for active, state in turn.states.items() if state is State.GONE])
        for active in list(self.store.active):
            self.store.end(active, end)
        return self.store.close_slide()

    def is_disturbed(self) -> bool:
        """Has anything touched an active track since the last keyframe?"""
        return any(touches(self._since(active.checked_at), active.box) for active in self.store.active)

    def _since(self, time: Nanos) -> list[Motion]:
        return [motion for motion in self._motions if motion.time > time]

    def _follow(self, walks: list[Walk]) -> list[Trail]:
        return self._stages.keyframes.follow(FollowRequest(self._video_key, walks)).trails if walks else []

    def _check(self, keyframe: Keyframe) -> dict[ActiveTrack, State]:
        """The state of each active track that a motion touched. One that stayed also gets its samples in between."""
        states, walks = {}, {}
        for active in self.store.active:
            motions = self._since(active.checked_at)
            found = touches(motions, active.box)
            if found:
                states[active] = active.template.state(keyframe.still, active.now)
            if not found or states[active] in (State.SAME, State.COVERED):
                whole = [touch.time for touch in found if touch.share >= WHOLE]
                # Opaque text that looks the same now has changed twice, if it left and returned in between.
                # Dimmed text may have been restored by a single change.
                if len(whole) >= (2 if active.now.opacity == 1 else 1) and active.is_followed:
                    between = [motion for motion in motions if whole[0] <= motion.time <= whole[-1]]
                    walks[active] = walk(active.template, between, None, active.now.transform)
                active.checked_at = keyframe.time
        for active, trail in zip(walks, self._follow(list(walks.values())), strict=True):
            # Text that was opaque ends as it began. Dimmed text takes the measured sample, since it may have been
            # restored under something that covers it.
            last = trail.samples[-1]
            active.samples += [
                *trail.samples[:-1],
                replace(active.now, time=last.time) if active.now.opacity == 1 else last,
            ]
        return states

    def _depart(self, turn: _Turn, leaving: list[ActiveTrack]) -> None:
        """End these tracks at their last frame, unless following shows that they only moved."""
        walks, keyframe = {}, turn.keyframe
        for active in leaving:
            motions = self._since(active.checked_at)
            found = touches(motions, active.box)
            if (cut := cut_time(found) if active.is_followed else main_time(found)) is not None:
                self.store.end(active, cut)
            else:
                motions = [motion for motion in motions if motion.time >= event_start(found)]
                walks[active] = walk(active.template, motions, keyframe.still, active.now.transform)
            turn.to_read += [active.box] * any(region.touches(active.box) for region in keyframe.regions)
        for active, trail in zip(walks, self._follow(list(walks.values())), strict=True):
            found, was, last = touches(walks[active].motions, active.box), active.now, trail.samples[-1]
            if not last.opacity:
                active.samples += trail.samples
                self.store.end(active, last.time)
            elif turn.states[active] is State.GONE and (
                last.transform != was.transform or _is_moving(keyframe, active.box)
            ):
                active.samples += trail.samples
                active.checked_at, turn.states[active] = keyframe.time, State.SAME
            else:
                active.samples += trail.samples
                self.store.end(active, main_time(found))

    def _recall(self, turn: _Turn) -> None:
        """A page that comes back is not read again."""
        keyframe = turn.keyframe
        time = self._stills.seen_before(keyframe.still, keyframe.unsettled)
        if time is None or time == self._earlier[-1][0]:
            return
        earlier = self._stills.get(time)
        turn.to_read = differences(keyframe.still, earlier, [box & Box.of(earlier) for box in turn.to_read])
        for track in (self.store.tracks[track_id] for track_id in self.store.scenes[time].track_ids):
            rivals = [active for active in self.store.active if _overlap(active.box, track.block.box)]
            if any(turn.states.get(rival, State.SAME) in (State.SAME, State.COVERED) for rival in rivals):
                continue
            template = TrackTemplate(track.block, self._stills.get(track.read_at))
            if template.state(keyframe.still, Sample(0)) in (State.SAME, State.COVERED):
                turn.arrivals.append(_Arrival(track.block, track.id, self._hand_over(turn, rivals)))
            else:
                turn.to_read.append(track.block.box)

    def _read_text(self, turn: _Turn) -> None:
        keyframe = turn.keyframe
        altered = [active for active in self.store.active if turn.states.get(active) is State.ALTERED]
        unsure = [active.box for active in self.store.active if active.provisional or active in altered]
        regions = [box for box in turn.to_read if not self._is_explained(turn, box)] + unsure
        regions = [box for box in regions if not self._ignored.covers(box, keyframe.time)]
        blocks = self._stages.ocr.read(ReadRequest(keyframe.still, regions)).blocks if regions else []
        refused = []
        for block in map(self._as_before, blocks):
            if self._ignored.covers(block.box, keyframe.time) or any(
                _overlap(block.box, a.block.box) for a in turn.arrivals if a.revives
            ):
                continue
            rivals = [active for active in self.store.active if _overlaps_lines(active, block)]
            if not rivals:
                turn.arrivals.append(_Arrival(block))
            elif any(self._improves(turn, block, rival) for rival in rivals):
                self._replace(turn, block, rivals)
            else:
                altered = [active for active in altered if active not in rivals]
                refused.append((block, rivals))
        # A line may be read in two pieces, of which only the second differs enough to end the old track.
        turn.arrivals += [_Arrival(block) for block, rivals in refused if set(rivals).isdisjoint(self.store.active)]
        for active in self.store.active:
            active.provisional &= active in altered
        self._depart(turn, [active for active in altered if active in self.store.active])

    def _as_before(self, block: Block) -> Block:
        """What repeats in one place, such as a logo or a footer, is kept or translated on every slide alike."""
        if block.role is Role.ILLEGIBLE:
            return block
        earlier = self._verdicts.setdefault(_letters(block), [])
        if first := next((each for each in earlier if _overlap(each[0], block.box)), None):
            return replace(block, role=first[1])
        earlier.append((block.box, block.role))
        return block

    def _is_explained(self, turn: _Turn, region: Box) -> bool:
        """A change within a active block, or a pen stroke along it, holds no new text."""
        return any(
            region
            == region
            & active.box.grown(0.5 * active.template.block.line_height, 0.7 * active.template.block.line_height)
            for active in self.store.active
            if turn.states.get(active, State.SAME) is not State.ALTERED and not self._is_young(turn, active)
        )

    def _is_young(self, turn: _Turn, active: ActiveTrack) -> bool:
        return turn.keyframe.time - self.store.tracks[active.track_id].read_at < YOUNG and self.store.can_withdraw(
            active
        )

    def _improves(self, turn: _Turn, block: Block, rival: ActiveTrack) -> bool:
        """OCR varies between frames, so a new reading wins only if the pixels show that the text changed or grew."""
        old = rival.template.block
        if _letters(block) == _letters(old):
            return False
        state = turn.states.get(rival, State.SAME)
        found = touches(self._since(rival.checked_at), rival.box)
        if state is State.ALTERED:
            under_pointer = len(found) >= POINTER_STEPS and all(touch.share < WHOLE for touch in found)
            slight = fuzz.ratio(_letters(block), _letters(old)) > 75
            return not (slight and (under_pointer or block.confidence < old.confidence - WAVERING))
        grown = Box.union([block.box, rival.box])
        longer = len(_letters(block)) > len(_letters(old))
        return longer and max(grown.width - rival.box.width, grown.height - rival.box.height) > 0.3 * old.line_height

    def _replace(self, turn: _Turn, block: Block, rivals: list[ActiveTrack]) -> None:
        early_looks = [
            rival
            for rival in rivals
            if self._is_young(turn, rival)
            and not self._was_built_on(rival, block)
            and len(block.text) > len(rival.template.block.text)
            and fuzz.partial_ratio(_letters(rival.template.block), _letters(block)) > 80
        ]
        if early_looks == rivals:
            turn.arrivals.append(_Arrival(block, since=min(rival.samples[0].time for rival in rivals)))
            for rival in rivals:
                self.store.withdraw(rival)
        elif any(
            turn.states.get(rival) is State.ALTERED and rival.template.block.text not in block.text for rival in rivals
        ) and not _alike(block, rivals):
            turn.states |= dict.fromkeys(rivals, State.ALTERED)
            self._depart(turn, [rival for rival in rivals if touches(self._since(rival.checked_at), rival.box)])
            turn.arrivals.append(
                _Arrival(block, start=self._hand_over(turn, [r for r in rivals if r in self.store.active]))
            )
        else:
            turn.arrivals.append(_Arrival(block, start=self._hand_over(turn, rivals, block.box)))

    def _was_built_on(self, rival: ActiveTrack, block: Block) -> bool:
        """Did it stand for a while, and then grow in one step? Typing never rests so long."""
        cut = cut_time(touches(self._since(self._earlier[-1][0]), block.box))
        return cut is not None and cut - rival.samples[0].time > BUILD_STEP

    def _hand_over(self, turn: _Turn, rivals: list[ActiveTrack], box: Box | None = None) -> Nanos | None:
        """End these tracks at the frame in which most changed, and give its time."""
        if not rivals:
            return None
        found = touches(self._since(self._earlier[-1][0]), box or Box.union(rival.box for rival in rivals))
        time = main_time(found) if found else turn.keyframe.time
        for rival in rivals:
            self.store.end(rival, time)
        return time

    def _restyle(self, turn: _Turn) -> None:
        """The same words in a new look are a new track, which needs no reading."""
        for active in list(self.store.active):
            if turn.states.get(active) is not State.RESTYLED:
                active.checked_at = turn.keyframe.time
                continue
            motions = self._since(active.checked_at)
            if not active.is_followed:
                active.checked_at = turn.keyframe.time
            elif active.now.transform != IDENTITY or _is_moving(turn.keyframe, active.box):
                (trail,) = self._follow([walk(active.template, motions, None, active.now.transform)])
                active.samples += trail.samples
                active.checked_at = turn.keyframe.time
            elif self._is_young(turn, active) and cut_time(touches(motions, active.box)) is None:
                turn.arrivals.append(_Arrival(active.template.block, since=active.samples[0].time))
                self.store.withdraw(active)
            else:
                turn.arrivals.append(_Arrival(active.template.block, start=self._hand_over(turn, [active])))

    def _carry_over(self, turn: _Turn) -> None:
        """Text that stays across a page change is laid out again, since its neighbours are new."""
        if not any(arrival.revives is None for arrival in turn.arrivals):
            return
        for active in list(self.store.active):
            if turn.states.get(active, State.SAME) is State.SAME and active.now == Sample(active.now.time):
                start = self._hand_over(turn, [active], Box.of(turn.keyframe.still))
                turn.arrivals.append(_Arrival(active.template.block, start=start))

    def _arrive(self, turn: _Turn) -> None:
        keyframe, walks = turn.keyframe, {}
        for arrival in turn.arrivals:
            box = arrival.block.box
            absent_at = self._absent_at(box, arrival.since)
            track_id = arrival.revives or self.store.add_track(arrival.block, keyframe.time, absent_at)
            active = ActiveTrack(track_id, TrackTemplate(arrival.block, keyframe.still), [], keyframe.time)
            active.provisional = _is_moving(
                keyframe, box.grown(2 * arrival.block.line_height, arrival.block.line_height)
            )
            self.store.active.append(active)
            motions = self._motions if absent_at is None else self._since(absent_at)
            found = touches(motions, box)
            if not found and absent_at is not None and self.store.is_taken(box, absent_at):
                # It is the unchanged part of a line that has ended.
                found = touches(motions, Box.of(keyframe.still))[-1:]
            elif not found:
                # An earlier reading missed it.
                found = touches(self._motions, box)[-1:]
            start = arrival.start if arrival.start is not None else cut_time(found) if found else keyframe.time
            if start is None and not active.is_followed:
                start = main_time(found)
            if start is not None:
                active.samples.append(Sample(start))
                continue
            without = None if absent_at is None else self._stills.get(absent_at)
            walks[active] = walk(active.template, [m for m in reversed(motions) if m.time <= found[-1].time], without)
        for active, trail in zip(walks, self._follow(list(walks.values())), strict=True):
            samples = [replace(trail.samples[0], opacity=1.0, transform=IDENTITY, parts=[]), *trail.samples[1:]]
            shown = next((at for at, sample in enumerate(samples) if not sample.opacity), len(samples))
            active.samples = samples[:shown][::-1]

    def _absent_at(self, box: Box, since: Nanos | None) -> Nanos | None:
        """The last keyframe from before anything began to appear in the box."""
        earlier = [(time, moving) for time, moving in self._earlier[-SLIDE_KEYFRAMES:] if since is None or time < since]
        at_rest = [
            time
            for time, moving in earlier
            if not any(region.touches(box) for region in moving) or self.store.is_taken(box, time)
        ]
        if at_rest and earlier[-1][0] - at_rest[-1] < HISTORY / 3:
            return at_rest[-1]
        return earlier[-1][0] if earlier else None


def _is_moving(keyframe: Keyframe, box: Box) -> bool:
    return sum((region & box).area for region in keyframe.unsettled) > 0.1 * box.area


def _letters(block: Block) -> str:
    return squeezed(block.text)


def _alike(block: Block, rivals: list[ActiveTrack]) -> bool:
    return len(rivals) == 1 and fuzz.ratio(_letters(block), _letters(rivals[0].template.block)) > 75


def _overlap(first: Box, second: Box) -> bool:
    return (first & second).area > OVERLAP * min(first.area, second.area)


def _overlaps_lines(active: ActiveTrack, block: Block) -> bool:
    boxes = [active.now.transform.bounds(line.box) for line in active.template.block.lines]
    return any(_overlap(box, line.box) for box in boxes for line in block.lines)
