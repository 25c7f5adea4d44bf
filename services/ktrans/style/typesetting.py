"""Draws a laid-out translation."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.style import Ink, Pen, Style
from ktrans.contracts.text import Block, Line
from ktrans.imaging.lines import reading_order
from ktrans.imaging.pixels import strongest
from ktrans.imaging.plane import Plane
from ktrans.language.writing import UNREAD
from ktrans.style.effects import coverage_of
from ktrans.style.layout import Layout, PlacedLine
from ktrans.style.matching import softened
from ktrans.style.paragraph import Formula, Paragraph, Run
from ktrans.style.specimen import LineCrop, peak

MARGIN = 0.5
"""In ems round the layout, for accents, slant and effects."""
BEARING = 0.05
"""In ems. The source's area starts at its ink, and a glyph's ink starts this far after its origin."""
UNDERLINE_DROP, UNDERLINE_WIDTH = 0.15, 0.06
"""In ems."""


@dataclass(frozen=True)
class Sheet:
    """Level type, as premultiplied float32 RGBA with alpha from 0 to 1."""

    box: Box
    pixels: np.ndarray
    lines: list[tuple[str, Box]]


def cut_formulas(still: np.ndarray, block: Block, style: Style) -> list[Formula]:
    formulas = []
    for row, line in enumerate(block.lines):
        ranges = [found for found in block.formulas if line.start <= found.start < line.start + len(line.text)]
        specimen = LineCrop(still, line, Plane(style.angle)) if ranges else None
        for found in ranges:
            assert specimen
            columns = specimen.columns(found.start - line.start, found.end - line.start)
            inked = Box.of_mask(specimen.glyphs[:, columns])
            if not inked.area:
                continue
            columns = slice(max(0, columns.start + inked.left - 1), columns.start + inked.right + 1)
            difference, ground = specimen.difference[:, columns], specimen.background[:, columns]
            if UNREAD in block.text[found.start : found.end]:
                # An emoji is a solid shape, of which only the edge counts as strokes.
                ground = np.broadcast_to(np.median(specimen.background, axis=(0, 1)), ground.shape)
                rows = specimen.quad.within(specimen.box).slices[0]
                difference = np.zeros_like(difference)
                difference[rows] = (specimen.pixels[:, columns] - ground)[rows]
            strength = strongest(np.abs(difference))
            alpha = np.minimum(strength / peak(strength), 1)[..., None]
            pixels = np.dstack([np.clip(ground * alpha + difference, 0, 255 * alpha), alpha])
            baseline = style.baseline + row * style.line_pitch * style.size - specimen.box.top
            formulas.append(Formula(block.text[found.start : found.end], pixels.astype(np.float32), baseline))
    return formulas


def typeset(paragraph: Paragraph, layout: Layout, style: Style) -> Sheet:
    size = layout.scale * style.size
    box = layout.box.grown(MARGIN * size + 3 * style.softness)
    coverages: dict[Pen, np.ndarray] = {}
    kept = np.zeros((box.height, box.width, 4), np.float32)
    lines = []
    for line in layout.lines:
        runs = _joined([run for word in paragraph.words[line.words.start : line.words.stop] for run in word])
        x, baseline = line.left - box.left - BEARING * size * (not runs[0].formula), line.baseline - box.top
        for run in runs:
            if run.formula:
                kept += _placed(run.formula, x, baseline, layout.scale, box)
            else:
                canvas = coverages.setdefault(run.pen, np.zeros(kept.shape[:2], np.float32))
                _draw(canvas, run, x, baseline, size, last=run is runs[-1])
            x += run.width * size
        lines.append(("".join(run.text for run in runs).strip(), _line_box(paragraph, line, size)))
    pixels = _coloured(coverages, kept, style, size)
    return Sheet(box, _skewed(pixels, style.skew, [line.baseline - box.top for line in layout.lines]), lines)


def _joined(runs: list[Run]) -> list[Run]:
    """Drawing a line's words in one go is faster."""
    joined = runs[:1]
    for run in runs[1:]:
        last = joined[-1]
        if last.formula or run.formula or last.pen != run.pen:
            joined.append(run)
        else:
            joined[-1] = Run(last.text + run.text, run.pen, run.type, last.width + run.width)
    return joined


