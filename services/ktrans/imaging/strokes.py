"""Finds the pixels of a line's glyphs, apart from the rules, shapes and pen marks around them."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Line
from ktrans.imaging.lines import quad_mask, surroundings
from ktrans.imaging.pixels import grow, percentile, strongest

WIDEST_STROKE = 0.33
"""In line thicknesses. The stems of the heaviest display faces are a quarter."""
FAINTEST_WORD = 0.4
"""The contrast of the palest word on a line, against its strongest."""
GREY_SHARE = 0.25
"""Of the contrast in its strongest channel, ink has at least this much in brightness."""
TEXTURE = 3
"""Levels. A background that has this much fine detail nearly everywhere is a photo or a board."""
RINGING = 4
"""Pixels from ink, within which a codec's ringing could pass for texture."""
SAME_INK = 36
"""Levels, in each channel, between pixels of one ink."""
MINOR_INK = 0.1
"""On a photo, a colour with less than this share of a line's strong pixels belongs to the photo."""
DECISIVE = 0.4
"""The least difference between the shares of light and of dark that lie in long pieces."""
INK = 0.4
"""The coverage above which a pixel belongs to a glyph."""
RULE_LENGTH = 1.3
"""In line thicknesses. No glyph has a longer straight stroke."""
SIDE_LENGTH = 0.75
"""In line thicknesses: the side of a box that fits tightly."""
MOSTLY = 0.6
"""The share of a shape that must lie in the line's quad for all of it to be a glyph."""
OTHER_HUE = 0.3
"""The sine of the angle, in RGB, from which a mark at the line's edge was made by another pen."""


@dataclass(frozen=True)
class Strokes:
    """Masks over `box`."""

    box: Box
    coverage: np.ndarray
    """0 to 1 on the glyphs and their soft edges; 0 elsewhere."""
    glyphs: np.ndarray
    underline: np.ndarray
    foreign: np.ndarray
    """What looks like ink and is not this line's: rules, borders, pen marks, the neighbouring lines."""
    difference: np.ndarray
    """Each pixel's RGB minus the background's, as far as a morphological filter can tell it."""


def find_strokes(image: np.ndarray, line: Line, at: Box | None = None) -> Strokes:
    """The strokes of one line in an RGB image, which is the whole picture or its crop `at`."""
    at = at or Box.of(image)
    box = surroundings([line], at)
    crop = image[box.within(at).slices]
    inside, band = quad_mask(line, box), quad_mask(line, box, across=(0.3, 0.7))
    if not band.any():
        return Strokes(box, band.astype(np.float32), band, band, band, np.zeros(crop.shape, np.float32))
    contrast, difference = _contrast(crop, inside, band, line.thickness)
    coverage = _coverage(contrast, band, line)
    if _is_textured(contrast, coverage > INK, inside):
        coverage *= _in_ink_colours(crop, contrast, band)
    ink = coverage > INK
    rules, underline = _straight_runs(ink, inside, band, line)
    beside = _shapes_beside(ink, underline, inside, band)
    rules, underline = rules | beside, underline & ~beside
    marks = _other_pens(ink & ~band, ink & band, difference, line.thickness)
    underline &= ~marks if (underline & marks).sum() < underline.sum() / 2 else False
    glyphs = _own_shapes(ink & ~rules & ~underline & ~marks, inside, band) & grow(inside, 0.12 * line.thickness)
    foreign = ink & ~glyphs & ~underline
    own = glyphs | (grow(glyphs, 1) & ~grow(foreign | underline, 1))
    return Strokes(box, coverage * own, glyphs, underline, foreign, difference)


def _contrast(
    crop: np.ndarray, inside: np.ndarray, band: np.ndarray, thickness: float
) -> tuple[np.ndarray, np.ndarray]:
    """How far each pixel stands out as a thin stroke, and in which colour.

    The background is the crop with such strokes filled in. Unlike a blur, this keeps a box's edges.
    """
    size = 2 * round(WIDEST_STROKE * thickness / 2) + 3
    kernel = np.ones((size, size), np.uint8)
    grey = _telling_plane(crop, band)
    rim = inside & grow(~inside, 0.08 * thickness + 1)
    on_light = _lies_on_light(grey, inside, band, thickness)
    if on_light is None:
        # Where there is contrast, most pixels are background: in the quad as a whole, and above all along its rim.
        lean = cv2.subtract(grey - cv2.erode(grey, kernel), cv2.dilate(grey, kernel) - grey, dtype=cv2.CV_16S)
        on_light = cv2.mean(lean, inside.view(np.uint8))[0] + cv2.mean(lean, rim.view(np.uint8))[0] > 0
    fill = cv2.MORPH_CLOSE if on_light and not _is_outline(grey, band, rim) else cv2.MORPH_OPEN
    background = cv2.morphologyEx(crop, fill, kernel)
    # Yellow on blue is darker in one channel, where the gaps between strokes would pass for ink.
    in_grey = cv2.convertScaleAbs(cv2.absdiff(grey, cv2.morphologyEx(grey, fill, kernel)), alpha=GREY_SHARE**-1)
    contrast = cv2.min(strongest(cv2.absdiff(crop, background)), in_grey)
    return contrast, cv2.subtract(crop, background, dtype=cv2.CV_32F)


