"""Finds a block that has moved."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Transform, shift
from ktrans.imaging.template_matching import Template

SEARCH_HEIGHT = 14
"""Pixels. The search shrinks the picture until a line is this thick, which keeps words recognisable."""
REACH = 0.2
"""The furthest that text moves from one frame to the next, as a share of the picture's width."""
FOUND = 0.45
"""The coarse correlation that is worth refining."""
SAME_SHAPE = 0.99
"""The correlation above which the block has only been shifted."""
MAX_STRETCH = 1.25
"""The most that text grows or shrinks from one frame to the next."""
REFINE_HEIGHT = 30
"""Pixels. Thicker lines are shrunk to this to be aligned, which still places them to a tenth of a stroke."""
REFINE = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)


def candidates(template: Template, luma: np.ndarray, last: Transform, heading: Transform) -> list[Transform]:
    """Places where the block may be in an 8-bit picture: near where it was heading, or found by search."""
    guesses = [heading]
    if (found := _search(template, luma, last)) is not None:
        guesses.append(found)
    places = [_refine(template, luma, guess) for guess in guesses]
    # Text that is leaving the picture cannot be aligned, only extrapolated.
    return [place for place in places if place is not None and _is_step(last, place)] + [heading]


def _is_step(last: Transform, place: Transform) -> bool:
    stretches = np.linalg.svd((place.matrix @ last.inverse.matrix)[:2, :2], compute_uv=False)
    return bool(stretches[0] < MAX_STRETCH and stretches[1] > 1 / MAX_STRETCH)


def _search(template: Template, luma: np.ndarray, last: Transform) -> Transform | None:
    box = last.bounds(Box.of_mask(template.support).moved(template.box.left, template.box.top))
    scale = min(1.0, SEARCH_HEIGHT / (template.line_height * abs(last.yy) + 1e-6))
    window = box.grown(REACH * luma.shape[1])
    seen = window & Box.of(luma)
    if not seen.area or min(box.width, box.height) * scale < 3:
        return None
    to_small = np.diag([scale, scale, 1]) @ shift(-box.left, -box.top) @ last.matrix
    matrix = (to_small @ shift(template.box.left, template.box.top))[:2]
    smooth = cv2.GaussianBlur(template.luma, (0, 0), 0.4 / scale)
    size = (round(box.width * scale), round(box.height * scale))
    pattern = cv2.warpAffine(smooth, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    small = cv2.resize(luma[seen.slices], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
    inner = seen.within(window)
    pads = (inner.top, window.height - inner.bottom, inner.left, window.width - inner.right)
    top, bottom, left, right = (round(pad * scale) for pad in pads)
    padded = cv2.copyMakeBorder(_sharp(small), top, bottom, left, right, cv2.BORDER_CONSTANT, value=0)
    pattern = _sharp(pattern)
    # Plain correlation, since the normalised kind finds a perfect match in any blank area.
    scores = cv2.matchTemplate(padded, pattern, cv2.TM_CCORR)
    x, y = cv2.minMaxLoc(scores)[3]
    best = padded[y : y + size[1], x : x + size[0]]
    if scores[y, x] <= FOUND * np.linalg.norm(best) * np.linalg.norm(pattern):
        return None
    moved = shift(seen.left + (x - left) / scale - box.left, seen.top + (y - top) / scale - box.top)
    return Transform.of(moved @ last.matrix)


def _sharp(small: np.ndarray) -> np.ndarray:
    return small - cv2.GaussianBlur(small, (0, 0), 2)


def _refine(template: Template, luma: np.ndarray, guess: Transform) -> Transform | None:
    scale = min(1.0, REFINE_HEIGHT / template.line_height)
    own, seen = (
        cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
        for image in (template.luma, template.cut(luma, guess))
    )
    blur = 2 * round(template.line_height * scale / 12) + 1
    warp = np.eye(2, 3, dtype=np.float32)
    try:
        score, warp = cv2.findTransformECC(own, seen, warp, cv2.MOTION_TRANSLATION, REFINE, None, blur)
        if score < SAME_SHAPE:
            stretched = cv2.findTransformECC(own, seen, warp.copy(), cv2.MOTION_AFFINE, REFINE, None, blur)
            # An affine warp always fits a little better than a shift, so it must halve the residual.
            warp = stretched[1] if 1 - stretched[0] < (1 - score) / 2 else warp
    except cv2.error:
        return None
    from_small = (
        shift(template.box.left - 0.5, template.box.top - 0.5) @ np.diag([1 / scale, 1 / scale, 1]) @ shift(0.5, 0.5)
    )
    return Transform.of(guess.matrix @ from_small @ np.vstack([warp, (0, 0, 1)]) @ np.linalg.inv(from_small))
