"""Decides when what has changed has come to rest, and is worth reading. It does no I/O."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.timing import SECOND, Nanos
from ktrans.keyframes.motion import SHARP_PIXELS, Grid

REST = SECOND // 5
"""A cell is at rest after this long without a change. Nobody reads a slide that shows for less."""
PATIENCE = 2 * SECOND
"""How long text at rest waits for its moving neighbours, such as the rest of a line that is being typed."""
RESTLESS_AFTER = 3 * SECOND
"""A cell that has kept changing for this long shows footage, such as a presenter."""
PAUSE = SECOND
"""Footage may pause for this long and still be footage."""
LULL = SECOND // 2
"""What rests for longer than this does not become footage: it is slides that are flipped, or a clock."""
FOOTAGE_GAP = np.ones((15, 15), np.uint8)
FOOTAGE_MEMORY = 4 * SECOND
"""A cell beside footage counts as footage if it was footage within this time."""
LOOK = 2 * SECOND // 5
"""How often moving cells are searched for static text. A caption shows for at least twice this."""
DRIFT_INTERVAL = 2 * SECOND
DRIFT_SHARE = 0.5
"""When this share of the picture's detail keeps moving, the camera drifts or the page scrolls: read it as it goes."""
NEIGHBOURHOOD = np.ones((7, 13), np.uint8)
"""Cells. A line of text is wide, so what belongs to it lies further off sideways."""
NEIGHBOUR_SHARE = 0.03
"""Movement in fewer cells than this, against those at rest, is a pointer and is not waited for."""
POINTER_CELLS = 5
"""The largest pointer, in cells each way."""
EDGE = 48
"""Levels across three pixels: the edge of a glyph."""
STATIC_NOISE = 14
"""Levels by which a pixel of a static caption varies, as the codec follows the footage behind it."""
STATIC_RUN = np.ones((1, 4), np.uint8)
"""Cells in a row. Footage has static edges too, but seldom so many side by side."""


