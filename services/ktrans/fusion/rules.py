"""Carries the faint rules of a page, such as a grid or pinstripes, through the place of erased text."""

import numpy as np

from ktrans.imaging.pixels import LUMA, percentile

FAINTEST = 3
"""Levels. Codec noise along a row comes to less."""
FAINT = 0.35
"""Of the text's contrast. What is stronger may be the strokes of the lines above and below."""
STEADY = 0.7
"""The share of what shows of a row or a column in which a rule must be seen. Others cross it."""
CLEAR = 3
"""Pixels from the glyphs, beyond which their soft edges no longer show."""
SHOWN = 8
"""Pixels of a row or a column: the fewest that tell a rule."""
WIDEST = 7
"""Pixels."""


def with_rules(crop: np.ndarray, filled: np.ndarray, hole: np.ndarray, distance: np.ndarray) -> np.ndarray:
    """`distance` is from the glyphs. A rule shows alike wherever its row or column is clear of them."""
    shown, result = distance > CLEAR, filled.copy()
    strongest = FAINT * percentile(np.abs((crop[distance == 0] - filled[distance == 0].astype(np.float32)) @ LUMA), 85)
    _carry(crop, result, hole, shown, strongest)
    _carry(crop.transpose(1, 0, 2), result.transpose(1, 0, 2), hole.T, shown.T, strongest)
    return result


def _carry(crop: np.ndarray, result: np.ndarray, hole: np.ndarray, shown: np.ndarray, strongest: float) -> None:
    """Along the rows."""
    step, reach = crop.shape[1] // 400 + 1, WIDEST // 2 + 1
    pixels, known = crop[:, ::step].astype(np.float32), shown[:, ::step]
    ridges = pixels[reach:-reach] - (pixels[: -2 * reach] + pixels[2 * reach :]) / 2
    known = known[reach:-reach] & known[: -2 * reach] & known[2 * reach :]
    tones, counts = ridges @ LUMA, known.sum(axis=1)
    above, below = ((pixels[reach:-reach] - side) @ LUMA for side in (pixels[: -2 * reach], pixels[2 * reach :]))
    ridged = known & (above * below > 0) & (np.minimum(np.abs(above), np.abs(below)) >= FAINTEST)
    ridged &= np.abs(tones) < strongest
    steady = np.abs((np.sign(tones) * ridged).sum(axis=1)) > STEADY * counts
    for row in np.flatnonzero(steady & (counts >= SHOWN) & hole[reach:-reach].any(axis=1)).tolist():
        result[row + reach][hole[row + reach]] = np.median(pixels[row + reach][known[row]], axis=0)
