"""Holds a line's labels against its pixels. The segmenter knows what a stroke is better than where it ends."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.labels import TEXT, among, shapes_of
from ktrans.imaging.pixels import grow, percentile, strongest
from ktrans.ocr.decorations import FAINTEST_BAND, OVERHANG, THICKEST_RULE, settle_bands, settle_rules
from ktrans.ocr.segmenter import ASCENT
from ktrans.ocr.strips import POOR_FIT, Stretch

BARE, INKED = 0.15, 0.45
"""Of the ink's contrast: a pixel under the first is background, and one over the second is a stroke."""
WIDEST_STROKE = 0.35
"""In ems."""
OUTLINED = 0.3
"""Of the glyphs' pixels: fewer labelled as an effect are only their soft edges."""
PLAIN_EFFECT = 35
"""Levels. Strokes with this much light and this much dark beside them have an outline or a shadow."""
BODY = -0.95, 0.3
"""In ems from the baseline: the rows that a Chinese character or an underscore may fill."""
BORDER = 1.4, 1.5
"""In ems, upright and level."""
TAKEN_FOR_BORDERS = (Label.PROSE, Label.ICON, Label.MARKER, Label.BACKGROUND)


def refine(line: Stretch) -> None:
    """Changes the strip's labels round the line."""
    window = Box(line.left, 0, line.right, len(line.strip.pixels)).grown(line.em, 0) & Box.of(line.strip.pixels)
    pixels, labels, em = line.strip.pixels[window.slices], line.strip.answer.labels[window.slices], line.em
    own = Box(line.left, 0, line.right, window.bottom).within(window)
    body = Box(own.left, round(line.baseline + BODY[0] * em), own.right, round(line.baseline + BODY[1] * em) + 1)
    before, theirs = labels.copy(), among(labels, *TEXT)
    theirs[:, own.left : own.right] = False
    has_effect = _settle_effect(pixels, labels, body & own, misfit=line.fit < POOR_FIT)
    settle_bands(pixels, labels, own.grown(OVERHANG * em, 0), em)
    settle_rules(pixels, labels, own.grown(OVERHANG * em, 0), em, line.baseline)
    if not has_effect:
        _open_gaps(pixels, labels, body & own, em)
        _follow_pixels(pixels, labels, body & own, em, line.baseline)
    _adopt_formula_strokes(labels, em)
    _adopt_enclosed(labels, body, em)
    _disown_borders(pixels, labels, em)
    labels[theirs] = before[theirs]  # Another line of the strip may have other colours.


def _open_gaps(pixels: np.ndarray, labels: np.ndarray, body: Box, em: float) -> None:
    """On a tight bar, the labels of small or dense characters run together. A stroke is thin, and of the ink's tone."""
    grey, prose, gaps = (
        cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY),
        labels == Label.PROSE.value,
        np.zeros(labels.shape, bool),
    )
    gaps[body.slices] = labels[body.slices] == Label.BACKGROUND.value
    if not (prose.any() and gaps.any()):
        return
    wider = np.ones((round(WIDEST_STROKE * em) | 1,) * 2, np.uint8)
    hats = [cv2.morphologyEx(grey, kind, wider) for kind in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)]
    strokes = max(hats, key=lambda hat: hat[prose].mean() - hat[gaps].mean())
    if (peak := percentile(strokes[prose], 85)) > PLAIN_EFFECT:
        other_tone = np.abs(grey - np.median(grey[prose & (strokes >= peak)])) > INKED * peak
        labels[prose & other_tone & (strokes < BARE * peak)] = Label.BACKGROUND.value


def _follow_pixels(pixels: np.ndarray, labels: np.ndarray, body: Box, em: float, baseline: float) -> None:
    """A pixel of the colour that lies between the glyphs is no stroke. One of the ink's colour, beside a stroke, is."""
    ink, rows = among(labels, *TEXT), slice(max(0, round(baseline - ASCENT * em)), max(1, round(baseline)))
    gaps = among(labels, Label.BACKGROUND, Label.BAND)[rows]
    if not (ink.any() and gaps.any() and body.area):
        return
    between = np.median(smooth_fill(pixels[rows], gaps & ~grow(ink[rows], 1)), axis=0).astype(np.uint8)
    ground = cv2.medianBlur(between[None], round(em) | 1).repeat(len(pixels), axis=0)
    contrast = strongest(cv2.absdiff(pixels, ground))
    peak = percentile(contrast[ink], 85)
    labels[(labels == Label.OTHER.value) & (contrast < min(BARE * peak, 4 * FAINTEST_BAND))] = Label.BACKGROUND.value
    towards = np.sign(np.mean(pixels[ink] - ground[ink].astype(np.float32), axis=0))
    missed = (labels == 0) & (contrast > INKED * peak) & ((pixels - ground.astype(np.float32)) @ towards > 0)
    # Beyond a tight bar the page may have the ink's colour, but it is broad.
    missed &= ~grow(cv2.erode(missed.view(np.uint8), np.ones((3, round(em / 2)), np.uint8)) > 0, em / 4)
    beside = cv2.dilate(labels * ink, np.ones((5, 5), np.uint8))
    np.copyto(labels[body.slices], beside[body.slices], where=missed[body.slices])


