"""Remembers what each output of a course was made from, so that a second run redoes only what changed."""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from ktrans.storage.files import digest_of, replacing

NAME = ".ktrans.json"


def fingerprint(inputs: list[Path], *choices: object) -> str:
    facts = [version("knowledge-translator"), *map(digest_of, inputs), *map(repr, choices)]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def is_current(outputs: list[Path], made_from: str) -> bool:
    return all(path.is_file() for path in outputs) and _entries(outputs[0]).get(outputs[0].name) == made_from


def record(output: Path, made_from: str) -> None:
    entries = _entries(output) | {output.name: made_from}
    with replacing(output.with_name(NAME)) as temporary:
        temporary.write_text(json.dumps(entries, indent=1))


def forget(output: Path) -> None:
    """An output that is written on its own no longer is what the course made."""
    if output.name in _entries(output):
        record(output, "")


def _entries(output: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(output.with_name(NAME).read_bytes()))
    return {}
