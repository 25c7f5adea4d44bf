"""Takes a block's strokes out of a crop, and nothing else."""

import cv2
import numpy as np

from ktrans.contracts.fusion import EraseRequest, EraseResponse
from ktrans.contracts.text import Line
from ktrans.fill import smooth_fill
from ktrans.fusion.inpaint import inpaint
from ktrans.geometry import Box
from ktrans.strokes import find_strokes, grow, quad_mask, strongest

GLYPH, MARGIN = 255, 128
"""The values of a patch's stroke mask."""
FURTHEST_REACH = 0.22
"""In line thicknesses: as far as an outline, a shadow or a sharpening halo shows from its glyph."""
HALO = 2.5
"""Levels, on average round the glyphs, by which a ring must differ from the background to be erased."""
RINGING = 3
"""Pixels. On a plain background the codec's ringing is erased with the strokes."""
PLAIN = 5
"""Levels. On a plain background nearly every pixel is this close to a smooth surface."""
PLAIN_SHARE = 0.9
SAME_BACKGROUND = 4.0
"""Levels, RMS, between two frames that show one background."""


def erase(request: EraseRequest) -> EraseResponse:
    crop, box = request.crop, request.box
    glyphs, foreign = _masks(crop, request.lines, box)
    if not glyphs.any():
        return EraseResponse(box, crop, np.zeros(crop.shape[:2], np.uint8))
    thickness = float(np.median([line.thickness for line in request.lines]))
    distance = cv2.distanceTransform((~glyphs).view(np.uint8), cv2.DIST_L2, 3)
    furthest = max(RINGING, FURTHEST_REACH * thickness)
    kept = grow(foreign, 1) & (distance > 1) | foreign
    far = (distance > furthest) & ~grow(foreign, 2)
    smooth = smooth_fill(crop, far) if far.any() else crop.astype(np.float32)
    reach = _reach(crop - smooth, distance, ~kept, furthest)
    around = (distance > reach + 1) & (distance <= furthest + 3) & ~grow(foreign, 2)
    close = strongest(np.abs(crop - cv2.medianBlur(_bytes(smooth), 5).astype(np.float32))) <= PLAIN
    plain = bool(around.any() and close[around].mean() > PLAIN_SHARE)
    hole = (distance <= (max(reach + 1, RINGING) if plain else reach)) & ~kept
    if request.earlier is not None and _shows_background(request.earlier, crop, hole, around):
        hole = (distance <= max(reach + 1, RINGING)) & ~kept
        filled = request.earlier
    elif plain:
        # What is neither text nor page, such as the side of a box, must not be painted over or bleed in.
        hole &= (distance <= reach) | ~_structures(~close & ~hole, ~close & (distance > reach))
        filled = _bytes(smooth_fill(crop, ~hole & close & ~grow(foreign, 2)))
    else:
        filled = inpaint(crop, hole, foreign)
    strokes = np.where(glyphs, GLYPH, MARGIN * hole).astype(np.uint8)
    return EraseResponse(box, np.where(hole[..., None], filled, crop), strokes)


def _bytes(image: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(np.maximum(image, 0))


def _masks(crop: np.ndarray, lines: list[Line], box: Box) -> tuple[np.ndarray, np.ndarray]:
    """The glyphs with their underlines, and what belongs to something else."""
    glyphs, foreign, inside = np.zeros((3, *crop.shape[:2]), bool)
    for line in lines:
        strokes = find_strokes(crop, line, box)
        place = strokes.box.within(box).slices
        glyphs[place] |= strokes.glyphs | strokes.underline
        foreign[place] |= strokes.foreign
        inside |= quad_mask(line, box)
    # Specks just outside a quad, such as the tip of a comma, are the text's own.
    _, labels, stats, _ = cv2.connectedComponentsWithStats((foreign & ~glyphs).view(np.uint8))
    speck = stats[:, 2:4].max(axis=1) < 0.15 * min(line.thickness for line in lines)
    stray = foreign & speck[labels] & grow(glyphs, 2) & grow(inside, 1)
    return glyphs | stray, foreign & ~glyphs & ~stray


def _reach(residual: np.ndarray, distance: np.ndarray, usable: np.ndarray, furthest: float) -> float:
    """How far from the glyphs the picture still differs from its background, ring by ring.

    Texture averages out in a ring. An outline, a shadow or a halo does not.
    """
    rings = np.ceil(distance[usable & (distance <= furthest)] - 0.4).astype(np.intp)
    values = residual[usable & (distance <= furthest)]
    counts = np.maximum(np.bincount(rings), 1)
    means = np.stack([np.bincount(rings, values[:, channel]) / counts for channel in range(3)], axis=1)
    strength = np.abs((means - means[-1]) @ (0.3, 0.59, 0.11))
    noise = 0.25 * float(values[rings == rings.max()].std(axis=0).max())
    showing = np.flatnonzero(strength > max(HALO, noise))
    return max(1.5, (showing[-1] if showing.size else 0) + 0.45)


def _shows_background(earlier: np.ndarray, crop: np.ndarray, hole: np.ndarray, around: np.ndarray) -> bool:
    """The same round the strokes, and with no other text under them."""
    if (
        not around.any()
        or np.sqrt(np.mean(np.square(cv2.absdiff(earlier, crop)[around], dtype=np.float32))) > SAME_BACKGROUND
    ):
        return False
    edges = strongest(cv2.morphologyEx(earlier, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
    return bool(np.percentile(edges[hole], 99.7) <= 1.5 * np.percentile(edges[around], 99.7) + 3)


def _structures(seeds: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The shapes of `mask` that hold more than a few seeds."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    return mask & (np.bincount(labels[seeds & mask], minlength=count) > 20)[labels]