def _lies_on_light(grey: np.ndarray, inside: np.ndarray, band: np.ndarray, thickness: float) -> bool | None:
    """The background runs along a line in one piece, and its glyphs do not. None if both or neither do."""
    light = grey > cv2.threshold(grey[band], 0, 1, cv2.THRESH_OTSU)[0]
    box = Box.of_mask(inside)
    long = min(2 * thickness, 0.9 * max(box.width, box.height))
    light, inside, band = (mask[box.slices] for mask in (light, inside, band))
    shares = []
    for side in (light & inside, ~light & inside):
        _, labels, stats, _ = cv2.connectedComponentsWithStats(side.view(np.uint8), connectivity=4)
        own = labels[side & band]
        shares.append((stats[:, 2:4].max(axis=1) > long).take(own).mean() if own.size else 0)
    return bool(shares[0] > shares[1]) if abs(shares[0] - shares[1]) > DECISIVE else None


def _telling_plane(crop: np.ndarray, band: np.ndarray) -> np.ndarray:
    """Brightness, which video keeps sharpest, unless the ink differs from its background in colour alone."""
    planes = [cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), *cv2.split(crop)]
    spreads = [cv2.meanStdDev(plane, mask=band.view(np.uint8))[1].item() for plane in planes]
    return planes[0 if spreads[0] > GREY_SHARE * max(spreads) else int(np.argmax(spreads))]


def _is_outline(grey: np.ndarray, band: np.ndarray, rim: np.ndarray) -> bool:
    """Is the dark ink only the edge or shadow of glyphs that are lighter than the background?"""
    if not rim.any():
        return False
    ground, (darkest, lightest) = percentile(grey[rim], 75), (percentile(grey[band], share) for share in (3, 90))
    return lightest - ground > max(30, 0.25 * (ground - darkest))


def _is_textured(contrast: np.ndarray, ink: np.ndarray, inside: np.ndarray) -> bool:
    """Neighbours and their ringing may crowd a line on a plain page, so the texture must also show away from ink."""
    if inside.all() or percentile(contrast[~inside], 60) <= TEXTURE:
        return False
    clear = ~grow(ink, RINGING)
    return not clear.any() or percentile(contrast[clear], 60) > TEXTURE


