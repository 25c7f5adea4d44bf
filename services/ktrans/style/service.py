"""The style stage."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import (
    Alignment,
    Drawing,
    DrawRequest,
    DrawResponse,
    FaceKind,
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
from ktrans.language.markup import inlined, plain
from ktrans.language.writing import UNREAD, is_wide
from ktrans.parallel import each
from ktrans.settings import Settings
from ktrans.style.cutouts import cut_objects, cut_out
from ktrans.style.face_reader import FaceReader
from ktrans.style.flow import CLEARANCE, Layout
from ktrans.style.fonts import Fonts
from ktrans.style.framing import framed
from ktrans.style.generator import Generator
from ktrans.style.glyphs import MissingGlyph
from ktrans.style.layout import lay_out
from ktrans.style.line_crop import LineCrop
from ktrans.style.markers import after_marker, marker_of
from ktrans.style.marks import is_marked
from ktrans.style.obstacles import ObstacleMap, companions
from ktrans.style.paragraph import Paragraph
from ktrans.style.reading import read_styles
from ktrans.style.typesetting import Attachments, Sheet, premultiplied, straight, to_ink, typeset, with_grain

SHRUNKEN = 0.65
"""A smaller share of the source's size is flagged. Narrowed type looks smaller too."""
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
        return read_styles(self._fonts, self._reader, request)

    def draw(self, request: DrawRequest) -> DrawResponse:
        subjects = request.subjects
        _check(request.stills, subjects)
        if any(subject.style is None for subject in subjects):
            raise InputError("every subject needs a style before it can be drawn")
        found = each(lambda subject: self._paragraph(request, subject), subjects)
        paragraphs = {at: paragraph for at, paragraph in enumerate(found) if isinstance(paragraph, Paragraph)}
        marked = {
            at
            for at in paragraphs
            if len(subjects[at].stills) > 1
            and is_marked(
                request.stills, subjects[at], [subjects[other].block.box for other in companions(subjects, at)]
            )
        }
        layouts = _layouts(request, paragraphs, marked)

        def drawing(at: int) -> Drawing:
            if isinstance(undrawn := found[at], Drawing):
                return undrawn
            if subjects[at].movable:
                moved = at in layouts and _has_moved(layouts[at], paragraphs[at].style)
                return self._drawing(request, subjects[at], paragraphs[at], layouts[at]) if moved else Drawing()
            if at not in layouts:
                return Drawing(doubts=[Doubt(DoubtKind.NO_ROOM, "does not fit at any legible size")])
            doubts = _doubts(paragraphs[at], layouts[at], at in marked)
            return replace(self._drawing(request, subjects[at], paragraphs[at], layouts[at]), doubts=doubts)

        return DrawResponse(each(drawing, range(len(subjects))))

    def _paragraph(self, request: DrawRequest, subject: Subject) -> Paragraph | Drawing:
        """Or what becomes of a subject that has none."""
        style, block = subject.style, subject.block
        if style and subject.movable:
            crops = (LineCrop(request.stills[subject.stills[0]], line, Plane(style.angle)) for line in block.lines)
            first, *rest = lines = [cut_out(crop, UNREAD) for crop in crops]
            style = replace(style, area=Box.union(each.box for each in lines), alignment=Alignment.LEFT, indent=0.0)
            pieces = [replace(first, baseline=style.baseline), *rest]
            return Paragraph(self._fonts, style, "\n".join(UNREAD * len(lines)), pieces, request.language)
        if not (style and subject.translation and plain(text := inlined(subject.translation).text)):
            return Drawing()
        still, plane, inline = request.stills[subject.stills[0]], Plane(style.angle), _has_inline_marker(subject)
        style = style if is_wide(text) or inline else after_marker(style, block)
        objects = cut_objects(still, block, plane)
        try:
            paragraph = Paragraph(self._fonts, style, text, objects, request.language, block.lines[0].vertical)
            if block.marker and inline:
                paragraph.open_with(marker_of(LineCrop(still, block.marker, plane), block, paragraph))
            return paragraph
        except MissingGlyph as missing:
            return Drawing(doubts=[Doubt(DoubtKind.MISSING_GLYPH, f"no installed font has “{missing}”")])

    def _drawing(self, request: DrawRequest, subject: Subject, paragraph: Paragraph, layout: Layout) -> Drawing:
        style, block, still = subject.style, subject.block, request.stills[subject.stills[0]]
        assert style
        plane, picture = Plane(style.angle), Box.of(still)
        last_baseline = style.baseline + (len(block.lines) - 1) * style.line_pitch * style.size
        attached = Attachments(
            marker_of(LineCrop(still, block.marker, plane), block, paragraph)
            if block.marker and not _has_inline_marker(subject)
            else None,
            replace(cut_out(LineCrop(still, block.leader, plane)), baseline=last_baseline) if block.leader else None,
        )
        words, rest = typeset(paragraph, layout, style, attached)
        drawing = Drawing(to_ink(words.over(rest), plane, picture))
        by_hand = style.kind is FaceKind.HAND and not style.effect
        if (block.objects and not by_hand) or block.lines[0].vertical or subject.movable:
            return drawing
        if request.painter is Painter.GENERATOR or (request.painter is Painter.AUTO and style.textured):
            bare = typeset(paragraph, layout, replace(style, effect=None, softness=0.0), attached)
            painted = self._repainted(bare[0], LineCrop(still, max(block.lines, key=lambda line: line.length), plane))
            painted = with_grain(bare[0], painted, style.softness) if by_hand else painted
            proofs = _proofs(painted, still, style)
            return replace(drawing, painted=to_ink(painted.over(bare[1]), plane, picture), proofs=proofs)
        return replace(drawing, proofs=_proofs(words, still, style) if layout.scale * style.size < PROVEN_EM else [])

    def _repainted(self, sheet: Sheet, source: LineCrop) -> Sheet:
        crop, pixels = source.crop(), np.zeros_like(sheet.pixels)
        for _, line in sheet.lines:
            place = (line & sheet.box).within(sheet.box).slices
            painted = premultiplied(self._generator.paint(crop, straight(sheet.pixels[place])))
            np.copyto(pixels[place], painted, where=painted[..., 3:] > pixels[place][..., 3:])
        return Sheet(sheet.box, pixels, sheet.lines)


