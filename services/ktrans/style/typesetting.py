"""Draws a laid-out translation."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.style import Ink, Pen, Style
from ktrans.contracts.text import Line
from ktrans.imaging.lines import reading_order
from ktrans.imaging.plane import Plane
from ktrans.style.cutouts import Cutout
from ktrans.style.effects import coverage_of
from ktrans.style.flow import MIDDLE, Layout, PlacedLine
from ktrans.style.matching import softened
from ktrans.style.paragraph import BEARINGS, Paragraph, Run, blank_before

MARGIN = 0.5
"""In ems round the layout, for accents, slant and effects."""
BEARING = 0.05
"""In ems. The source's area starts at its ink, and a glyph's ink starts this far after its origin."""
UNDERLINE_DROP, STRIKE_DROP, RULE_WIDTH = 0.15, -0.33, 0.06
"""In ems."""
BAND = 0.98, 0.27
"""In ems above and below the baseline: a highlight."""
FAINTEST_GRAIN = 0.35
"""Of a stroke's full strength."""
LEADER_GAP = 0.3
"""In ems."""
FULL_BULLET = 0.8
"""Down to this scale a bullet keeps its size, and so its exact pixels."""

type Copy = tuple[Cutout, float, float, float]
"""With its left, its baseline and its scale."""


@dataclass(frozen=True)
class Sheet:
    """Level type, as premultiplied float32 RGBA with alpha from 0 to 1."""

    box: Box
    pixels: np.ndarray
    lines: list[tuple[str, Box]]

    def over(self, other: Sheet) -> Sheet:
        return Sheet(self.box, self.pixels + other.pixels * (1 - self.pixels[..., 3:]), self.lines)


@dataclass(frozen=True)
class Attachments:
    """What stands before and after a paragraph, and goes with it."""

    marker: Cutout | None = None
    leader: Cutout | None = None


def typeset(paragraph: Paragraph, layout: Layout, style: Style, attached: Attachments) -> tuple[Sheet, Sheet]:
    """The words; and what lies with them but is not typeset: objects, marker, leader and highlights."""
    size = layout.scale * style.size
    advance = size * layout.squeeze
    copies = [*_marker(attached.marker, layout, style.size), *_dots(attached.leader, paragraph, layout, advance)]
    beside = [Box.around(np.array([[x, y - 1.5 * size], [x + each.box.width, y + size]])) for each, x, y, _ in copies]
    box = Box.union([layout.box, *beside]).grown(MARGIN * size + 3 * style.softness)
    coverages: dict[Pen, np.ndarray] = {}
    kept, bands = np.zeros((2, box.height, box.width, 4), np.float32)
    for cutout, x, baseline, scale in copies:
        _paste(kept, cutout, x - box.left, baseline - box.top, scale)
    lines = []
    for line in layout.lines:
        runs = _joined([run for word in paragraph.words[line.words.start : line.words.stop] for run in word])
        x = line.left - (BEARINGS / 2 * advance if runs[0].cutout else (BEARING + blank_before(runs[0])) * size)
        for run in runs:
            if run.cutout:
                _paste(
                    kept,
                    run.cutout,
                    x + BEARINGS / 2 * advance - box.left,
                    line.baseline - box.top,
                    layout.scale * layout.squeeze,
                )
            else:
                canvas = coverages.setdefault(run.pen, np.zeros(kept.shape[:2], np.float32))
                _draw(
                    canvas,
                    bands,
                    run,
                    x - box.left,
                    line.baseline - box.top,
                    size,
                    layout.squeeze,
                    last=run is runs[-1],
                )
            x += run.width * advance
        lines.append(("".join(run.text for run in runs).strip(), _line_box(paragraph, line, size, advance)))
    words = _skewed(_coloured(coverages, box, style, size), style.skew, layout.lines[0].baseline - box.top)
    return Sheet(box, words, lines), Sheet(box, kept, lines).over(Sheet(box, bands, lines))


def _marker(marker: Cutout | None, layout: Layout, size: float) -> list[Copy]:
    """It shrinks about its own middle, and follows its line up or down. `size` is the source's."""
    if not marker:
        return []
    scale = 1.0 if layout.scale > FULL_BULLET and not marker.text else layout.scale
    baseline = layout.lines[0].baseline + MIDDLE * size * (scale - layout.scale)
    return [(marker, marker.box.left + (1 - scale) * marker.box.width / 2, baseline, scale)]


