"""What the product's own stages make of nothing but a style crop and a text."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ktrans.contracts.fusion import EraseRequest
from ktrans.contracts.geometry import Box
from ktrans.contracts.ocr import ReadRequest
from ktrans.contracts.style import DrawRequest, Ink, Painter, ReadStylesRequest, Style, Subject
from ktrans.contracts.text import Block
from ktrans.contracts.translation import Translation
from ktrans.fusion.erase import erase
from ktrans.imaging.lines import surroundings
from ktrans.ocr.service import OcrService
from ktrans.settings import Settings
from ktrans.style.generator import HEIGHT, INK_HEIGHT
from ktrans.style.service import StyleService
from ktrans.style.typesetting import premultiplied, straight
from ktrans.training.evaluation.measures import Picture
from ktrans.training.synthesis.corpus import Corpus, Language
from ktrans.training.synthesis.lettering import FAINT_COVERAGE
from ktrans.training.synthesis.pairs import INK_WIDTH, WIDTH, neutral_coverage

CROP = Box(0, 0, WIDTH, HEIGHT).moved(WIDTH, HEIGHT)
"""Where the crop lies on a larger page, so that the translation has room at its full size."""
PAGE = CROP.grown(WIDTH, HEIGHT)


@dataclass(frozen=True)
class StageOutputs:
    """Every picture is of the test frame, with the text's glyphs filling its box. RGBA is straight, and uint8."""

    style_crop: np.ndarray
    background: np.ndarray
    neutral: np.ndarray
    matched: np.ndarray
    """The text's coverage in the face that the style stage chose."""
    plain: np.ndarray
    """Those glyphs in one colour."""
    typeset: np.ndarray
    """With the outline, shadow and softness that `--style typeset` draws."""
    painted: np.ndarray
    textured: bool
    """`--style auto` asks the generator."""

    def flat(self, coverage: np.ndarray) -> np.ndarray:
        colour = self.plain[..., :3].reshape(-1, 3)[self.plain[..., 3].argmax()]
        return np.dstack([np.broadcast_to(colour, (*coverage.shape, 3)), coverage * 255]).round().astype(np.uint8)

    def lay(self, rgba: np.ndarray, coverage: np.ndarray) -> Picture:
        alpha = rgba[..., 3:] / 255
        return Picture((rgba[..., :3] * alpha + self.background * (1 - alpha)).round().astype(np.uint8), coverage)


class StageRunner:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._ocr, self._style = corpus, OcrService(settings), StyleService(settings)

    def run(self, crop: np.ndarray, text: str, language: Language) -> StageOutputs:
        """A crop that cannot be read stays as it is, as it would in a lecture, and is scored so."""
        page = _on_page(crop)
        neutral = neutral_coverage(self._corpus, text)
        lines = [line for block in self._ocr.read(ReadRequest(page, [CROP])).blocks for line in block.lines]
        if not lines:
            nothing = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
            return StageOutputs(crop, crop, neutral, neutral, nothing, nothing, nothing, False)
        longest = max(lines, key=lambda line: line.length)
        subject = Subject(Block([longest], longest.text), [0], translation=Translation(text))
        (style,) = self._style.read_styles(ReadStylesRequest([page], [subject])).styles
        style = replace(style, frame=Box(0, CROP.top - HEIGHT // 2, PAGE.right, CROP.bottom + HEIGHT // 2), emphasis=[])

        def draw(style: Style, painter: Painter) -> tuple[Ink | None, Ink | None]:
            request = DrawRequest([page], [replace(subject, style=style)], language, painter)
            (drawing,) = self._style.draw(request).drawings
            return drawing.ink, drawing.painted

        glyphs, _ = draw(replace(style, effect=None, softness=0.0), Painter.TYPESET)
        assert glyphs
        box = Box.of_mask(glyphs.rgba[..., 3] > 255 * FAINT_COVERAGE).moved(glyphs.box.left, glyphs.box.top)
        plain, typeset, painted = (_framed(ink or glyphs, box) for ink in (glyphs, *draw(style, Painter.GENERATOR)))
        around = surroundings(lines, PAGE)
        page[around.slices] = erase(EraseRequest(around, page[around.slices], lines)).background
        matched = plain[..., 3] / np.float32(255)
        return StageOutputs(crop, page[CROP.slices], neutral, matched, plain, typeset, painted, style.textured)


def _on_page(crop: np.ndarray) -> np.ndarray:
    """The page continues the crop's corners. Its edges would draw a shadow that reaches them out into streaks."""
    ground = cv2.resize(crop[[0, -1]][:, [0, -1]], (WIDTH, HEIGHT))
    page = cv2.copyMakeBorder(ground, HEIGHT, HEIGHT, WIDTH, WIDTH, cv2.BORDER_REPLICATE)
    page[CROP.slices] = crop
    return page


def _framed(ink: Ink, glyphs: Box) -> np.ndarray:
    """Scaled so that the glyphs fill the test frame's box, as the target's do."""
    scale = np.array([INK_WIDTH / glyphs.width, INK_HEIGHT / glyphs.height])
    corner = np.array([(WIDTH - INK_WIDTH) // 2, (HEIGHT - INK_HEIGHT) // 2]) - 0.5
    shift = corner + scale * (ink.box.left - glyphs.left + 0.5, ink.box.top - glyphs.top + 0.5)
    matrix = np.column_stack([np.diag(scale), shift])
    return straight(cv2.warpAffine(premultiplied(ink.rgba), matrix, (WIDTH, HEIGHT), flags=cv2.INTER_CUBIC).clip(0))
