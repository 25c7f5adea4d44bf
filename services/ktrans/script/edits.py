"""The changes that an editor can make to a track."""

import unicodedata
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Track
from ktrans.contracts.studio import Look
from ktrans.contracts.text import InlineObject, Line, Role, TextRange
from ktrans.contracts.translation import Origin, Translation
from ktrans.errors import InputError
from ktrans.language import markup

LONGEST_TEXT = 4000
"""In characters, as for the translator."""
BOLD, REGULAR = 700, 400
LIGHTEST_BOLD = 600
SMALLEST_SIZE = 6
"""In pixels. Nothing smaller can be read."""
SMALLEST_FRAME = 8
"""In pixels, each way."""


def typed(text: str, what: str, *, breaks: bool = False) -> str:
    """A source is one run of text, so its line breaks are spaces. A translation may keep them."""
    text = markup.tidied(unicodedata.normalize("NFC", text))
    if len(text) > LONGEST_TEXT or any(unicodedata.category(character) == "Cc" for character in text.replace("\n", "")):
        raise InputError(f"{what} may have {LONGEST_TEXT:,} characters, none of them a control character")
    return text if breaks else text.replace("\n", " ")


def translation_of(track: Track) -> str:
    """With its markup."""
    return markup.inlined(track.translation).text if track.translation else ""


def wording_of(track: Track) -> str:
    """Its translation's words alone, as a memory, a sheet or a subtitle holds them."""
    return markup.plain(translation_of(track))


def look_of(track: Track) -> Look | None:
    """None for a block whose style was never read, since nothing is drawn for it."""
    if not (style := track.style) or track.block.role is not Role.PROSE:
        return None
    pen = style.pen
    return Look(style.kind, style.size, pen.colour, pen.weight >= LIGHTEST_BOLD, pen.italic, style.alignment)


def as_prose(track: Track) -> Track:
    """A block of another role has only a partial style, so its style must be read again."""
    if track.block.role is Role.PROSE:
        return track
    return replace(track, block=replace(track.block, role=Role.PROSE), style=None)


def with_source(track: Track, text: str) -> Track:
    """Lines, objects and emphasis keep to the characters that they were on."""
    if not text:
        raise InputError("the source cannot be empty; keep the original instead")
    old = track.block
    if text == old.text:
        return track
    places = _places(old.text, text)

    def moved[Ranged: (TextRange, InlineObject)](found: Ranged) -> Ranged:
        start, end = (places[min(max(at, 0), len(old.text))] for at in (found.start, found.end))
        return replace(found, start=start, end=end)

    objects = [moved(each) for each in old.objects if _cut(text, moved(each)) == _cut(old.text, each)]
    lines = [_respelt(line, text, moved(TextRange(line.start, line.start + len(line.text)))) for line in old.lines]
    block = replace(old, lines=lines, text=text, objects=objects, doubtful_join=False)
    style = track.style and replace(
        track.style, emphasis=[replace(each, range=moved(each.range)) for each in track.style.emphasis]
    )
    return replace(track, block=block, style=style, doubts=[])


def with_translation(track: Track, text: str, origin: Origin = Origin.EDITOR) -> Track:
    """Empty text keeps the original. New wording without markup keeps the emphasis on the words that remain."""
    text, (old, emphasised) = text or track.block.text, markup.parsed(translation_of(track))
    phrases = {number: _cut(old, span) for number, span in emphasised if text != old and _cut(old, span) in text}
    emphasis = [
        TextRange(start := text.find(phrase := phrases.get(number, "")), start + len(phrase))
        for number in range(1, max(phrases, default=0) + 1)
    ]
    return replace(track, translation=markup.inlined(Translation(text, origin, emphasis)), doubts=[])


def with_look(track: Track, look: Look, picture: Box) -> Track:
    before, style = look_of(track), track.style
    assert before and style
    if not min(SMALLEST_SIZE, style.size) <= look.size <= max(picture.height / 2, style.size):
        raise InputError(f"the size must be between {SMALLEST_SIZE} and {picture.height // 2} pixels")
    weight = style.pen.weight if look.bold == before.bold else BOLD if look.bold else REGULAR
    pen = replace(style.pen, colour=look.colour, weight=weight, italic=look.italic)
    # The generator would paint the source's own colour and strokes over the editor's choice.
    textured = style.textured and (look.kind, look.colour) == (before.kind, before.colour)
    family = style.family if look.kind is style.kind else ""
    style = replace(
        style, kind=look.kind, family=family, size=look.size, pen=pen, alignment=look.alignment, textured=textured
    )
    return replace(track, style=style)


def with_frame(track: Track, frame: Box, picture: Box) -> Track:
    assert track.style
    if not frame.area:
        return replace(track, style=replace(track.style, frame=None))
    return replace(track, style=replace(track.style, frame=inside(frame, picture)))


def inside(box: Box, picture: Box) -> Box:
    box &= picture
    if min(box.width, box.height) < SMALLEST_FRAME:
        raise InputError(f"the box must cover at least {SMALLEST_FRAME} pixels of the picture each way")
    return box


def _cut(text: str, found: TextRange | InlineObject) -> str:
    return text[found.start : found.end]


def _places(old: str, new: str) -> list[int]:
    """For each position in the old text, and for its end, the position in the new."""
    places = [len(new)] * (len(old) + 1)
    for step in Levenshtein.opcodes(old, new):
        for offset, at in enumerate(range(step.src_start, step.src_end)):
            places[at] = min(step.dest_start + offset, step.dest_end)
    places[0] = 0
    return places


def _respelt(line: Line, text: str, found: TextRange) -> Line:
    if not (words := _cut(text, found)).strip() or not line.text:
        return replace(line, start=found.start)
    places = _places(words, line.text)[:-1]
    centres = np.interp(places, np.arange(len(line.centres)), line.centres).tolist()
    return replace(line, text=words, centres=centres, start=found.start, confidence=1.0)
