"""Takes a block's strokes out of a crop, and nothing else."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.fusion import EraseRequest, EraseResponse
from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Line
from ktrans.fusion.inpaint import inpaint
from ktrans.fusion.label import enclosed, find_label
from ktrans.fusion.page import Page, find_page
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.lines import quad_mask
from ktrans.imaging.pixels import LUMA, edges_of, grow, strongest
from ktrans.imaging.strokes import SAME_INK, find_strokes

GLYPH, MARGIN = 255, 128
"""The values of a patch's stroke mask."""
FURTHEST_REACH = 0.22
"""In line thicknesses: as far as an outline, a shadow or a sharpening halo shows from its glyph."""
LEAST_REACH = 1.5
"""Pixels: a glyph's own soft edge."""
OUTLINE = 0.08
"""In line thicknesses. What lies in the quad, and all this close to the glyphs, is their outline."""
HALO, HALO_ON_TEXTURE = 2.5, 20
"""Levels, on average round the glyphs, by which a ring must differ from the background to be erased."""
SOFT_EDGE = 3
"""Levels from one ring to the next."""
SYSTEMATIC = 0.3
"""And the share of its own spread by which it must."""
RINGING = 10
"""Pixels. On a plain background the codec's ringing is erased with the strokes."""
ROUGH = 1.6
"""Levels. On a page with more grain than this, ringing is lost in it, and a wide fill would show as a smooth patch."""
BOLD_DEPTH = 1.9
"""Pixels from a stroke's edge. Thinner strokes do not show their colour, and never run together."""
SAME_BACKGROUND = 4.0
"""Levels, RMS, between two frames that show one background."""


@dataclass(frozen=True)
class _Text:
    """A block in its crop."""

    crop: np.ndarray
    glyphs: np.ndarray
    foreign: np.ndarray
    inside: np.ndarray
    distance: np.ndarray
    """From the nearest glyph."""
    furthest: float
    """The distance that its effects may reach."""

    def kept(self, foreign: np.ndarray) -> np.ndarray:
        return grow(foreign, 1) & (self.distance > 1) | foreign


Filling = tuple[np.ndarray, np.ndarray]
"""A background, and the pixels that are to be taken from it."""


def erase(request: EraseRequest) -> EraseResponse:
    crop, box, earlier = request.crop, request.box, request.earlier
    glyphs, foreign, inside = _masks(crop, request.lines, box)
    if not glyphs.any():
        return EraseResponse(box, crop, np.zeros(crop.shape[:2], np.uint8))
    distance = cv2.distanceTransform((~glyphs).view(np.uint8), cv2.DIST_L2, 3)
    furthest = max(4, FURTHEST_REACH * float(np.median([line.thickness for line in request.lines])))
    text, clear = _Text(crop, glyphs, foreign, inside, distance, furthest), ~grow(foreign, 2)
    far = (distance > furthest) & clear
    ring = (distance > furthest / 2) & (distance <= furthest + 3)
    around = ring & clear
    page = find_page(crop, around, far)
    if earlier is not None and not (page and page.flat) and _shows_background(earlier, crop, glyphs, far & around):
        filled, hole = _from_earlier(text, earlier)
    elif page:
        filled, hole = _from_page(text, page)
    elif (label := find_label(crop, distance, ring, furthest)) is not None:
        glyphs = enclosed(glyphs, foreign)
        hole = grow(glyphs, 2) & ~text.kept(foreign) | grow(glyphs, 3) & label | glyphs
        filled = cv2.convertScaleAbs(smooth_fill(crop, label & ~hole))
    else:
        filled, hole = _from_texture(text, far)
    strokes = np.where(glyphs, GLYPH, MARGIN * hole).astype(np.uint8)
    return EraseResponse(box, cv2.copyTo(filled, hole.view(np.uint8), crop.copy()), strokes)


def _from_earlier(text: _Text, earlier: np.ndarray) -> Filling:
    """The two frames differ exactly where the text, its effects and its ringing are."""
    shows = grow(strongest(cv2.absdiff(earlier, text.crop)) > 2 * SAME_BACKGROUND, 2)
    return earlier, ((text.distance <= 3) | shows & (text.distance <= text.furthest)) & ~text.kept(text.foreign)


