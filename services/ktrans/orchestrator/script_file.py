"""Saves a script as JSON, and loads one that a person may have edited."""

import json
from pathlib import Path
from typing import Any

from google.protobuf import json_format

from ktrans import wire
from ktrans.contracts.script import FORMAT_VERSION, Scene, Script, Slide, Track
from ktrans.errors import InputError
from ktrans.files import replacing
from ktrans.geometry import Box
from ktrans.limits import MAX_SCRIPT_BYTES
from ktrans.plane import Plane
from ktrans.text_files import read_text

MAX_EM = 4096
MAX_TEXT = 10_000
"""Characters of one translation. A full slide of small print has 3,000."""


def save_script(script: Script, path: Path) -> None:
    document = json_format.MessageToDict(wire.to_message(script), preserving_proto_field_name=True)
    with replacing(path) as draft:
        draft.write_text(json.dumps(document, ensure_ascii=False, indent=1) + "\n", "utf-8")


def load_script(path: Path) -> Script:
    text = read_text(path, MAX_SCRIPT_BYTES)
    try:
        return parse_script(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_script(document: Any) -> Script:
    if not isinstance(document, dict) or not isinstance(document.get("tracks", []), list):
        raise InputError("it is not a script")
    version = document.get("format_version")
    if version != FORMAT_VERSION:
        raise InputError(f"its format_version is {version}, and this release reads {FORMAT_VERSION}")
    tracks = [_track(position, each) for position, each in enumerate(document.get("tracks", []))]
    head = _parsed(Script, {name: value for name, value in document.items() if name != "tracks"})
    return checked(Script(**{**vars(head), "tracks": tracks}))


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
    for track in script.tracks:
        if any(not (line.box & picture).area for line in track.block.lines):
            raise InputError(f"track {track.id}: block.lines.quad lies outside the picture")
        if track.style and not Plane(track.style.angle).picture_box(track.style.area).touches(picture):
            raise InputError(f"track {track.id}: style.area lies outside the picture")


def _track(position: int, document: Any) -> Track:
    try:
        return _parsed(Track, document)
    except InputError as error:
        name = document.get("id") if isinstance(document, dict) else None
        raise InputError(f"track {name or f'number {position + 1}'}: {error}") from error


def _parsed(kind: type[wire.T], document: Any) -> wire.T:
    try:
        return wire.from_message(kind, json_format.ParseDict(document, wire.message_class(kind)()))
    except (json_format.ParseError, TypeError) as error:
        raise InputError(str(error).splitlines()[0]) from error


def _fault(track: Track) -> str | None:
    block, style = track.block, track.style
    if not block.lines or any(len(line.quad) != 4 or min(line.length, line.thickness) < 1 for line in block.lines):
        return "block.lines needs at least one line, each with a quad of four corners"
    if any(len(line.centres) != len(line.text) for line in block.lines):
        return "block.lines.centres needs one number for each character of the line's text"
    if track.translation and len(track.translation.text) > MAX_TEXT:
        return f"translation.text is past the limit of {MAX_TEXT:,} characters"
    if style and not 1 <= style.size <= MAX_EM:
        return f"style.size must be between 1 and {MAX_EM}"
    if style and not style.area.area:
        return "style.area is empty"
    if style and any(not 0 <= value <= 255 for value in vars(style.pen.colour).values()):
        return "style.pen.colour must be between 0 and 255"
    for appearance in track.appearances:
        if appearance.span.start >= appearance.span.end:
            return "appearances.span must end after it starts"
        if any(not 0 <= value <= 1 for sample in appearance.samples for value in (sample.opacity, *sample.parts)):
            return "appearances.samples.opacity must be between 0 and 1"
    return None
