"""Packs the segmenter's answer for a line, and lays it over the picture again."""

import io
from compression import zstd
from dataclasses import replace

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.text import Label, Line, Segmentation
from ktrans.errors import InputError

LABEL_ROWS = 64
BOLD, ITALIC = LABEL_ROWS, LABEL_ROWS + 1
"""The rows after the labels."""
ROWS = LABEL_ROWS + 2
WIDEST = 4096
CHANCE_STEPS = 15
"""Finer chances would say no more, and pack worse."""
TEXT = (Label.PROSE, Label.MATHS, Label.CODE, Label.ICON)
GLYPHS = (Label.PROSE, Label.MATHS, Label.CODE, Label.MARKER, Label.ICON, Label.LEADER)


def pack(labels: np.ndarray, bold: np.ndarray, italic: np.ndarray) -> bytes:
    chances = np.rint(np.stack([bold, italic]) * CHANCE_STEPS) * (255 // CHANCE_STEPS)
    return zstd.compress(np.vstack([labels, chances.astype(np.uint8)]).tobytes())


def unpack(segmentation: Segmentation) -> np.ndarray:
    try:
        with zstd.ZstdFile(io.BytesIO(segmentation.zstd)) as stream:
            data = stream.read(ROWS * WIDEST + 1)
    except zstd.ZstdError, EOFError:
        data = b""
    if not data or len(data) % ROWS or len(segmentation.quad) != 4:
        raise InputError("a line's segmentation is damaged")
    return np.frombuffer(data, np.uint8).reshape(ROWS, -1)


def segmentation_of(line: Line) -> Segmentation:
    if line.segmentation is None:
        raise InputError("a line has no segmentation; the OCR stage's Segment gives one")
    return line.segmentation


def corners_of(segmentation: Segmentation) -> np.ndarray:
    return np.array([(point.x, point.y) for point in segmentation.quad])


def labels_in(line: Line, box: Box) -> np.ndarray:
    """The label of each pixel of `box`. Beyond the line's strip all is background."""
    segmentation = segmentation_of(line)
    labels, corners = unpack(segmentation)[:LABEL_ROWS], corners_of(segmentation) - (box.left, box.top)
    matrix = cv2.getPerspectiveTransform(
        (corners - 0.5).astype(np.float32), (Box.of(labels).corners - 0.5).astype(np.float32)
    )
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(labels, matrix, (box.width, box.height), flags=flags)


def label_size(line: Line) -> float:
    """How many of the picture's pixels one label spans."""
    corners = corners_of(segmentation_of(line))
    return float(np.linalg.norm(corners[3] - corners[0])) / LABEL_ROWS


def chances_at(line: Line, row: int, points: np.ndarray) -> np.ndarray:
    """Of BOLD or ITALIC, at points on the line."""
    segmentation = segmentation_of(line)
    chances, (start, end, *_) = unpack(segmentation)[row], corners_of(segmentation)
    shares = (points - start) @ (end - start) / ((end - start) @ (end - start))
    return chances[(shares * len(chances)).astype(int).clip(0, len(chances) - 1)] / 255


def among(labels: np.ndarray, *wanted: Label) -> np.ndarray:
    table = np.zeros(256, np.uint8)
    table[[label.value for label in wanted]] = 1
    return cv2.LUT(labels, table).view(bool)


def shapes_of(labels: np.ndarray, label: Label) -> tuple[np.ndarray, list[Box]]:
    """The number of the connected shape that each pixel of this label is in, and each number's box. 0 is the rest."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(among(labels, label).view(np.uint8))
    return numbers, [Box(x, y, x + width, y + height) for x, y, width, height, _ in stats.tolist()]


def mapped(line: Line, matrix: np.ndarray) -> Line:
    """The line after a turn, a shift or a zoom, given as a 3×3 matrix."""

    def moved(points: np.ndarray) -> list[Point]:
        return [Point(x, y) for x, y in (points @ matrix[:2, :2].T + matrix[:2, 2]).tolist()]

    zoom, old = float(np.hypot(*matrix[0, :2])), line.segmentation
    segmentation = old and replace(old, quad=moved(corners_of(old)), em=old.em * zoom)
    return replace(line, quad=moved(line.points), segmentation=segmentation)