def _dots(leader: Cutout | None, paragraph: Paragraph, layout: Layout, advance: float) -> list[Copy]:
    """The leader's last dot, repeated at its own spacing back to the end of the words."""
    if not leader:
        return []
    alpha = leader.premultiplied[..., 3].max(axis=0)
    starts = np.flatnonzero(np.diff(alpha > alpha.max() / 2, prepend=0) > 0)
    if len(starts) < 2:
        return []
    step, last = (starts[-1] - starts[0]) / (len(starts) - 1), layout.lines[-1]
    first = int(starts[-1]) - 1
    dot = replace(
        leader, premultiplied=leader.premultiplied[:, first:], box=replace(leader.box, left=leader.box.left + first)
    )
    end = last.left + (paragraph.width_of(last.words) + LEADER_GAP) * advance
    return [(dot, float(x), last.baseline, layout.scale) for x in np.arange(dot.box.left, end, -step)]


def _joined(runs: list[Run]) -> list[Run]:
    """Drawing a line's words in one go is faster."""
    joined = runs[:1]
    for run in runs[1:]:
        last = joined[-1]
        if last.cutout or run.cutout or last.pen != run.pen:
            joined.append(run)
        else:
            joined[-1] = Run(last.text + run.text, run.pen, run.type, last.width + run.width)
    return joined


def _draw(
    canvas: np.ndarray,
    bands: np.ndarray,
    run: Run,
    x: float,
    baseline: float,
    size: float,
    squeeze: float,
    *,
    last: bool,
) -> None:
    run.type.draw(canvas, run.text, x, baseline, size, squeeze)
    width = run.type.width(run.text.rstrip() if last else run.text) * size * squeeze
    columns = slice(max(0, round(x)), round(x + width))
    for drop in [UNDERLINE_DROP] * run.pen.underline + [STRIKE_DROP] * run.pen.strike:
        top = round(baseline + drop * size)
        canvas[top : top + max(1, round(RULE_WIDTH * size)), columns] = 1
    if run.pen.highlight:
        rows = slice(max(0, round(baseline - BAND[0] * size)), round(baseline + BAND[1] * size))
        bands[rows, columns] = np.append(run.pen.highlight.rgb, np.float32(1))


def _paste(sheet: np.ndarray, cutout: Cutout, x: float, baseline: float, scale: float) -> None:
    """At full size it lands on whole pixels, so that it is not resampled."""
    pixels = cutout.premultiplied
    if scale != 1:
        size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    place = Box.of(pixels).moved(round(x), round(baseline - (cutout.baseline - cutout.box.top) * scale))
    inside = place & Box.of(sheet)
    if inside.area:
        pixels = pixels[inside.within(place).slices]
        sheet[inside.slices] = pixels + sheet[inside.slices] * (1 - pixels[..., 3:])


def _coloured(coverages: dict[Pen, np.ndarray], box: Box, style: Style, size: float) -> np.ndarray:
    pixels = np.zeros((box.height, box.width, 4), np.float32)
    for pen, coverage in coverages.items():
        pixels += coverage[..., None] * np.append(pen.colour.rgb, np.float32(1))
    if effect := style.effect:
        behind = coverage_of(effect, np.minimum(pixels[..., 3], 1), size) * effect.opacity
        pixels += (behind * np.maximum(1 - pixels[..., 3], 0))[..., None] * np.append(effect.colour.rgb, np.float32(1))
    return softened(pixels, style.softness)


def _skewed(pixels: np.ndarray, skew: float, baseline: float) -> np.ndarray:
    if not skew:
        return pixels
    return cv2.warpAffine(pixels, np.array([[1, -skew, skew * baseline], [0, 1, 0]]), pixels.shape[1::-1])


def _line_box(paragraph: Paragraph, line: PlacedLine, size: float, advance: float) -> Box:
    right = line.left + paragraph.width_of(line.words) * advance
    return Box.around(
        np.array([[line.left - 0.25 * size, line.baseline - size], [right + 0.25 * size, line.baseline + 0.3 * size]])
    )


def with_grain(words: Sheet, painted: Sheet, softness: float) -> Sheet:
    """Only the unevenness of a repainted sheet. The generator takes thin chalk for paler than it is."""
    covered = words.pixels[..., 3:]
    grain = painted.pixels[..., 3:] / np.maximum(covered, 0.5)
    usual = np.percentile(grain[covered > covered.max() / 2], 60) + 1e-3
    pixels = softened(words.pixels, softness) * np.clip(grain / usual + (covered == 0), FAINTEST_GRAIN, 1)
    return Sheet(words.box, pixels.astype(np.float32), words.lines)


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
