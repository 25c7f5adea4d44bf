"""Saves a script as JSON, and loads one that a person may have edited."""

import json
import re
from pathlib import Path
from typing import Any

from google.protobuf import json_format

from ktrans.contracts import wire
from ktrans.contracts.script import FORMAT_VERSION, Script, Track
from ktrans.errors import InputError
from ktrans.limits import MAX_SCRIPT_BYTES
from ktrans.script.checks import checked
from ktrans.storage.files import replacing
from ktrans.storage.text_files import read_text

WITHIN = re.compile(r"Failed to parse (\w+) field: ")
"""Protobuf says this once for each field on the way to a mistake."""


def save_script(script: Script, path: Path) -> None:
    document = json_format.MessageToDict(wire.to_message(script), preserving_proto_field_name=True)
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(document, ensure_ascii=False, indent=1) + "\n", "utf-8")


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
    if str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InputError(f"its format_version is {version}, and this release reads 1 to {FORMAT_VERSION}")
    tracks = [_track(position, each) for position, each in enumerate(document.get("tracks", []))]
    head = _parsed(Script, {name: value for name, value in document.items() if name != "tracks"})
    return checked(Script(**{**vars(head), "format_version": FORMAT_VERSION, "tracks": tracks}))


def _track(position: int, document: Any) -> Track:
    try:
        return _parsed(Track, _upgraded(document))
    except InputError as error:
        name = document.get("id") if isinstance(document, dict) else None
        raise InputError(f"track {name or f'number {position + 1}'}: {error}") from error


def _upgraded(track: Any) -> Any:
    """Format 1 called a block's objects its formulas."""
    if isinstance(track, dict) and isinstance(block := track.get("block"), dict) and "formulas" in block:
        return track | {"block": {"objects" if name == "formulas" else name: value for name, value in block.items()}}
    return track


def _parsed[T](kind: type[T], document: Any) -> T:
    try:
        return wire.from_message(kind, json_format.ParseDict(document, wire.message_class(kind)()))
    except (json_format.ParseError, TypeError) as error:
        first = str(error).splitlines()[0]
        path, cause = ".".join(WITHIN.findall(first)), WITHIN.sub("", first).rstrip(".")
        raise InputError(f"{path}: {cause}" if path else cause) from error
