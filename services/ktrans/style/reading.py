"""Reads the style of each block of a slide."""

from dataclasses import replace

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Colour, FaceKind, Pen, Style, Subject
from ktrans.contracts.text import Block, Role
from ktrans.imaging.plane import Plane
from ktrans.language.writing import is_wide
from ktrans.parallel import each
from ktrans.style.alignment import by_lines, by_surroundings
from ktrans.style.effects import read_effect
from ktrans.style.emphasis import read_pens
from ktrans.style.face_reader import FaceReader, FaceReading
from ktrans.style.fonts import Fonts
from ktrans.style.glyphs import MissingGlyph
from ktrans.style.matching import excerpt, match
from ktrans.style.room import FreeSpace, ObstacleMap, companions
from ktrans.style.specimen import LineCrop, lean, middle

SINGLE_PITCH = 1.2
SAME_SIZE = 0.07
"""Authors pick sizes that differ by more than this; measurements of one size differ by less."""
UNEVEN = 10
"""Levels. Strokes that stray further from one colour bear the reader out."""
SURE_EFFECT, EFFECT_EM = 0.95, 28
"""This belief of the reader's needs no such support, in type of so many pixels."""
WELL_EXPLAINED = 0.8
"""The share of what lies round the glyphs. A plain outline or shadow that accounts for more is drawn as it is."""
SURE_KIND = 0.9
"""Below this belief of the reader's, a block whose face was not recognised takes its siblings' face."""


def read_styles(fonts: Fonts, reader: FaceReader, stills: list[np.ndarray], subjects: list[Subject]) -> list[Style]:
    """A subject that has a style keeps it."""
    read = each(lambda subject: _read(fonts, reader, stills[subject.stills[0]], subject), subjects)
    styles = _harmonised(subjects, [style for style, _, _ in read], [belief for _, belief, _ in read])
    scenery = ObstacleMap(stills, subjects)
    for index, (subject, style, (_, _, alignment)) in enumerate(zip(subjects, styles, read, strict=True)):
        if subject.style:
            styles[index] = subject.style
        elif subject.block.role is Role.PROSE:
            if alignment is None:
                walls = FreeSpace(scenery, subject, Plane(style.angle), style.area, style.size).walls()
                others = [styles[other] for other in companions(subjects, index)]
                alignment = by_surroundings(style, others, walls, scenery.picture)
            styles[index] = replace(
                style,
                alignment=alignment,
                indent=style.indent * (alignment is Alignment.LEFT and not subject.block.listed),
            )
    return styles


def _read(
    fonts: Fonts, reader: FaceReader, still: np.ndarray, subject: Subject
) -> tuple[Style, float, Alignment | None]:
    """The style, the belief in its face, and the alignment if the block itself shows it."""
    if subject.style:
        return subject.style, 1.0, None
    block = subject.block
    plane = Plane(round(max(block.lines, key=lambda line: line.length).angle, 4))
    if block.role is not Role.PROSE:
        return _outline(block, plane), 0.0, None
    specimens = [LineCrop(still, line, plane) for line in block.lines]
    main = max(specimens, key=lambda specimen: (is_wide(specimen.line.text), specimen.ink.width))
    skew = lean(main.contrast, (0.0, float(np.tan(plane.angle)))) if 0 < abs(plane.angle) < 0.6 else 0.0
    _, columns = excerpt(main, block.formulas)
    (reading,) = reader.read([main.crop(columns if block.formulas else slice(None))])
    try:
        found = match(fonts, main, block.formulas, reading, skew)
        pen, emphasis = read_pens(block, specimens, found)
    except MissingGlyph:
        return _outline(block, plane), 0.0, None
    boxes = [specimen.ink.moved(specimen.box.left, specimen.box.top) for specimen in specimens]
    middles = [specimen.box.top + middle(specimen.contrast) for specimen in specimens]
    pitch = (middles[-1] - middles[0]) / (len(boxes) - 1) if len(boxes) > 1 else SINGLE_PITCH * found.size
    effect, explained = read_effect(main, found.size, pen.colour)
    style = Style(
        found.type.kind,
        round(float(found.size), 2),
        pen,
        Box.union(boxes),
        round(float(main.box.top + found.baseline - specimens.index(main) * pitch), 2),
        round(float(pitch / found.size), 3),
        family="" if is_wide(block.text) else found.type.family,
        indent=float(boxes[0].left - boxes[1].left)
        if len(boxes) > 1 and boxes[0].left - boxes[1].left > found.size
        else 0.0,
        angle=plane.angle,
        skew=skew,
        softness=found.softness,
        emphasis=emphasis,
        effect=effect,
        textured=_needs_generator(reading, explained, main, columns, found.size),
    )
    belief = 1.0 if found.recognised else min(reading.kinds[reading.kind], 0.99)
    return style, belief, Alignment.LEFT if block.listed else by_lines(boxes, found.size)


def _needs_generator(reading: FaceReading, explained: float, specimen: LineCrop, columns: slice, size: float) -> bool:
    """Is the generator measured to come closer to such a source than flat type does? See docs/model.md."""
    wanting = ("gradient", "texture") if explained > WELL_EXPLAINED else reading.effects
    belief = max(reading.effects[effect] for effect in wanting)
    return bool(
        (belief > 0.5 and specimen.unevenness(columns) > UNEVEN) or (belief > SURE_EFFECT and size >= EFFECT_EM)
    )


def _outline(block: Block, plane: Plane) -> Style:
    """Enough of a style for a block that only takes up room."""
    size = block.thickness / 1.25
    area = Box.around(plane.level(np.vstack([line.points for line in block.lines]))).grown(-0.15 * size)
    return Style(
        FaceKind.SANS, size, Pen(Colour(0, 0, 0)), area, area.top + 0.8 * size, SINGLE_PITCH, angle=plane.angle
    )


def _harmonised(subjects: list[Subject], styles: list[Style], beliefs: list[float]) -> list[Style]:
    """Short blocks are measured badly, so blocks of about one size settle on one size and face."""
    prose = [index for index, subject in enumerate(subjects) if subject.block.role is Role.PROSE and beliefs[index]]
    result = list(styles)
    prose.sort(key=lambda index: -styles[index].area.area)
    while prose:
        size = styles[prose[0]].size
        group = [index for index in prose if abs(styles[index].size - size) < SAME_SIZE * size + 0.5]
        prose = [index for index in prose if index not in group]
        lengths = [len(subjects[index].block.text) for index in group]
        size = float(np.median(np.repeat([styles[index].size for index in group], lengths)))
        softness = float(np.median(np.repeat([styles[index].softness for index in group], lengths)))
        faces: dict[tuple[FaceKind, str], float] = {}
        for index, length in zip(group, lengths, strict=True):
            face = styles[index].kind, styles[index].family
            faces[face] = faces.get(face, 0) + length * beliefs[index] * (3 if face[1] else 1)
        kind, family = max(faces, key=faces.__getitem__)
        for index in group:
            result[index] = replace(styles[index], size=size, softness=softness)
            if styles[index].kind is kind or beliefs[index] < SURE_KIND:
                result[index] = replace(result[index], kind=kind, family=family)
    return result