def _draw(canvas: np.ndarray, run: Run, x: float, baseline: float, size: float, *, last: bool) -> None:
    run.type.draw(canvas, run.text, x, baseline, size)
    if run.pen.underline:
        width = run.type.width(run.text.rstrip() if last else run.text) * size
        top = round(baseline + UNDERLINE_DROP * size)
        canvas[top : top + max(1, round(UNDERLINE_WIDTH * size)), max(0, round(x)) : round(x + width)] = 1


def _placed(formula: Formula, x: float, baseline: float, scale: float, box: Box) -> np.ndarray:
    """At full size it lands on whole pixels, so that it is not resampled."""
    pixels = formula.premultiplied
    if scale < 1:
        pixels = cv2.resize(
            pixels, [max(1, round(side * scale)) for side in pixels.shape[1::-1]], interpolation=cv2.INTER_AREA
        )
    matrix = np.array([[1, 0, round(x)], [0, 1, round(baseline - formula.baseline * scale)]], np.float32)
    return cv2.warpAffine(pixels, matrix, (box.width, box.height))


def _coloured(coverages: dict[Pen, np.ndarray], kept: np.ndarray, style: Style, size: float) -> np.ndarray:
    pixels = np.zeros_like(kept)
    for pen, coverage in coverages.items():
        pixels += coverage[..., None] * np.append(pen.colour.rgb, np.float32(1))
    if effect := style.effect:
        behind = coverage_of(effect, np.minimum(pixels[..., 3] + kept[..., 3], 1), size) * effect.opacity
        pixels += (behind * np.maximum(1 - pixels[..., 3], 0))[..., None] * np.append(effect.colour.rgb, np.float32(1))
    return kept + softened(pixels, style.softness) * (1 - kept[..., 3:])


def _skewed(pixels: np.ndarray, skew: float, baselines: list[float]) -> np.ndarray:
    if not skew:
        return pixels
    return cv2.warpAffine(pixels, np.array([[1, -skew, skew * baselines[0]], [0, 1, 0]]), pixels.shape[1::-1])


def _line_box(paragraph: Paragraph, line: PlacedLine, size: float) -> Box:
    right = line.left + paragraph.width_of(line.words) * size
    return Box.around(
        np.array([[line.left - 0.25 * size, line.baseline - size], [right + 0.25 * size, line.baseline + 0.3 * size]])
    )


def straight(premultiplied: np.ndarray) -> np.ndarray:
    """8-bit RGBA with straight alpha."""
    alpha = premultiplied[..., 3:]
    return (
        np.dstack([premultiplied[..., :3] / np.maximum(alpha, 1e-4), alpha * 255]).round().clip(0, 255).astype(np.uint8)
    )


def premultiplied(rgba: np.ndarray) -> np.ndarray:
    alpha = rgba[..., 3:] / np.float32(255)
    return np.dstack([rgba[..., :3] * alpha, alpha])


def to_ink(sheet: Sheet, plane: Plane, picture: Box) -> Ink:
    box = plane.picture_box(sheet.box) & picture
    rgba = straight(plane.paste(sheet.pixels, sheet.box, box))
    tight = Box.of_mask(rgba[..., 3])
    tight = tight if tight.area else Box(0, 0, 1, 1)
    box = tight.moved(box.left, box.top)
    quads = [line.corners @ plane.to_picture[:2, :2].T for _, line in sheet.lines]
    return Ink(
        box, rgba[tight.slices], reading_order([Line([Point(*at) for at in quad], "", 1.0) for quad in quads], box)
    )
