"""The style stage."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import (
    Drawing,
    DrawRequest,
    DrawResponse,
    Painter,
    Proof,
    ReadStylesRequest,
    ReadStylesResponse,
    Style,
    Subject,
)
from ktrans.contracts.text import Doubt, DoubtKind
from ktrans.errors import InputError
from ktrans.imaging.plane import Plane
from ktrans.parallel import each
from ktrans.settings import Settings
from ktrans.style.face_reader import FaceReader
from ktrans.style.fonts import Fonts
from ktrans.style.framing import lay_out_with_frames
from ktrans.style.generator import Generator
from ktrans.style.glyphs import MissingGlyph
from ktrans.style.layout import Layout
from ktrans.style.marks import is_marked
from ktrans.style.paragraph import Paragraph
from ktrans.style.reading import read_styles
from ktrans.style.room import ObstacleMap, companions
from ktrans.style.specimen import LineCrop
from ktrans.style.typesetting import Sheet, cut_formulas, premultiplied, straight, to_ink, typeset

SHRUNKEN = 0.7
PROVEN_EM = 14
"""Pixels. Larger type from a real font always reads back, so it is not sent to be read."""


class StyleService:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._fonts, self._reader = Fonts(settings.cache), FaceReader(settings)

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self._settings)

    def load(self, line: np.ndarray) -> None:
        """Run both networks once on a crop of a line, so that no slide waits for them to load."""
        self._reader.read([line])
        self._generator.paint(line, np.dstack([line, 255 - line[..., 0]]))

    def read_styles(self, request: ReadStylesRequest) -> ReadStylesResponse:
        _check(request.stills, request.subjects)
        return ReadStylesResponse(read_styles(self._fonts, self._reader, request.stills, request.subjects))

    def draw(self, request: DrawRequest) -> DrawResponse:
        _check(request.stills, request.subjects)
        if any(subject.style is None for subject in request.subjects):
            raise InputError("every subject needs a style before it can be drawn")
        paragraphs, drawings = self._paragraphs(request)
        layouts = lay_out_with_frames(ObstacleMap(request.stills, request.subjects), request.subjects, paragraphs)
        drawn = dict(
            zip(layouts, each(lambda at: self._drawing(request, at, paragraphs[at], layouts[at]), layouts), strict=True)
        )
        for index in paragraphs:
            drawings[index] = drawn.get(
                index, Drawing(doubts=[Doubt(DoubtKind.NO_ROOM, "does not fit at any legible size")])
            )
        return DrawResponse(drawings)

    def _paragraphs(self, request: DrawRequest) -> tuple[dict[int, Paragraph], list[Drawing]]:
        paragraphs, drawings = {}, [Drawing() for _ in request.subjects]
        for index, subject in enumerate(request.subjects):
            if not (subject.style and subject.translation and subject.translation.text.strip()):
                continue
            formulas = cut_formulas(request.stills[subject.stills[0]], subject.block, subject.style)
            upright = subject.block.lines[0].vertical
            try:
                paragraphs[index] = Paragraph(
                    self._fonts, subject.style, subject.translation, formulas, request.language, upright
                )
            except MissingGlyph as missing:
                drawings[index] = Drawing(doubts=[Doubt(DoubtKind.MISSING_GLYPH, f"no installed font has “{missing}”")])
        return paragraphs, drawings

    def _drawing(self, request: DrawRequest, index: int, paragraph: Paragraph, layout: Layout) -> Drawing:
        subject = request.subjects[index]
        style, still = subject.style, request.stills[subject.stills[0]]
        assert style
        plane, doubts = Plane(style.angle), []
        if layout.scale < SHRUNKEN:
            doubts.append(Doubt(DoubtKind.SHRUNKEN, f"drawn at {layout.scale:.0%} of the source's size"))
        if is_marked(
            request.stills, subject, [request.subjects[at].block.box for at in companions(request.subjects, index)]
        ):
            doubts.append(Doubt(DoubtKind.MARKED_BY_PEN, "a pen mark was made on the source, and may miss its words"))
        sheet = typeset(paragraph, layout, style)
        drawing = Drawing(to_ink(sheet, plane, Box.of(still)), doubts)
        if subject.block.formulas or subject.block.lines[0].vertical:
            return drawing
        if request.painter is Painter.GENERATOR or (request.painter is Painter.AUTO and style.textured):
            bare = typeset(paragraph, layout, replace(style, effect=None, softness=0.0))
            painted = self._repainted(bare, still, subject, style)
            return replace(
                drawing, painted=to_ink(painted, plane, Box.of(still)), proofs=_proofs(painted, still, style)
            )
        return (
            replace(drawing, proofs=_proofs(sheet, still, style)) if layout.scale * style.size < PROVEN_EM else drawing
        )

    def _repainted(self, sheet: Sheet, still: np.ndarray, subject: Subject, style: Style) -> Sheet:
        specimen = LineCrop(still, max(subject.block.lines, key=lambda line: line.length), Plane(style.angle))
        crop = specimen.crop()
        pixels = np.zeros_like(sheet.pixels)
        for _, line in sheet.lines:
            place = (line & sheet.box).within(sheet.box).slices
            painted = premultiplied(self._generator.paint(crop, straight(sheet.pixels[place])))
            np.copyto(pixels[place], painted, where=painted[..., 3:] > pixels[place][..., 3:])
        return Sheet(sheet.box, pixels, sheet.lines)


def _proofs(sheet: Sheet, still: np.ndarray, style: Style) -> list[Proof]:
    """Each line on the colour that lies behind the source."""
    ground = np.median(Plane(style.angle).cut(still, style.area.grown(0.3 * style.size))[::2, ::2], axis=(0, 1))
    flat = (sheet.pixels[..., :3] + ground * (1 - sheet.pixels[..., 3:])).clip(0, 255).astype(np.uint8)
    return [Proof(text, flat[(box & sheet.box).within(sheet.box).slices]) for text, box in sheet.lines]


def _check(stills: list[np.ndarray], subjects: list[Subject]) -> None:
    if not stills or any(still.shape != (*stills[0].shape[:2], 3) for still in stills):
        raise InputError("a slide needs RGB stills of one size")
    if any(not subject.stills or not set(subject.stills) <= set(range(len(stills))) for subject in subjects):
        raise InputError("every subject must name at least one of the slide's stills")
