"""Holds the segmenter's highlights, underlines and strikes against the pixels, and makes them whole or drops them.

They are erased with their words, so a shape or a rule that was taken for one would be destroyed.
"""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.labels import TEXT, among, shapes_of
from ktrans.imaging.pixels import grow, joined, runs, strongest

TALLEST_BAND, OVERHANG = 1.75, 0.45
"""In ems: a highlight's height, and how far it or an underline passes the line's ends. More is a shape, or a rule."""
CHIP_PADDING = 0.3
"""In ems: how much further a chip may pass them."""
PADDING = 0.2
"""In ems. What passes both ends of a line by this much is a button or a label."""
SAME_TONE = 0.45
"""Of a band's contrast with the page."""
EVEN = 0.25
"""Of the same: how far its pixels stray from one tone. A smear on a board strays further."""
FAINTEST_BAND = 5
"""Levels."""
SHORTEST_RULE = 1.15
"""In ems. No stroke of a glyph is so long."""
UNBROKEN = 0.94
"""The share of a short rule's length that has ink."""
RULE_ROWS = -0.6, 0.45
"""In ems from the baseline."""
THICKEST_RULE = 0.14
"""In ems."""


def settle_bands(pixels: np.ndarray, labels: np.ndarray, own: Box, em: float) -> None:
    """Code is looked at too, since a pale chip that is missed would stay behind when its code moves."""
    claimed, inked = labels == Label.BAND.value, grow(among(labels, *TEXT), 1)
    labels[claimed] = Label.BACKGROUND.value
    code = (labels == Label.CODE.value).view(np.uint8)
    claimed |= (cv2.morphologyEx(code, cv2.MORPH_CLOSE, np.ones((1, round(em) | 1), np.uint8)) > 0) & (labels == 0)
    for left, right in joined(runs(claimed.any(axis=0)), em / 2):
        seeds = np.zeros_like(claimed)
        seeds[:, left:right] = (claimed & ~inked)[:, left:right]
        outside = ~grow(claimed, 2) & ~inked & (labels == 0)
        outside[:, left:right] &= ~grow(claimed, em / 2)[:, left:right]
        outside[:, : max(0, round(left - em))] = outside[:, round(right + em) :] = False
        if seeds.sum() < em or not outside.any():
            continue
        tone = np.median(pixels[seeds], axis=0)
        away = strongest(cv2.absdiff(pixels, np.full_like(pixels, tone)))
        if (contrast := np.percentile(away[outside], 60)) < FAINTEST_BAND:
            continue
        if np.median(away[seeds]) > EVEN * contrast:
            continue
        alike = away < SAME_TONE * contrast
        _, pieces = cv2.connectedComponents((alike | inked & grow(alike, 2)).view(np.uint8), connectivity=4)
        box = Box.of_mask(alike & np.isin(pieces, pieces[seeds & alike]) & ~inked)
        padded = max(box.left - own.left, own.right - box.right) < (OVERHANG - PADDING) * em
        rim = labels[(box.grown(3) & Box.of(labels)).slices] == Label.OTHER.value
        bordered = rim.sum() > box.width and box.width > own.width - 4 * OVERHANG * em
        reach = own.grown(CHIP_PADDING * em * bool(code[:, left:right].any()), 0)
        if box.area and box == box & reach and not (padded or bordered) and box.height < TALLEST_BAND * em:
            place = labels[(box.grown(1) & Box.of(labels)).slices]
            place[place == Label.BACKGROUND.value] = Label.BAND.value


def settle_rules(pixels: np.ndarray, labels: np.ndarray, own: Box, em: float, baseline: float) -> None:
    claimed = (labels == Label.DECORATION.value) | _low_underlines(labels, own, em, baseline)
    if not claimed.any():
        return
    grey, bar = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.ones((1, round(SHORTEST_RULE * em) | 1), np.uint8)
    around = grow(claimed, 4) & ~grow(~among(labels, Label.BACKGROUND, Label.BAND), 1)
    ground = np.median(grey[around] if around.any() else grey)
    contrast = cv2.absdiff(grey, np.full_like(grey, ground))
    # Descenders break an underline that skips them.
    strong = contrast > 0.4 * np.percentile(contrast[claimed], 80)
    inked = strong | grow(claimed, 1) & (np.arange(len(grey)) > baseline + 1)[:, None]
    straight = cv2.morphologyEx(inked.view(np.uint8), cv2.MORPH_OPEN, bar, borderValue=0)
    straight[: max(0, round(baseline + RULE_ROWS[0] * em))] = 0
    labels[claimed] = Label.PROSE.value
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(straight)
    for number, (x, y, width, height, area) in enumerate(stats[1:].tolist(), 1):
        piece, box = pieces == number, Box(x, y, x + width, y + height)
        # The feet of two Chinese characters may line up, but a gap parts them.
        unbroken = width > 2 * SHORTEST_RULE * em or (strong & piece)[box.slices].any(axis=0).mean() > UNBROKEN
        if unbroken and claimed[piece].mean() > 0.25 and area < (THICKEST_RULE * em + 2) * width:
            fits = box == box & own and box.centre.y < baseline + RULE_ROWS[1] * em
            below = claimed & grow(piece, 1) & (box.top > baseline)
            labels[piece | below] = (Label.DECORATION if fits else Label.OTHER).value


def _low_underlines(labels: np.ndarray, own: Box, em: float, baseline: float) -> np.ndarray:
    """TeX draws one below the descenders, where the segmenter takes it for a rule. That would pass the line."""
    under = Box(own.left, round(baseline), own.right, round(baseline + RULE_ROWS[1] * em)).grown(-PADDING * em, 0)
    pieces, boxes = shapes_of(labels, Label.OTHER)
    prose = (labels == Label.PROSE.value).any(axis=0)
    fits = [
        box == box & under and box.height < THICKEST_RULE * em + 1 < box.width / 5 and prose[box.slices[1]].mean() > 0.5
        for box in boxes
    ]
    return np.array(fits)[pieces] & (pieces > 0)
