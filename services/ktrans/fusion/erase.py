"""Takes a block's strokes out of a crop, and nothing else."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.fusion import EraseRequest, EraseResponse
from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label, Line
from ktrans.fusion.inpaint import inpaint
from ktrans.fusion.label import find_label, gaps_between, hull
from ktrans.fusion.page import PLAIN_SHARE, Page, find_bar, find_page
from ktrans.fusion.rules import with_rules
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.labels import among
from ktrans.imaging.lines import quad_mask
from ktrans.imaging.pixels import LUMA, edges_of, grow, strongest
from ktrans.imaging.strokes import find_strokes

GLYPH, MARGIN = 255, 128
"""The values of a patch's stroke mask."""
FURTHEST_REACH = 0.22
"""In line heights: as far as an outline, a shadow or a sharpening halo shows from its glyph."""
LEAST_REACH = 1.5
"""Pixels: a glyph's own soft edge."""
BLEED = 2.5
"""Pixels: as far as its colour reaches in a video."""
CLINGING = 0.1
"""In line heights. What lies in the quad, and all this close to the glyphs, is part of them."""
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
SAME_BACKGROUND = 4.0
"""Levels, RMS, between two frames that show one background."""


@dataclass(frozen=True)
class _Text:
    """A block in its crop."""

    crop: np.ndarray
    strokes: np.ndarray
    """Its characters and their decorations."""
    glyphs: np.ndarray
    """Those, and all that goes with them."""
    foreign: np.ndarray
    """What belongs to something else."""
    inside: np.ndarray
    """Its lines' quads."""
    outlined: bool
    """Thick outlines run together, and would pass for a label."""
    distance: np.ndarray
    """From the nearest glyph."""
    furthest: float
    """The distance that its effects may reach."""

    def kept(self, foreign: np.ndarray) -> np.ndarray:
        return grow(foreign, 1) & (self.distance > 1) | foreign


type Filling = tuple[np.ndarray, np.ndarray]
"""A background, and the pixels that are to be taken from it."""


def erase(request: EraseRequest) -> EraseResponse:
    crop, box, earlier = request.crop, request.box, request.earlier
    text = _find_text(crop, request.lines, box)
    glyphs, foreign, distance, furthest = text.glyphs, text.foreign, text.distance, text.furthest
    if not glyphs.any():
        return EraseResponse(box, crop, np.zeros(crop.shape[:2], np.uint8))
    clear = ~grow(foreign, 2)
    far = (distance > furthest) & clear
    ring = (distance > furthest / 2) & (distance <= furthest + 3)
    around = ring & clear
    page = find_page(crop, around, far)
    between = gaps_between(distance, furthest)
    # A page that shows round the text but not between its glyphs lies beyond a bar.
    hidden = page is None or (between.any() and page.off[between].mean() > PLAIN_SHARE)
    label = None
    if hidden and not text.outlined:
        bar = find_bar(crop, glyphs, (distance > BLEED) & clear)
        label = None if bar else find_label(crop, distance, between, ring, furthest)
        page = bar or (page if label is None else None)
    if earlier is not None and not (page and page.flat) and _shows_background(earlier, crop, glyphs, far & around):
        filled, hole = _from_earlier(text, earlier)
    elif page:
        filled, hole = _from_page(text, page)
    elif label is not None:
        hole = grow(glyphs, 2) & ~text.kept(foreign) | grow(glyphs, 3) & label | glyphs
        hole &= hull(label)
        filled = cv2.convertScaleAbs(smooth_fill(crop, label & ~hole))
    else:
        filled, hole = _from_texture(text, far)
    mask = np.where(text.strokes & hole, GLYPH, MARGIN * hole).astype(np.uint8)
    return EraseResponse(box, cv2.copyTo(filled, hole.view(np.uint8), crop.copy()), mask)


def _from_earlier(text: _Text, earlier: np.ndarray) -> Filling:
    """The two frames differ exactly where the text, its effects and its ringing are."""
    shows = grow(strongest(cv2.absdiff(earlier, text.crop)) > 2 * SAME_BACKGROUND, 2)
    return earlier, ((text.distance <= 3) | shows & (text.distance <= text.furthest)) & ~text.kept(text.foreign)