class Settler:
    def __init__(self, grid: Grid, start: Nanos, luma: np.ndarray) -> None:
        self._grid = grid
        self._changed_at = np.full(grid.shape, start, np.int64)
        self._busy_since = self._changed_at.copy()
        self._footage_at = self._changed_at - FOOTAGE_MEMORY
        self._dirty = np.ones(grid.shape, bool)
        self._reported: np.ndarray | None = None
        self._reported_at = self._looked_at = start
        self._looked = luma
        self._waiting_since: Nanos | None = None
        self._pending = True

    def note(self, time: Nanos, changed: np.ndarray) -> None:
        allowed = np.where(self._changed_at - self._busy_since > RESTLESS_AFTER, PAUSE, LULL)
        self._busy_since[changed & (time - self._changed_at > allowed)] = time
        self._changed_at[changed] = time
        self._dirty |= changed
        self._pending = self._pending or bool(changed.any())

    def regions(self, until: Nanos, luma: np.ndarray, sharp: float, *, last: bool = False) -> list[Box]:
        """What to read in a frame that shows until `until`; nothing, if it is no keyframe."""
        if not self._pending:
            return []
        footage = self._footage(until)
        ready = self._dirty & ~footage & (last or until - self._changed_at > REST)
        moving = self._dirty & ~ready
        if ready.any() and not last and self._waits(until, ready, moving & ~footage):
            return []
        self._waiting_since = None
        fresh = self._fresh(ready, luma, sharp) if ready.any() else ready
        self._dirty &= ~ready
        self._pending = bool(moving.any())
        if self._pending and until - self._looked_at >= LOOK:
            fresh = fresh | self._in_motion(until, moving, footage, luma, sharp)
        if not fresh.any():
            return []
        if self._reported is None:
            # Cells that have not come to rest yet must count as new when they do.
            self._reported = luma ^ 128
        regions = self._grid.boxes(fresh)
        for region in regions:
            ready[self._grid.cells(region).slices] = True
        self._grid.copy(luma, self._reported, ready)
        self._reported_at = until
        return regions

    @property
    def at_rest(self) -> bool:
        return not self._pending

    def unsettled(self) -> list[Box]:
        return self._grid.boxes(self._dirty)

    def _footage(self, now: Nanos) -> np.ndarray:
        busy = (self._changed_at - self._busy_since > RESTLESS_AFTER) & (now - self._changed_at <= PAUSE)
        if busy.any():
            # Plain parts of footage, such as a wall, change seldom; they count while footage surrounds them.
            joined = cv2.morphologyEx(busy.view(np.uint8), cv2.MORPH_CLOSE, FOOTAGE_GAP, borderValue=0)
            self._footage_at[cv2.dilate(joined | busy, np.ones((5, 5), np.uint8)) > 0] = now
        recent = now - self._footage_at < FOOTAGE_MEMORY
        return recent & (cv2.dilate((busy & recent).view(np.uint8), FOOTAGE_GAP) > 0) if busy.any() else busy

    def _waits(self, now: Nanos, ready: np.ndarray, moving: np.ndarray) -> bool:
        beside = moving & (cv2.dilate(ready.astype(np.uint8), NEIGHBOURHOOD) > 0)
        if beside.sum() <= NEIGHBOUR_SHARE * ready.sum():
            return False
        if self._waiting_since is None:
            self._waiting_since = now
        return now - self._waiting_since < PATIENCE

    def _fresh(self, ready: np.ndarray, luma: np.ndarray, sharp: float) -> np.ndarray:
        """The ready cells that no longer show what was last reported, less those that only a pointer explains."""
        if self._reported is None:
            return ready
        # Pale text differs by less than `sharp`, but in many pixels.
        difference = cv2.absdiff(luma, self._reported)
        differs = (self._grid.counts(difference, sharp) > SHARP_PIXELS) | (
            self._grid.counts(difference, sharp / 2) > self._grid.cell**2 / 8
        )
        fresh = ready & differs
        trail = cv2.dilate((ready & ~differs).astype(np.uint8), NEIGHBOURHOOD) > 0
        for box in self._grid.boxes(fresh):
            cells = self._grid.cells(box)
            small = max(cells.width, cells.height) <= POINTER_CELLS
            around = (box.grown(self._grid.cell / 2) & self._grid.picture).slices
            on_text = all(_edges(picture[around]).any() for picture in (luma, self._reported))
            if small and trail[cells.slices].any() and not on_text:
                fresh[cells.slices] = False
                self._reported[box.slices] = luma[box.slices]
        return fresh

    def _in_motion(
        self, now: Nanos, moving: np.ndarray, footage: np.ndarray, luma: np.ndarray, sharp: float
    ) -> np.ndarray:
        """The moving cells that must be read all the same: captions over footage, and a page that drifts."""
        looked, self._looked, recent = self._looked, luma, now - self._looked_at < 2 * LOOK
        self._looked_at = now
        edges = _edges(luma)
        detailed = self._grid.counts(edges, 0) > self._grid.cell
        if now - self._reported_at >= DRIFT_INTERVAL and (footage & detailed).sum() > DRIFT_SHARE * detailed.sum():
            return moving
        static = edges & (cv2.absdiff(luma, looked) <= STATIC_NOISE) * np.uint8(recent)
        if self._reported is not None:
            static &= cv2.absdiff(luma, self._reported) > sharp
        cells = moving & (self._grid.counts(static, 0) > self._grid.cell)
        return cv2.morphologyEx(cells.astype(np.uint8), cv2.MORPH_OPEN, STATIC_RUN) > 0


def _edges(luma: np.ndarray) -> np.ndarray:
    gradient = cv2.morphologyEx(luma, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return cv2.threshold(gradient, EDGE, 1, cv2.THRESH_BINARY)[1]
