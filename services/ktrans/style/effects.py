"""Reads and draws outlines and shadows."""

from itertools import product

import cv2
import numpy as np

from ktrans.contracts.style import Colour, Effect
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.pixels import grow
from ktrans.style.line_crop import LineCrop

REACH = 0.2
"""In ems: the furthest that an effect shows from its glyphs."""
SPREADS = (0.0, 0.025, 0.05, 0.08)
OFFSETS = (0.0, 0.03, 0.055, 0.085)
BLURS = (0.0, 0.04)
VISIBLE = 30
"""Levels. Codec ringing and sharpening halos are fainter."""
EXPLAINED = 0.45
"""The share of the variation round the glyphs that an effect must account for."""
SMALLEST_EM = 16
SAMPLE_EMS = 6


def coverage_of(effect: Effect, glyphs: np.ndarray, size: float) -> np.ndarray:
    """The effect's coverage, for glyphs whose coverage is given."""
    shape = glyphs
    if effect.spread:
        outside = cv2.distanceTransform((glyphs < 0.5).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        shape = np.maximum(glyphs, np.clip(effect.spread * size + 1 - outside, 0, 1))
    if effect.offset_x or effect.offset_y:
        matrix = np.array([[1, 0, effect.offset_x * size], [0, 1, effect.offset_y * size]])
        shape = cv2.warpAffine(shape, matrix, shape.shape[::-1])
    return cv2.GaussianBlur(shape, (0, 0), effect.blur * size) if effect.blur else shape


def read_effect(crop: LineCrop, size: float, ink: Colour) -> tuple[Effect | None, float]:
    """With the share of the variation round the glyphs that it explains."""
    part = np.s_[:, : crop.ink.left + round(SAMPLE_EMS * size)]
    pixels = crop.pixels[part].astype(np.float32)
    glyphs = crop.glyphs[part] & (np.abs(pixels - ink.rgb).max(axis=2) < 90)
    zone = grow(crop.glyphs[part], REACH * size)
    ring = zone & ~grow(glyphs, 1) & ~grow(crop.decoration[part], 2)
    if size < SMALLEST_EM or not ring.any() or zone.all() or not glyphs.any():
        return None, 0.0
    ground = smooth_fill(pixels, ~zone)[ring]
    residual = pixels[ring] - ground
    if np.percentile(np.abs(residual).max(axis=1), 93) < VISIBLE / 2:
        return None, 0.0
    best, best_share = None, EXPLAINED
    for spread, offset, blur in product(SPREADS, OFFSETS, BLURS):
        shape = Effect(ink, 1.0, spread, offset, offset, blur)
        coverage = coverage_of(shape, glyphs.astype(np.float32), size)[ring]
        if (energy := float(coverage @ coverage)) < size:
            continue
        change = coverage @ residual / energy
        share = energy * float(change @ change) / float(np.square(residual).sum())
        mean_ground = coverage @ ground / coverage.sum()
        if share > best_share:
            real = _is_effect(change, ink.rgb - mean_ground, offset > spread)
            best, best_share = _coloured(shape, change, mean_ground) if real else None, share
    return best, best_share if best else 0.0


def _is_effect(change: np.ndarray, ink_change: np.ndarray, displaced: bool) -> bool:
    """A halo in the ink's own colour is only the footage's blur."""
    own_colour = change @ ink_change > 0.9 * np.linalg.norm(change) * np.linalg.norm(ink_change)
    return bool(np.abs(change).max() > VISIBLE and (displaced or not own_colour))


def _coloured(shape: Effect, change: np.ndarray, ground: np.ndarray) -> Effect:
    """A shadow is black with some opacity, which suits any background; an outline has a colour of its own."""
    darkening = float(-change @ ground / (ground @ ground + 1))
    if shape.offset_x and darkening > 0 and np.abs(change + darkening * ground).max() < VISIBLE:
        return Effect(Colour(0, 0, 0), min(1.0, darkening), shape.spread, shape.offset_x, shape.offset_y, shape.blur)
    return Effect(Colour.of(ground + change), 1.0, shape.spread, shape.offset_x, shape.offset_y, shape.blur)
