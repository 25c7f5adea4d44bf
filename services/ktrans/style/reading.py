"""Reads the style of each block of a slide."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import (
    Alignment,
    Colour,
    FaceKind,
    Pen,
    ReadStylesRequest,
    ReadStylesResponse,
    Style,
    Subject,
    TextStyle,
)
from ktrans.contracts.text import Block, Label, Role
from ktrans.imaging.labels import segmentation_of
from ktrans.imaging.plane import Plane
from ktrans.language.patterns import COMMENT_SIGN
from ktrans.language.writing import is_wide
from ktrans.parallel import each
from ktrans.style.alignment import (
    Neighbour,
    as_typed,
    by_earlier_slides,
    by_lines,
    by_surroundings,
    flush,
    in_list,
    is_centred,
)
from ktrans.style.effects import read_effect
from ktrans.style.emphasis import Word, read_pens, settled, share_of_bold, words_of
from ktrans.style.face_reader import FaceReader, FaceReading
from ktrans.style.fonts import Fonts
from ktrans.style.free_space import FreeSpace
from ktrans.style.glyphs import MissingGlyph, Type
from ktrans.style.lecture_styles import Measurement, settle
from ktrans.style.line_crop import LineCrop, lean
from ktrans.style.matching import SOFTNESS, FaceMatch, excerpt, match
from ktrans.style.obstacles import ObstacleMap, companions
from ktrans.style.siblings import find_siblings
from ktrans.style.weights import find_bold

SINGLE_PITCH = 1.2
SMALL_PRINT = 0.022
"""Of the picture's height. Smaller text is mostly part of a figure, and not in the lecture's face."""
UNEVEN = 10
"""Levels. Strokes that stray further from one colour bear the reader out."""
SURE_EFFECT, EFFECT_EM = 0.95, 28
"""This belief of the reader's needs no such support, in type of so many pixels."""
WELL_EXPLAINED = 0.8
"""The share of what lies round the glyphs. A plain outline or shadow that accounts for more is drawn as it is."""
SAME_COLOUR = 12
"""Distance in Lab, within which the blocks of one style have one colour."""


@dataclass(frozen=True)
class _Measured:
    """A block by itself."""

    block: Block
    plane: Plane
    crops: list[LineCrop]
    main: LineCrop
    words: list[Word]
    face: FaceMatch
    reading: FaceReading
    measurement: Measurement

    @property
    def boxes(self) -> list[Box]:
        return [crop.ink.moved(crop.box.left, crop.box.top) for crop in self.crops]


def read_styles(fonts: Fonts, reader: FaceReader, request: ReadStylesRequest) -> ReadStylesResponse:
    """A subject that has a style keeps it."""
    stills, subjects = request.stills, request.subjects
    found = each(lambda subject: _measure(fonts, reader, stills[subject.stills[0]], subject), subjects)
    measured = {index: block for index, block in enumerate(found) if block}
    blocks, measurements = list(measured.values()), [block.measurement for block in measured.values()]
    siblings = find_siblings(measurements, [Box.union(it.boxes) for it in blocks], [it.block.listed for it in blocks])
    shared, known = settle(measurements, request.known, siblings)
    groups: defaultdict[TextStyle, list[int]] = defaultdict(list)
    for index, style in zip(measured, shared, strict=True):
        groups[style].append(index)
    styles = [subject.style or _bare(subject.block) for subject in subjects]
    bold = _bold_words(measured, dict(zip(measured, shared, strict=True)))
    for style, members in groups.items():
        found_styles = _styles([measured[at] for at in members], [bold[at] for at in members], style)
        for index, own in zip(members, found_styles, strict=True):
            styles[index] = own
    obstacles = ObstacleMap(stills, subjects)

    items = [style for style, subject in zip(styles, subjects, strict=True) if subject.block.listed]

    def neighbour(index: int) -> Neighbour:
        block, style = subjects[index].block, styles[index]
        marker = Plane(style.angle).level_box(block.marker.box) if block.marker else None
        if block.listed or block.leader or in_list(style, items):
            return Neighbour(style, marker, Alignment.LEFT)
        if index not in measured:
            return Neighbour(style, marker, None)
        own = by_lines(measured[index].boxes, style.size)
        return Neighbour(style, marker, own or by_earlier_slides(style, request.earlier))

    neighbours = list(map(neighbour, range(len(subjects))))

    def aligned(index: int) -> Style:
        subject, style, alignment = subjects[index], styles[index], neighbours[index].alignment
        if index not in measured:
            return style
        others, marker = [neighbours[other] for other in companions(subjects, index)], neighbours[index].marker
        if alignment is Alignment.LEFT and not subject.block.is_numbered:
            return replace(style, alignment=alignment)
        walls = FreeSpace(obstacles, subject, style).walls()
        if len(subject.block.lines) == 1:
            for typed in as_typed(style, subject.block, marker):
                if is_centred(typed, others, walls, obstacles.picture):
                    return replace(typed, alignment=Alignment.CENTRE)
        if alignment is None:
            alignment = by_surroundings(
                subject.block, style, others, obstacles.drawings(subject.stills), walls, obstacles.picture
            )
        return replace(style, alignment=alignment, indent=style.indent * (alignment is Alignment.LEFT))

    result = [aligned(index) for index in range(len(subjects))]
    for indices in ([list(measured)[at] for at in members] for members in siblings):
        for index, own in zip(indices, flush([result[at] for at in indices]), strict=True):
            result[index] = _in_code_face(own) if _is_comment(subjects[index].block, subjects) else own
    return ReadStylesResponse(result, known)


