"""Finds the lines in the detector's quads: each once, and from a strip that shows it well."""

from dataclasses import replace
from itertools import chain

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.pixels import grow
from ktrans.ocr.segmenter import EM, HEIGHT, MIDDLE, Segmenter
from ktrans.ocr.strips import OFF_CENTRE, POOR_FIT, Stretch, Strip
from ktrans.parallel import each

LOOKS = 3
"""The most times that one line is segmented, each with a better quad."""
SIZES = 2.2
"""The ratio of two lines' sizes beyond which neither is part of the other. A photo may pass for giant type."""
GROWTH = 1.6
"""The most by which a line may seem larger at a second look, unless it was too large for the first."""
LIMIT = 3
"""In ems: the widest limit or index."""
TALL_SIGN = 1.2
"""In ems: the shortest sum, product or integral that has limits."""
WORDS = 2
"""In ems. So much prose is a line of its own."""
CLAIMED = 0.6
"""The share of a line's ink. If a longer line has this much of it, it is that line's numerator or index."""


def find_lines(
    segmenter: Segmenter, image: np.ndarray, quads: list[tuple[np.ndarray, bool]]
) -> tuple[list[Stretch], list[Stretch]]:
    """The lines in quads, each of which may be vertical; and the quads in which the segmenter saw nothing at all."""
    strips = each(lambda quad: _segmented(segmenter, image, *quad), quads)
    found = [strip.lines() for strip in strips]
    empty = [
        strip.whole()
        for strip, lines in zip(strips, found, strict=True)
        if not lines and not strip.count(Label.MARKER, Label.LEADER)[slice(*strip.inner.astype(int))].any()
    ]
    lines = list(chain.from_iterable(found))

    def look_again(group: tuple[Stretch, np.ndarray | None]) -> list[Stretch]:
        line, quad = group
        again = [] if quad is None else _segmented(segmenter, image, quad, line.strip.vertical).lines()
        # In a taller strip, close-set lines may run together into one of giant type.
        return [each for each in again if each.size < GROWTH * line.size or line.em > GROWTH * EM] or [line]

    for _ in range(LOOKS - 1):
        lines = list(chain.from_iterable(each(look_again, _grouped(lines))))
    lines = [replace(line) for line, _ in _grouped(lines)]  # Their boxes may have grown.
    return lines, [blank for blank in empty if not any(_shared(blank, line) > 0.3 for line in lines)]


def _grouped(lines: list[Stretch]) -> list[tuple[Stretch, np.ndarray | None]]:
    """Each line once, though several quads may have shown it, with a better quad if it needs another look."""
    groups: list[tuple[Stretch, np.ndarray | None]] = []
    boxes: list[Box] = []
    for line in sorted(lines, key=lambda line: -line.ink.sum() * line.strip.zoom**2):
        box = Box.around(line.quad)
        for at in (at for at, other in enumerate(boxes) if other.touches(box)):
            main, quad = groups[at]
            if not 1 / SIZES < main.size / line.size < SIZES:
                continue
            seen = main.strip.from_picture(line.usual_quad)
            left, right = main.strip.from_picture(line.quad)[:2, 0].round().astype(int)
            level = abs(seen[:, 1].mean() - main.baseline + MIDDLE * main.em) < OFF_CENTRE * main.em
            if level and min(right, main.right) - max(left, main.left) > main.em / 4:
                if left < main.left - main.em / 2 or right > main.right + main.em / 2:
                    groups[at] = main, _stretched(main, quad, left, right)
                break
            if _absorbed(line, main):
                break
            if _is_limit(line, main):
                groups[at] = main, _heightened(main, quad, line)
        else:
            groups.append((line, None if line.is_well_seen else line.usual_quad))
            boxes.append(box)
    return groups


def _stretched(line: Stretch, quad: np.ndarray | None, left: int, right: int) -> np.ndarray:
    corners = line.strip.from_picture(line.usual_quad if quad is None else quad)
    corners[[0, 3], 0], corners[[1, 2], 0] = min(left, corners[0, 0]), max(right, corners[1, 0])
    return line.strip.to_picture(corners)


def _is_limit(line: Stretch, main: Stretch) -> bool:
    """Does it stand close over or under a sign that is taller than the main line's letters?"""
    box = Box.around(main.strip.from_picture(line.quad))
    maths = main.strip.answer.labels[:, max(0, box.left) : max(0, box.right)] == Label.MATHS.value
    sign = Box.of_mask(maths)
    near = max(box.top - sign.bottom, sign.top - box.bottom) < main.em / 4
    return near and sign.height > TALL_SIGN * main.em and line.size < 0.85 * main.size and box.width < LIMIT * main.em


def _heightened(line: Stretch, quad: np.ndarray | None, limit: Stretch) -> np.ndarray:
    """So that its strip, which is twice as high, shows the limit too."""
    corners = line.strip.from_picture(line.usual_quad if quad is None else quad)
    middle = corners[:, 1].mean()
    half = max(np.ptp(corners[:, 1]) / 2, np.abs(line.strip.from_picture(limit.quad)[:, 1] - middle).max() / 2)
    corners[:, 1] = middle + half * np.array([-1, -1, 1, 1])
    return line.strip.to_picture(corners)


def _absorbed(line: Stretch, main: Stretch) -> bool:
    """A numerator, or the limit under a sum, becomes part of the main line's formula."""
    points = np.argwhere(line.ink)[:, ::-1] + (line.left + 0.5, 0.5)
    x, y = main.strip.from_picture(line.strip.to_picture(points)).astype(int).T
    inside = (main.left - main.em / 2 <= x) & (x < main.right + main.em / 2) & (y >= 0) & (y < HEIGHT)
    inside &= (x >= 0) & (x < main.strip.width)
    x, y, share = x[inside], y[inside], inside.mean()
    if share < CLAIMED:
        return False
    claimed = share * grow(main.strip.ink, 1)[y, x].mean()
    smaller = line.box.width * line.strip.zoom < LIMIT * main.size and share > 0.98
    beside = slice(max(0, round(x.min() - main.em)), round(x.max() + main.em))
    worded = (line.strip.count(Label.PROSE)[line.left : line.right] > 0).sum() > WORDS * line.em
    if worded and main.size > GROWTH * line.size:
        return False  # A title beside a large number.
    is_index = smaller and main.strip.count(Label.MATHS)[beside].any() and (line.is_formula or claimed > 0.1)
    if claimed < CLAIMED and not (is_index or (share > 0.9 and _is_limit(line, main))):
        return False
    labels = main.strip.answer.labels
    labels[y, x] = np.where(main.strip.ink[y, x], labels[y, x], Label.MATHS.value)
    return True


def _shared(first: Stretch, second: Stretch) -> float:
    one, other = Box.around(first.quad), Box.around(second.quad)
    return (one & other).area / max(1, one.area)


def _segmented(segmenter: Segmenter, image: np.ndarray, quad: np.ndarray, vertical: bool) -> Strip:
    """On a tight button, the gaps between strokes may pass for strokes. Without the page round it they do not."""
    strip = Strip(segmenter, image, quad, vertical)
    if (fit := strip.whole().fit) > POOR_FIT:
        return strip
    other = Strip(segmenter, image, quad, vertical, alone=True)
    return other if other.whole().fit > max(fit, POOR_FIT) else strip