def _settle_effect(pixels: np.ndarray, labels: np.ndarray, body: Box, *, misfit: bool) -> bool:
    """Is there an outline or a shadow? It and the glyphs are two tones, and the glyphs' is the less exposed."""
    effect, glyphs = labels == Label.EFFECT.value, labels == Label.PROSE.value
    grey, both = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), effect | glyphs
    if not glyphs.any():
        return False
    if effect[body.slices].sum() < OUTLINED * glyphs.sum():
        near = grow(both, 2) & ~among(labels, Label.OTHER)
        away = grey - smooth_fill(cv2.merge([grey] * 3), ~grow(both, 3))[..., 0]
        tones = [near & (away > PLAIN_EFFECT), near & (away < -PLAIN_EFFECT)]
        if not misfit or min(map(np.sum, tones)) < OUTLINED * glyphs.sum():
            return False
        both = tones[0] | tones[1]
    light, border = grey > cv2.threshold(grey[both], 0, 1, cv2.THRESH_OTSU)[0], grow(~both, 1)
    sides = [both & light, both & ~light]
    if not all(side.any() for side in sides):
        return False
    ends = (body.grown(body.height / 3, -body.height / 4) & Box.of(grey)).slices
    ground = np.median(grey[ends][~both[ends]]) if not both[ends].all() else np.inf
    for gaps, strokes in (sides, sides[::-1]):
        if abs(np.median(grey[gaps]) - ground) < PLAIN_EFFECT / 2:  # On a tight bar, the bar passes for an outline.
            labels[gaps], labels[strokes & ~among(labels, Label.BACKGROUND)] = Label.BACKGROUND.value, Label.PROSE.value
            return False
    inner = min(sides, key=lambda side: effect[side].mean() + border[side].mean())
    inner &= grow(inner & ~border, 1)
    # An outline goes all the way round, though it cannot be seen where the picture has its colour.
    distance = cv2.distanceTransform((~inner).view(np.uint8), cv2.DIST_L2, 3)
    around = (distance <= percentile(distance[both & ~inner], 50)) & (labels == 0)
    labels[both | around | glyphs], labels[inner] = Label.EFFECT.value, Label.PROSE.value
    return True


def _adopt_formula_strokes(labels: np.ndarray, em: float) -> None:
    """The bar of a root or a fraction looks like a rule, but it touches its formula and ends with it."""
    maths = labels == Label.MATHS.value
    if not maths.any():
        return
    spanned = grow(maths.any(axis=0)[None], em / 2)[0]
    pieces, boxes = shapes_of(labels, Label.OTHER)
    for number in np.unique(pieces[grow(maths, 2) & (pieces > 0)]):
        box = boxes[number]
        if 0 < box.top < box.bottom < len(labels) and box.height < em and spanned[box.slices[1]].all():
            labels[pieces == number] = Label.MATHS.value


def _adopt_enclosed(labels: np.ndarray, body: Box, em: float) -> None:
    """A drawing that crosses a line runs on beyond it. What lies wholly among the glyphs is a piece of one."""
    pieces, boxes = shapes_of(labels, Label.OTHER)
    enclosed = np.array([box == box & body and box.width < em for box in boxes])
    touching = np.bincount(pieces[grow(among(labels, *TEXT), 2)], minlength=len(boxes)) > 0
    labels[(enclosed & touching)[pieces] & (pieces > 0)] = Label.PROSE.value


def _disown_borders(pixels: np.ndarray, labels: np.ndarray, em: float) -> None:
    """A hairline that is far longer than any stroke is a border, however close to the words it runs."""
    prose, other = labels == Label.PROSE.value, labels == Label.OTHER.value
    if not (prose.any() and other.any()):
        return
    grey, thin = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.ones((round(THICKEST_RULE * em) + 2 | 1,) * 2, np.uint8)
    # Of the other tone, the gaps between the characters of close-set lines make hairlines too.
    hats = (cv2.morphologyEx(grey, kind, thin) for kind in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT))
    contrast = max(hats, key=lambda hat: hat[prose].mean())
    if (level := np.percentile(contrast[prose], 60)) <= FAINTEST_BAND * 4:
        return
    inked, takeable = (contrast > level / 2).view(np.uint8), among(labels, *TAKEN_FOR_BORDERS)
    for shape in ((round(BORDER[0] * em) | 1, 1), (1, round(BORDER[1] * em) | 1)):
        straight = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0)
        _, pieces = cv2.connectedComponents(straight)
        labels[np.isin(pieces, pieces[other & (straight > 0)]) & takeable] = Label.OTHER.value
