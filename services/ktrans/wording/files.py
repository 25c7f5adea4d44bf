"""Reads a course's memory and glossary."""

from pathlib import Path

from ktrans.contracts.translation import Pair, Wording
from ktrans.errors import InputError
from ktrans.languages import find_language


def read_wording(memory: Path | None, glossary: Path | None, target: str, source: str = "") -> Wording:
    return Wording(_read(memory, target), _read(glossary, target))


def _read(path: Path | None, target: str) -> list[Pair]:
    if path is None:
        return []
    header, *rows = (line.split("\t") for line in path.read_text("utf-8").splitlines() if line)
    languages = [find_language(cell) for cell in header]
    if target not in languages:
        raise InputError(f"{path} has no column for {target}")
    column = languages.index(target)
    return [Pair(row[1 - column], row[column]) for row in rows]