def _from_page(text: _Text, page: Page) -> Filling:
    distance, furthest = text.distance, text.furthest
    # Between outlined letters, the page itself passes for strokes.
    kept = text.kept(text.foreign & page.off)
    other = page.structures(distance > furthest, distance > 2, furthest)
    reach = _reach(text.crop - page.colours, distance, ~kept & ~other, furthest, max(HALO, 3 * page.roughness))
    if (faint := page.off & text.inside & ~other & ~kept & (distance > 2)).any():
        # Hairlines too pale to count as ink still show on a plain page.
        distance = np.minimum(distance, cv2.distanceTransform((~faint).view(np.uint8), cv2.DIST_L2, 3) + 2.1)
    core = (distance <= min(reach, 2)) & ~kept & (text.glyphs | ~grow(other, 1))
    core |= _glyph_edges(text, page, kept | other)
    margin = max(reach + 1, RINGING if page.flat else min(RINGING, furthest) * (page.roughness < ROUGH))
    hole = core | ((distance <= margin) & ~kept & ~grow(other, 1) & ~(page.off & (distance > furthest)))
    # On a broad shape, the glyphs' ringing goes too. A thin rule has nothing else to be filled from.
    broad = cv2.morphologyEx(other.view(np.uint8), cv2.MORPH_OPEN, np.ones((round(1.5 * furthest),) * 2, np.uint8)) > 0
    core |= grow(broad, 4 * furthest) & (distance <= max(reach + 1, 3.5)) & ~kept
    filled = page.fill(core, hole | core | kept, other & ~core)
    return with_rules(text.crop, filled, hole | core, distance), hole | core


def _glyph_edges(text: _Text, page: Page, rules: np.ndarray) -> np.ndarray:
    """Where a faint rule meets a glyph, what is far stronger than the rule is the glyph's."""
    away, clear = strongest(cv2.absdiff(text.crop.astype(np.float32), page.colours)), text.distance > BLEED
    if not (rules & clear).any():
        return np.zeros_like(clear)
    return ~clear & (away > 2 * away[rules & clear].max())


def _from_texture(text: _Text, far: np.ndarray) -> Filling:
    free, reach = ~text.kept(text.foreign), LEAST_REACH
    if far.any():
        reach = _reach(text.crop - smooth_fill(text.crop, far), text.distance, free, text.furthest, HALO_ON_TEXTURE)
    return inpaint(text.crop, (text.distance <= reach) & free, text.foreign)


def _find_text(crop: np.ndarray, lines: list[Line], box: Box) -> _Text:
    glyphs, own, foreign, inside = np.zeros((4, *crop.shape[:2]), bool)
    effects = 0.0
    for line in lines:
        strokes = find_strokes(crop, line, box)
        place = strokes.box.within(box).slices
        glyphs[place] |= strokes.glyphs | strokes.decoration
        own[place] |= strokes.glyphs | ~among(strokes.labels, Label.BACKGROUND, Label.OTHER, Label.PROSE, Label.EFFECT)
        foreign[place] |= strokes.foreign
        inside |= quad_mask(line, box)
        effects += among(strokes.labels, Label.EFFECT).sum() - among(strokes.labels, Label.PROSE).sum() / 2
    # One line's view of its neighbour, and specks that cling to a glyph, are the text's own.
    rest = foreign & ~own
    count, labels = cv2.connectedComponents(rest.view(np.uint8))
    close = grow(own, 2) | grow(own, CLINGING * min(line.height for line in lines)) & inside
    stray = rest & (np.bincount(labels[rest & ~close], minlength=count) == 0)[labels]
    distance = cv2.distanceTransform((~(own | stray)).view(np.uint8), cv2.DIST_L2, 3)
    furthest = max(4, FURTHEST_REACH * float(np.median([line.height for line in lines])))
    return _Text(crop, glyphs, own | stray, rest & ~stray, inside, effects > 0, distance, furthest)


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
    # The ring in which an outline ends is only partly covered by it.
    away = (means - means[-1]) * np.sign(means[-1] - means[0])
    showing[1:] |= (away[:-1] > least) & (away[1:] > least / 5)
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
    # Beside the edge of a bar, any text would pass for part of the background.
    most = min(1.5 * np.percentile(edges[around], 99.7) + 3, 0.7 * np.percentile(edges_of(crop)[hole], 99.7))
    return bool(np.percentile(edges[hole], 99.7) <= most)
