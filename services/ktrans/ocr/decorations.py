"""Holds the segmenter's highlights, underlines and strikes against the pixels, and makes them whole or drops them.

They are erased with their words, so a shape or a rule that was taken for one would be destroyed.
"""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.labels import among
from ktrans.imaging.pixels import grow, strongest
from ktrans.ocr.strips import TEXT, Stretch, joined, runs

TALLEST_BAND, OVERHANG = 1.75, 0.45
"""In ems: a highlight's height, and how far it or an underline passes the line's ends. More is a shape, or a rule."""
PADDING = 0.2
"""In ems. What passes both ends of a line by this much is a button or a label."""
OUTLINED = 0.3
"""Of the glyphs' pixels: fewer labelled as an effect are only their soft edges."""
SAME_TONE = 0.45
"""Of a band's contrast with the page."""
FAINTEST_BAND = 5
"""Levels."""
SHORTEST_RULE = 1.15
"""In ems. No stroke of a glyph is so long."""
RULE_ROWS = -0.6, 0.45
"""In ems from the baseline."""
BODY = -0.95, 0.2
"""In ems from the baseline: the rows that a Chinese character may fill."""
BORDER = 1.15, 1.5
"""In ems, upright and level."""
THICKEST_RULE = 0.14
"""In ems."""


def settle_decorations(line: Stretch) -> None:
    """Changes the strip's labels round the line."""
    window = Box(line.left, 0, line.right, len(line.strip.pixels)).grown(line.em, 0) & Box.of(line.strip.pixels)
    pixels, labels = line.strip.pixels[window.slices], line.strip.answer.labels[window.slices]
    own = Box(line.left, 0, line.right, window.bottom).within(window).grown(OVERHANG * line.em, 0)
    _settle_effect(pixels, labels, own)
    _settle_bands(pixels, labels, own, line.em)
    _settle_rules(pixels, labels, own, line.em, line.baseline)
    _adopt_formula_strokes(labels, line.em)
    _adopt_enclosed(labels, own, line.em, line.baseline)
    _disown_borders(pixels, labels, line.em)


def _disown_borders(pixels: np.ndarray, labels: np.ndarray, em: float) -> None:
    """A hairline that is far longer than any stroke is a border, however close to the words it runs."""
    grey, prose = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), labels == Label.PROSE.value
    thin = np.ones((round(THICKEST_RULE * em) + 2 | 1,) * 2, np.uint8)
    for kind in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        contrast = cv2.morphologyEx(grey, kind, thin)
        if prose.any() and (level := np.percentile(contrast[prose], 60)) > FAINTEST_BAND * 4:
            for shape in ((round(BORDER[0] * em) | 1, 1), (1, round(BORDER[1] * em) | 1)):
                inked = (contrast > level / 2).view(np.uint8)
                straight = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0) > 0
                if (straight & (labels == Label.OTHER.value)).any():
                    _, pieces = cv2.connectedComponents(straight.view(np.uint8))
                    foreign = np.isin(pieces, pieces[straight & (labels == Label.OTHER.value)])
                    labels[foreign & among(labels, Label.PROSE, Label.ICON, Label.MARKER, Label.BACKGROUND)] = (
                        Label.OTHER.value
                    )


def _adopt_enclosed(labels: np.ndarray, own: Box, em: float, baseline: float) -> None:
    """A drawing that crosses a line runs on beyond it. What lies wholly among the glyphs is a piece of one."""
    body = Box(own.left, round(baseline + BODY[0] * em), own.right, round(baseline + BODY[1] * em) + 1)
    body = body.grown(-OVERHANG * em, 0)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats((labels == Label.OTHER.value).view(np.uint8))
    boxes = [Box(x, y, x + width, y + height) for x, y, width, height, _ in stats.tolist()]
    enclosed = np.array([box == box & body and box.width < em for box in boxes])
    touching = np.bincount(pieces[grow(among(labels, *TEXT), 2)], minlength=len(boxes)) > 0
    labels[(enclosed & touching)[pieces] & (pieces > 0)] = Label.PROSE.value