def _from_page(text: _Text, page: Page) -> Filling:
    distance, furthest = text.distance, text.furthest
    # Between outlined letters, the page itself passes for strokes.
    kept = text.kept(text.foreign & page.off)
    other = page.structures(distance > furthest, distance > 2)
    reach = _reach(text.crop - page.colours, distance, ~kept & ~other, furthest, max(HALO, 3 * page.roughness))
    if (faint := page.off & text.inside & ~other & ~kept & (distance > 2)).any():
        # Hairlines too pale to count as ink still show on a plain page.
        distance = np.minimum(distance, cv2.distanceTransform((~faint).view(np.uint8), cv2.DIST_L2, 3) + 2.1)
    core = (distance <= min(reach, 2)) & ~kept & (text.glyphs | ~grow(other, 1))
    margin = max(reach + 1, RINGING if page.flat else min(RINGING, furthest) * (page.roughness < ROUGH))
    hole = core | ((distance <= margin) & ~kept & ~grow(other, 1) & ~(page.off & (distance > furthest)))
    return page.fill(core, hole | kept, other, furthest), hole


def _from_texture(text: _Text, far: np.ndarray) -> Filling:
    free, reach = ~text.kept(text.foreign), LEAST_REACH
    if far.any():
        reach = _reach(text.crop - smooth_fill(text.crop, far), text.distance, free, text.furthest, HALO_ON_TEXTURE)
    return inpaint(text.crop, (text.distance <= reach) & free, text.foreign)


def _masks(crop: np.ndarray, lines: list[Line], box: Box) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The glyphs with their underlines, what belongs to something else, and the lines' quads."""
    glyphs, foreign, inside = np.zeros((3, *crop.shape[:2]), bool)
    for line in lines:
        strokes = find_strokes(crop, line, box)
        place = strokes.box.within(box).slices
        glyphs[place] |= strokes.glyphs | strokes.underline
        foreign[place] |= strokes.foreign
        inside |= quad_mask(line, box)
    glyphs |= _blots(crop, glyphs, inside)
    # One line's view of its neighbour, and specks just outside a quad such as the tip of a comma, are the text's own.
    rest = foreign & ~glyphs
    count, labels, stats, _ = cv2.connectedComponentsWithStats(rest.view(np.uint8))
    thickness = min(line.thickness for line in lines)
    close = grow(glyphs, 1) | grow(glyphs, OUTLINE * thickness) & inside
    clinging = np.bincount(labels[rest & ~close], minlength=count) == 0
    speck = stats[:, 2:4].max(axis=1) < 0.15 * thickness
    stray = rest & (clinging[labels] | (speck[labels] & grow(glyphs, 3) & grow(inside, 1)))
    return glyphs | stray, rest & ~stray, inside


def _blots(crop: np.ndarray, glyphs: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """What has the ink's colour and lies wholly in the quads. A dense bold character is too thick for strokes."""
    depth = cv2.distanceTransform(glyphs.view(np.uint8), cv2.DIST_L2, 3)
    if depth.max() < BOLD_DEPTH:
        return glyphs
    ink = np.median(crop[depth >= BOLD_DEPTH], axis=0)
    count, labels = cv2.connectedComponents(alike := cv2.inRange(crop, ink - SAME_INK, ink + SAME_INK))
    return (alike > 0) & (np.bincount(labels[~inside], minlength=count) == 0).take(labels)


def _reach(residual: np.ndarray, distance: np.ndarray, usable: np.ndarray, furthest: float, least: float) -> float:
    """How far from the glyphs the picture still differs from its background, ring by ring.

    Texture averages out in a ring. An outline, a shadow or a halo does not.
    """
    chosen = usable & (distance <= furthest)
    if not chosen.any():
        return LEAST_REACH
    rings, luma = np.ceil(distance[chosen] - 0.4).astype(np.intp), residual[chosen] @ LUMA
    counts = np.maximum(np.bincount(rings), 1)
    means = np.bincount(rings, luma) / counts
    spreads = np.sqrt(np.maximum(np.bincount(rings, luma**2) / counts - means**2, 0))
    showing = np.abs(means - means[-1]) > np.maximum(least, SYSTEMATIC * spreads)
    # However rough the background, a soft edge falls off steadily.
    showing[:-1] |= np.cumprod(np.diff(means) * -np.sign(means[0]) > SOFT_EDGE).astype(bool)
    # A sharpened edge crosses the background's level between its blur and its halo.
    quiet = np.flatnonzero(~showing[2:-1] & ~showing[3:])
    return (quiet[0] + 1 if quiet.size else max(1, len(showing) - 1)) + 0.45


def _shows_background(earlier: np.ndarray, crop: np.ndarray, hole: np.ndarray, around: np.ndarray) -> bool:
    """The same round the strokes, and with no other text under them."""
    if (
        not around.any()
        or np.sqrt(np.mean(np.square(cv2.absdiff(earlier, crop)[around], dtype=np.float32))) > SAME_BACKGROUND
    ):
        return False
    edges = edges_of(earlier)
    return bool(np.percentile(edges[hole], 99.7) <= 1.5 * np.percentile(edges[around], 99.7) + 3)
