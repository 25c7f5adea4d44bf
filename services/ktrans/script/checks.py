"""Finds the mistakes in a script that a person or a program has edited."""

from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Scene, Script, Slide, Track
from ktrans.contracts.style import Style
from ktrans.errors import InputError
from ktrans.imaging.plane import Plane

MAX_EM = 4096
MAX_SOFTNESS = 100
"""Pixels. The softest footage has 3."""
MAX_TEXT = 10_000
"""Characters of one translation. A full slide of small print has 3,000."""


def checked(script: Script) -> Script:
    """The script, less any mention of tracks that were deleted. A mistake is refused, with its track and field."""
    known: set[int] = set()
    for track in script.tracks:
        if fault := "id is used twice" if track.id in known else _fault(track):
            raise InputError(f"track {track.id}: {fault}")
        known.add(track.id)
    if stray := known - {track_id for slide in script.slides for track_id in slide.track_ids}:
        raise InputError(f"track {min(stray)}: id is in no slide's track_ids")
    slides = [
        Slide(
            [Scene(s.time, [at for at in s.track_ids if at in known]) for s in slide.scenes],
            [at for at in slide.track_ids if at in known],
        )
        for slide in script.slides
    ]
    return Script(**{**vars(script), "slides": slides})


def check_fits(script: Script, picture: Box) -> None:
    near = picture.grown(max(picture.width, picture.height))
    for track in script.tracks:
        if any(not line.box.touches(picture) or line.box != line.box & near for line in track.block.lines):
            raise InputError(f"track {track.id}: block.lines.quad lies outside the picture")
        if track.style and not Plane(track.style.angle).picture_box(track.style.area).touches(picture):
            raise InputError(f"track {track.id}: style.area lies outside the picture")


def _fault(track: Track) -> str | None:
    block, style = track.block, track.style
    if not block.lines or any(len(line.quad) != 4 or min(line.length, line.height) < 1 for line in block.lines):
        return "block.lines needs at least one line, each with a quad of four corners"
    if any(len(line.centres) != len(line.text) for line in block.lines):
        return "block.lines.centres needs one number for each character of the line's text"
    if track.translation and len(track.translation.text) > MAX_TEXT:
        return f"translation.text is past the limit of {MAX_TEXT:,} characters"
    if style and (fault := _style_fault(style)):
        return fault
    for appearance in track.appearances:
        if appearance.span.start >= appearance.span.end:
            return "appearances.span must end after it starts"
        if any(not 0 <= value <= 1 for sample in appearance.samples for value in (sample.opacity, *sample.parts)):
            return "appearances.samples.opacity must be between 0 and 1"
    return None


def _style_fault(style: Style) -> str | None:
    if not 1 <= style.size <= MAX_EM:
        return f"style.size must be between 1 and {MAX_EM}"
    if not style.area.area:
        return "style.area is empty"
    if any(not 0 <= value <= 255 for value in vars(style.pen.colour).values()):
        return "style.pen.colour must be between 0 and 255"
    if not 0 <= style.softness <= MAX_SOFTNESS:
        return f"style.softness must be between 0 and {MAX_SOFTNESS}"
    if style.effect and not 0 <= style.effect.blur <= 1:
        return "style.effect.blur must be between 0 and 1"
    return None