def _adopt_formula_strokes(labels: np.ndarray, em: float) -> None:
    """The bar of a root or a fraction looks like a rule, but it touches its formula and ends with it."""
    maths = labels == Label.MATHS.value
    if not maths.any():
        return
    spanned = grow(maths.any(axis=0)[None], em / 2)[0]
    _, pieces, stats, _ = cv2.connectedComponentsWithStats((labels == Label.OTHER.value).view(np.uint8))
    for number in np.unique(pieces[grow(maths, 2) & (pieces > 0)]):
        x, y, width, height, _ = stats[number]
        if y > 0 and y + height < len(labels) and height < em and spanned[x : x + width].all():
            labels[pieces == number] = Label.MATHS.value


def _settle_effect(pixels: np.ndarray, labels: np.ndarray, own: Box) -> None:
    """The segmenter sees that there is an outline better than where it ends. Glyph and outline are two tones."""
    effect, glyphs = labels == Label.EFFECT.value, labels == Label.PROSE.value
    if effect[own.slices[0], max(0, own.left) : own.right].sum() < OUTLINED * glyphs.sum() or not effect.any():
        return
    grey, both = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), effect | glyphs
    light = grey > cv2.threshold(grey[both], 0, 1, cv2.THRESH_OTSU)[0]
    border = grow(~both, 1)
    sides = [both & light, both & ~light]
    if all(side.any() for side in sides):
        inner = min(sides, key=lambda side: effect[side].mean() + border[side].mean())
        core = inner & ~border
        labels[both], labels[grow(core, 1) & inner] = Label.EFFECT.value, Label.PROSE.value


def _settle_bands(pixels: np.ndarray, labels: np.ndarray, own: Box, em: float) -> None:
    claimed, inked = labels == Label.BAND.value, grow(among(labels, *TEXT), 1)
    labels[claimed] = Label.BACKGROUND.value
    for left, right in joined(runs(claimed.any(axis=0)), em / 2):
        seeds = np.zeros_like(claimed)
        seeds[:, left:right] = (claimed & ~inked)[:, left:right]
        outside = ~grow(claimed, 2) & ~inked & (labels == 0)
        outside[:, : max(0, round(left - em))] = outside[:, round(right + em) :] = False
        if seeds.sum() < em or not outside.any():
            continue
        tone = np.median(pixels[seeds], axis=0)
        away = strongest(cv2.absdiff(pixels, np.full_like(pixels, tone)))
        if (contrast := np.percentile(away[outside], 60)) < FAINTEST_BAND:
            continue
        alike = away < SAME_TONE * contrast
        _, pieces = cv2.connectedComponents((alike | inked & grow(alike, 2)).view(np.uint8), connectivity=4)
        box = Box.of_mask(alike & np.isin(pieces, pieces[seeds & alike]) & ~inked)
        padded = max(box.left - own.left, own.right - box.right) < (OVERHANG - PADDING) * em
        if box.area and box == box & own and not padded and box.height < TALLEST_BAND * em:
            place = labels[(box.grown(1) & Box.of(labels)).slices]
            place[place == Label.BACKGROUND.value] = Label.BAND.value


def _settle_rules(pixels: np.ndarray, labels: np.ndarray, own: Box, em: float, baseline: float) -> None:
    claimed = labels == Label.DECORATION.value
    if not claimed.any():
        return
    grey, bar = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.ones((1, round(SHORTEST_RULE * em) | 1), np.uint8)
    around = grow(claimed, 4) & ~grow(~among(labels, Label.BACKGROUND, Label.BAND), 1)
    ground = np.median(grey[around] if around.any() else grey)
    contrast = cv2.absdiff(grey, np.full_like(grey, ground))
    # Descenders break an underline that skips them.
    inked = (contrast > 0.4 * np.percentile(contrast[claimed], 80)) | grow(claimed, 1) & (
        np.arange(len(grey)) > baseline + 1
    )[:, None]
    straight = cv2.morphologyEx(inked.view(np.uint8), cv2.MORPH_OPEN, bar, borderValue=0)
    straight[: max(0, round(baseline + RULE_ROWS[0] * em))] = 0
    labels[claimed] = Label.PROSE.value
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(straight)
    for number, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1):
        piece, box = pieces == number, Box(x, y, x + width, y + height)
        if claimed[piece].mean() > 0.25 and area < (THICKEST_RULE * em + 2) * width:
            fits = box == box & own and box.centre.y < baseline + RULE_ROWS[1] * em
            below = claimed & grow(piece, 1) & (box.top > baseline)
            labels[piece | below] = (Label.DECORATION if fits else Label.OTHER).value