def _layouts(request: DrawRequest, paragraphs: dict[int, Paragraph], marked: set[int]) -> dict[int, Layout]:
    """A framed block takes no part in the others' layout, so it never makes its siblings shrink."""
    subjects = [
        replace(each, style=paragraphs[at].style) if at in paragraphs else each
        for at, each in enumerate(request.subjects)
    ]
    frames = {at: style for at in paragraphs if (style := subjects[at].style) and style.frame}
    fixed = {
        at for at, each in enumerate(subjects) if each.block.leader or (each.block.listed and not each.block.marker)
    }
    flowing = {at: paragraph for at, paragraph in paragraphs.items() if at not in frames}
    layouts = lay_out(ObstacleMap(request.stills, subjects), subjects, flowing, marked | fixed)
    return layouts | {at: layout for at, style in frames.items() if (layout := framed(paragraphs[at], style))}


def _has_inline_marker(subject: Subject) -> bool:
    """The number of a centred heading goes where its words go."""
    return bool(subject.translation and subject.style and subject.style.alignment is not Alignment.LEFT)


def _has_moved(layout: Layout, style: Style) -> bool:
    return layout.scale < 1 or abs(layout.lines[0].baseline - style.baseline) > CLEARANCE * style.size


def _doubts(paragraph: Paragraph, layout: Layout, marked: bool) -> list[Doubt]:
    doubts = [
        Doubt(DoubtKind.DOUBTFUL_TRANSLATION, f"has no place for “{lost.text}”") for lost in paragraph.lost_objects
    ]
    if paragraph.lost_strike:
        doubts.append(Doubt(DoubtKind.DOUBTFUL_TRANSLATION, "does not say which of its words are struck through"))
    if (scale := layout.scale * layout.squeeze**0.5) < SHRUNKEN:
        doubts.append(Doubt(DoubtKind.SHRUNKEN, f"drawn at {scale:.0%} of the source's size"))
    if marked:
        doubts.append(Doubt(DoubtKind.MARKED_BY_PEN, "a pen mark was made on the source, and may miss its words"))
    return doubts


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