def _is_comment(block: Block, subjects: list[Subject]) -> bool:
    near = block.box.grown(block.line_height, -block.line_height / 3)
    signs = (each.block for each in subjects if each.block.role is Role.VERBATIM and each.block.box.touches(near))
    return block.listed and not block.marker and any(COMMENT_SIGN.search(sign.text) for sign in signs)


def _in_code_face(style: Style) -> Style:
    return style if style.kind is FaceKind.MONO else replace(style, kind=FaceKind.MONO, family="")


def _plane(block: Block) -> Plane:
    return Plane(round(max(block.lines, key=lambda line: line.length).angle, 4))


def _measure(fonts: Fonts, reader: FaceReader, still: np.ndarray, subject: Subject) -> _Measured | None:
    block, plane = subject.block, _plane(subject.block)
    if subject.style or block.role is not Role.PROSE:
        return None
    crops = [LineCrop(still, line, plane) for line in block.lines]
    if not (words := words_of(block, crops)):
        return None
    lengths = [sum(word.length for word in words if word.crop is crop) + 1e-3 for crop in crops]
    main = max(zip(crops, lengths, strict=True), key=lambda pair: (is_wide(pair[0].line.text), pair[1]))[0]
    (reading,) = reader.read([main.crop(excerpt(main, block.objects)[1] if block.objects else slice(None))])
    # The reader has no class of its own for Kai.
    kinds = np.average([segmentation_of(line).kinds for line in block.lines], axis=0, weights=lengths) + 1e-3
    kinds = np.sqrt(
        kinds
        * [
            reading.kinds.get(kind.name.lower(), reading.kinds["hand"] + reading.kinds["serif"] / 2)
            for kind in FaceKind
        ]
    )
    kinds[FaceKind.MONO.value - 1] *= not is_wide(block.text)
    kinds[FaceKind.KAI.value - 1] *= is_wide(block.text)
    if is_wide(block.text):  # Brushed characters are a formal face on a slide, and a hand on a board.
        taken, other = (kind.value - 1 for kind in (FaceKind.KAI, FaceKind.HAND)[:: -1 if main.is_filmed else 1])
        kinds[taken], kinds[other] = kinds[taken] + kinds[other], 0
    size = float(np.average([crop.em for crop in crops], weights=lengths))
    own = [word for word in words if word.crop is main] or words
    bold = (share_of_bold(own) + reading.bold) / 2
    weight, italic = 700 if bold > 0.5 else 400, np.mean([word.italic for word in own]) > 0.5
    guess = Type(fonts, list(FaceKind)[kinds.argmax()], "", weight, bool(italic), upright=main.line.vertical)
    try:
        face = match(guess, main, block.objects, size)
    except MissingGlyph:
        return None
    family = "" if is_wide(block.text) or face.size < SMALL_PRINT * len(still) else face.family
    measurement = Measurement(face.size, kinds / kinds.sum(), family, sum(lengths), is_wide(block.text), face.light)
    return _Measured(block, plane, crops, main, words, face, reading, measurement)


