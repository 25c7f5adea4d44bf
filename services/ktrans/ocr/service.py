"""The OCR stage."""

from itertools import chain

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.ocr import (
    ReadRequest,
    ReadResponse,
    RecogniseRequest,
    RecogniseResponse,
    SegmentRequest,
    SegmentResponse,
)
from ktrans.contracts.text import Line, Segmentation
from ktrans.imaging.rectify import rectified
from ktrans.language.writing import is_wide
from ktrans.ocr.blocks import group
from ktrans.ocr.boards import chance_on_board, is_board
from ktrans.ocr.columns import column_quad, find_columns
from ktrans.ocr.gaps import Read, broken_lines, spanning_quad
from ktrans.ocr.gutters import find_gutters
from ktrans.ocr.joiner import Joiner
from ktrans.ocr.lines import find_lines
from ktrans.ocr.networks import Detector, Recogniser
from ktrans.ocr.ownership import with_own_ink
from ktrans.ocr.quads import find_quads, runs_upright
from ktrans.ocr.reading import TEXT, read_lines, with_initial
from ktrans.ocr.refining import refine
from ktrans.ocr.roles import assign_roles
from ktrans.ocr.rows import rows_of, with_numbers_attached
from ktrans.ocr.segmenter import Segmenter
from ktrans.ocr.strips import Stretch, Strip
from ktrans.parallel import each
from ktrans.settings import Settings

TOUCH = 0.25
"""In line heights. A region that only grazes a quad's margin does not touch the line."""


class OcrService:
    def __init__(self, settings: Settings) -> None:
        detector, recogniser = Detector, Recogniser
        if settings.paddleocr:
            from ktrans.ocr import paddle

            detector, recogniser = paddle.PaddleDetector, paddle.PaddleRecogniser
        self._detector, self._recogniser = detector(settings), recogniser(settings)
        self._segmenter, self._joiner = Segmenter(settings), Joiner(settings)

    def read(self, request: ReadRequest) -> ReadResponse:
        image = request.image
        regions = [inside for r in request.regions or [Box.of(image)] if (inside := r & Box.of(image)).area]
        quads = [quad for quad in find_quads(self._detector, image, regions) if _touches(quad, regions)]
        found, unseen = find_lines(self._segmenter, image, self._turned(image, quads))
        read = self._mended(image, self._read(image, with_own_ink(found) + unseen))
        gutters = find_gutters([line for line, _ in read])
        parted = each(lambda at: rows_of(*read[at], gutters[at]), range(len(read)))
        rows = with_numbers_attached(list(chain.from_iterable(parted)))
        rows = assign_roles(image, rows)
        chances = self._joiner.chances(image, rows)
        if is_board(image, rows):
            chances = {(a, b): chance_on_board(image, rows[a], rows[b], chance) for (a, b), chance in chances.items()}
        return ReadResponse(group(rows, chances))

    def segment(self, request: SegmentRequest) -> SegmentResponse:
        def segmented(line: Line) -> Segmentation:
            whole = Strip(self._segmenter, request.image, line.points, line.vertical).whole()
            refine(whole)
            return whole.segmentation(line.points)

        return SegmentResponse(each(segmented, request.lines))

    def recognise(self, request: RecogniseRequest) -> RecogniseResponse:
        return RecogniseResponse([reading.text for reading in self._recogniser.read(request.crops)])

    def _read(self, image: np.ndarray, lines: list[Stretch]) -> list[Read]:
        lines = [with_initial(self._recogniser, image, line) for line in lines]
        for line in lines:
            refine(line)
        pairs = zip(lines, read_lines(self._recogniser, image, lines), strict=True)
        return [(line, reading) for line, reading in pairs if reading.confidence >= TEXT or line.is_formula]

    def _mended(self, image: np.ndarray, read: list[Read]) -> list[Read]:
        """A line or a column that was read in pieces is read again whole."""
        columns = find_columns(image, read)
        stacked = {line for column in columns for line, _ in column}
        lines = broken_lines([piece for piece in read if piece[0] not in stacked])
        quads = [(spanning_quad(line), line[0][0].strip.vertical) for line in lines if len(line) > 1]
        quads += [(column_quad(column), True) for column in columns]
        whole = [Strip(self._segmenter, image, *quad).whole() for quad in quads]
        return [line[0] for line in lines if len(line) == 1] + self._read(image, whole)

    def _turned(self, image: np.ndarray, quads: list[np.ndarray]) -> list[tuple[np.ndarray, bool]]:
        """Each quad the way that it reads, and whether it is vertical writing.

        A tall quad may hold a column of characters, a line turned either way, or one narrow character.
        """
        turned = [(quad, False) for quad in quads if not runs_upright(quad)]
        for quad in filter(runs_upright, quads):
            ways = [np.roll(quad, turn, axis=0) for turn in (0, -1, 1)]
            readings = self._recogniser.read([rectified(image, way) for way in ways])
            best = int(np.argmax([reading.confidence * min(len(reading.text), 3) ** 0.5 for reading in readings]))
            turned.append((ways[best], best == 1 and is_wide(readings[best].text)))
        return turned


def _touches(quad: np.ndarray, regions: list[Box]) -> bool:
    box = Box.around(quad)
    core = box.grown(-TOUCH * min(box.width, box.height))
    return any(core.touches(region) for region in regions)