def _in_ink_colours(crop: np.ndarray, contrast: np.ndarray, band: np.ndarray) -> np.ndarray:
    """A photo has highlights as thin as strokes. Glyphs are what lies round pixels of the line's main colours."""
    strong = crop[band & (contrast > 0.65 * percentile(contrast[band], 98))]
    sample = strong[:: len(strong) // 200 + 1].astype(np.int16)
    alike = np.abs(sample[:, None] - sample).max(axis=2, initial=0) < SAME_INK
    seeds, left = np.zeros(band.shape, np.uint8), np.ones(len(sample), bool)
    while left.any() and (counts := (alike & left).sum(axis=1) * left).max() > MINOR_INK * len(sample):
        colour = np.median(sample[alike[counts.argmax()] & left], axis=0)
        seeds |= cv2.inRange(crop, colour - SAME_INK, colour + SAME_INK)
        left &= np.abs(sample - colour).max(axis=1) > 2 * SAME_INK
    return grow(seeds > 0, 2) if seeds.any() else np.ones_like(band)


def _coverage(contrast: np.ndarray, band: np.ndarray, line: Line) -> np.ndarray:
    """Contrast against the strongest nearby, so that a pale word counts as fully as a dark one."""
    peak = max(8.0, percentile(contrast[band], 98))
    reach = 2 * round(0.6 * line.thickness) + 1
    nearby = cv2.dilate(contrast * band, np.ones((reach, reach), np.uint8)).astype(np.float32)
    return np.minimum(contrast / np.clip(nearby, FAINTEST_WORD * peak, peak), 1)


def _straight_runs(ink: np.ndarray, inside: np.ndarray, band: np.ndarray, line: Line) -> tuple[np.ndarray, np.ndarray]:
    """Rules, which run on past the line or frame it, and underlines, which do neither."""
    thickness = line.thickness
    rules, underline = np.zeros_like(ink), np.zeros_like(ink)
    along, across = (1, round(RULE_LENGTH * thickness) | 1), (round(SIDE_LENGTH * thickness) | 1, 1)
    if line.box.height > line.box.width and abs(np.sin(line.angle)) > 0.7:
        along, across = along[::-1], across[::-1]
    long_runs, sides = (list(_runs(ink, shape)) for shape in (along, across))
    beyond = ~grow(inside, 0.3 * thickness)
    middle = np.flatnonzero(band.any(axis=1)).mean()
    for box, run in long_runs:
        corners = [(side, mask) for side, mask in sides if _meets_end(side, box)]
        if corners or beyond[box.slices][run].any():
            for place, mask in [(box, run), *corners]:
                rules[place.slices] |= mask
        elif (
            box.centre.y > middle + 0.2 * thickness
            and run.sum() < (0.1 * thickness + 1.5) * box.width
            and not line.vertical
        ):
            underline[box.slices] |= run
    for box, run in sides:
        if max(box.width, box.height) >= (RULE_LENGTH - 0.2) * thickness and beyond[box.slices][run].any():
            rules[box.slices] |= run
    return rules, underline


def _shapes_beside(ink: np.ndarray, underline: np.ndarray, inside: np.ndarray, band: np.ndarray) -> np.ndarray:
    """What only dips into the quad, such as a button below the line. Its straight side is no underline."""
    if not (ink & ~inside).any():
        return np.zeros_like(ink)
    count, labels = cv2.connectedComponents(ink.view(np.uint8))
    area, within, central, under = (
        np.bincount(labels[mask], minlength=count) for mask in (ink, ink & inside, ink & band, underline)
    )
    return ink & ((central == 0) & (within < MOSTLY * area) & (under < MOSTLY * area))[labels]


def _runs(ink: np.ndarray, shape: tuple[int, int]) -> Iterator[tuple[Box, np.ndarray]]:
    """Each stretch of ink that a bar of this shape fits into, with its mask."""
    runs = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0)
    if runs.any():
        _, labels, stats, _ = cv2.connectedComponentsWithStats(runs)
        for label, (x, y, width, height, _) in enumerate(stats[1:].tolist(), 1):
            box = Box(x, y, x + width, y + height)
            yield box, labels[box.slices] == label


def _meets_end(side: Box, run: Box) -> bool:
    if run.width < run.height:
        side, run = (Box(box.top, box.left, box.bottom, box.right) for box in (side, run))
    thin = max(side.width, run.height) < 0.25 * side.height
    return thin and side.touches(run.grown(1)) and min(abs(side.left - run.left), abs(side.right - run.right)) <= 1


def _other_pens(outer: np.ndarray, inner: np.ndarray, difference: np.ndarray, thickness: float) -> np.ndarray:
    """Ink above or below the line's middle, in a hue that the glyphs nearby do not have."""
    marks = np.zeros_like(outer)
    if not outer.any() or _is_one_hue(difference[outer | inner][::3]):
        return marks
    reach = 2 * round(0.6 * thickness) + 1
    local = cv2.blur(cv2.copyTo(difference, inner.view(np.uint8)), (reach, reach))[outer]
    own = cv2.blur(cv2.copyTo(difference, outer.view(np.uint8)), (3, 3))[outer]
    lengths = np.linalg.norm(local, axis=1) * np.linalg.norm(own, axis=1)
    marks[outer] = np.linalg.norm(np.cross(local, own), axis=1) > OTHER_HUE * lengths + 1e-3
    # Chroma subsampling tints the tips of thin glyphs; a mark is longer than those.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marks.view(np.uint8))
    return marks & (stats[:, 2:4].max(axis=1) > 0.6 * thickness)[labels]


def _is_one_hue(colours: np.ndarray) -> bool:
    mean = colours.mean(axis=0)
    along = colours @ mean / (np.linalg.norm(mean) + 1e-6)
    return bool((along**2 < (1 - OTHER_HUE**2) * np.einsum("ij,ij->i", colours, colours)).mean() < 0.01)


def _own_shapes(ink: np.ndarray, inside: np.ndarray, band: np.ndarray) -> np.ndarray:
    """Shapes that lie in the quad, and the inner part of those that cross its middle and run on outside it."""
    count, labels = cv2.connectedComponents(ink.view(np.uint8))
    area, within, central = (np.bincount(labels[mask], minlength=count) for mask in (ink, ink & inside, ink & band))
    return ink & (
        (within >= MOSTLY * area)[labels] | ((central > 0.1 * within) & (within > 0.25 * area))[labels] & inside
    )