def _bold_words(measured: dict[int, _Measured], shared: dict[int, TextStyle]) -> dict[int, list[bool]]:
    """All sizes of one kind of face settle their weights together, so that a smaller level does not turn bold."""
    bold: dict[int, list[bool]] = {}
    for kind in {style.kind for style in shared.values()}:
        blocks = {at: block for at, block in measured.items() if shared[at].kind is kind}
        words, regular = [it.words for it in blocks.values()], [it.face.regular for it in blocks.values()]
        priors = [(it.reading.bold + it.face.bold) / 2 for it in blocks.values()]
        bold |= zip(blocks, find_bold(words, priors, regular), strict=True)
    return bold


def _styles(blocks: list[_Measured], bold: list[list[bool]], shared: TextStyle) -> list[Style]:
    """Of the blocks of one style, which settle their colours and softness together."""
    regular = 300 if shared.light else 400
    softness = float(np.median([block.face.softness for block in blocks]))
    weights = [[700 if is_bold else regular for is_bold in words] for words in bold]
    styles = each(lambda at: _style(blocks[at], shared, weights[at], softness), range(len(blocks)))
    lengths = np.array([block.measurement.length for block in blocks])
    colours = settled(np.array([style.pen.colour.rgb for style in styles]), lengths, SAME_COLOUR)
    return [
        replace(style, pen=replace(style.pen, colour=colour)) for style, colour in zip(styles, colours, strict=True)
    ]


def _style(own: _Measured, shared: TextStyle, weights: list[int], softness: float) -> Style:
    block, plane, main, boxes, size = own.block, own.plane, own.main, own.boxes, shared.size
    pen, emphasis = read_pens(own.words, weights, own.face.peak_coverage)
    columns = excerpt(main, block.objects)[1] if block.objects else slice(None)
    seen = (main.labels == Label.EFFECT.value).sum() > main.glyphs.sum() / 4
    believed = max(own.reading.effects["outline"], own.reading.effects["shadow"]) > 0.5
    effect, explained = read_effect(main, size, pen.colour) if seen or believed else (None, 0.0)
    on_board = shared.kind is FaceKind.HAND and main.is_filmed
    textured = on_board or _needs_generator(own.reading, explained, main, columns, size)
    baselines = [crop.box.top + crop.baseline for crop in own.crops]
    indent = boxes[0].left - boxes[1].left if len(boxes) > 1 else 0
    return Style(
        shared.kind,
        size,
        pen,
        Box.union(boxes),
        round(baselines[0], 2),
        round((baselines[-1] - baselines[0]) / (len(boxes) - 1) / size, 3) if len(boxes) > 1 else SINGLE_PITCH,
        family=shared.family,
        indent=float(indent) if abs(indent) > 0.8 * size else 0.0,
        angle=plane.angle,
        skew=lean(main.contrast, (0.0, float(np.tan(plane.angle)))) if 0 < abs(plane.angle) < 0.6 else 0.0,
        # A shadow or a gradient would pass for blur.
        softness=min(softness, SOFTNESS[1]) if effect or textured else softness,
        emphasis=emphasis,
        effect=effect,
        textured=textured,
    )


def _needs_generator(reading: FaceReading, explained: float, crop: LineCrop, columns: slice, size: float) -> bool:
    """Is the generator measured to come closer to such a source than flat type does? See docs/model.md."""
    wanting = ("gradient", "texture") if explained > WELL_EXPLAINED else reading.effects
    belief = max(reading.effects[effect] for effect in wanting)
    return bool((belief > 0.5 and crop.unevenness(columns) > UNEVEN) or (belief > SURE_EFFECT and size >= EFFECT_EM))


def _bare(block: Block) -> Style:
    """Enough of a style for a block that only takes up room."""
    plane, first = _plane(block), block.lines[0]
    quads = [Box.around(plane.level(line.points)) for line in block.lines]
    size, share = (first.segmentation.em, first.segmentation.baseline) if first.segmentation else (first.height, 0.8)
    area, baseline = Box.union(quads).grown(-0.15 * min(size, quads[0].width)), quads[0].top + share * quads[0].height
    return Style(FaceKind.SANS, size, Pen(Colour(0, 0, 0)), area, baseline, SINGLE_PITCH, angle=plane.angle)
