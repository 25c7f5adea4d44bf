"""The OCR stage."""

from itertools import chain

import numpy as np

from ktrans import parallel
from ktrans.contracts.geometry import Box
from ktrans.contracts.ocr import ReadRequest, ReadResponse, RecogniseRequest, RecogniseResponse
from ktrans.imaging.rectify import rectified
from ktrans.language.writing import is_wide
from ktrans.ocr.blocks import group
from ktrans.ocr.networks import Detector, Reading, Recogniser
from ktrans.ocr.quads import find_quads, runs_upright
from ktrans.ocr.rows import fit
from ktrans.ocr.verbatim import assign_roles
from ktrans.settings import Settings

TEXT = 0.5
"""What reads with less confidence than this is a picture, not text that is hard to read."""
TOUCH = 0.25
"""In thicknesses. A region that only grazes a quad's margin does not touch the line."""


class OcrService:
    def __init__(self, settings: Settings) -> None:
        detector, recogniser = Detector, Recogniser
        if settings.paddleocr:
            from ktrans.ocr import paddle

            detector, recogniser = paddle.PaddleDetector, paddle.PaddleRecogniser
        self._detector, self._recogniser = detector(settings), recogniser(settings)

    def read(self, request: ReadRequest) -> ReadResponse:
        image = request.image
        regions = [inside for r in request.regions or [Box.of(image)] if (inside := r & Box.of(image)).area]
        quads = [quad for quad in find_quads(self._detector, image, regions) if _touches(quad, regions)]
        texts = [found for found in self._read_quads(image, quads) if found[1].confidence >= TEXT]
        rows = list(chain.from_iterable(parallel.each(lambda found: list(fit(image, *found)), texts)))
        return ReadResponse(group(image, assign_roles(image, rows)))

    def recognise(self, request: RecogniseRequest) -> RecogniseResponse:
        return RecogniseResponse([reading.text for reading in self._recogniser.read(request.crops)])

    def _read_quads(self, image: np.ndarray, quads: list[np.ndarray]) -> list[tuple[np.ndarray, Reading, bool]]:
        """A tall quad may hold a column of characters, a line turned either way, or one narrow character."""
        ways = [
            [np.roll(quad, turn, axis=0) for turn in ((0, -1, 1) if runs_upright(quad) else (0,))] for quad in quads
        ]
        readings = iter(self._recogniser.read([rectified(image, way) for each in ways for way in each]))
        found = []
        for each in ways:
            options = [(way, next(readings)) for way in each]
            best = max(
                range(len(each)), key=lambda at: options[at][1].confidence * min(len(options[at][1].text), 3) ** 0.5
            )
            way, reading = options[best]
            found.append((way, reading, best == 1 and is_wide(reading.text)))
        return found


def _touches(quad: np.ndarray, regions: list[Box]) -> bool:
    box = Box.around(quad)
    core = box.grown(-TOUCH * min(box.width, box.height))
    return any(core.touches(region) for region in regions)
