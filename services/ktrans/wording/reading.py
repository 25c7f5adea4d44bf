"""Reads a course's memory and glossary."""

from pathlib import Path

from ktrans.contracts.translation import Pair, Wording
from ktrans.errors import InputError
from ktrans.language.tags import language_name
from ktrans.wording.columns import Table, find_columns, guess_columns, read_pairs
from ktrans.wording.exchange import read_exchange
from ktrans.wording.spreadsheets import read_delimited, read_workbook

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
EXCHANGE_SUFFIXES = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".xml")


def read_wording(memory: Path | None, glossary: Path | None, target: str, source: str = "") -> Wording:
    """The files' pairs for a target language. With no source language, every other language in a file is one."""
    return Wording(
        _read(memory, target, source) if memory else [],
        _read(glossary, target, source) if glossary else [],
    )


def _read(path: Path, target: str, source: str) -> list[Pair]:
    suffix = path.suffix.lower()
    if suffix in TEXT_SUFFIXES:
        tables = [read_delimited(path, lambda table: find_columns(table, target, source) is not None)]
    elif suffix in (".xlsx", ".xlsm"):
        tables = read_workbook(path)
    elif suffix in EXCHANGE_SUFFIXES:
        tables = read_exchange(path)
    else:
        raise InputError(f"{path} is not named as a CSV, TSV, xlsx, TMX or XLIFF file")
    found = [(table, columns) for table in tables if (columns := find_columns(table, target, source))]
    if not found and suffix not in EXCHANGE_SUFFIXES:
        found = [(table, columns) for table in tables if (columns := guess_columns(table, target))]
    if not found:
        raise InputError(f"{path} {_lack(tables, target, source, suffix in EXCHANGE_SUFFIXES)}")
    try:
        return [pair for table, columns in found for pair in read_pairs(table, columns)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _lack(tables: list[Table], target: str, source: str, tagged: bool) -> str:
    first = next((row for table in tables for row in table if any(row)), None)
    if first is None:
        return "is empty"
    pair = f"{language_name(source) if source else 'another language'} to {language_name(target)}"
    names = ", ".join(" ".join(cell.split())[:30] for cell in first[:8] if cell)
    if tagged:
        return f"has no translations from {pair}; its languages are {names}"
    example = source or ("zh" if target == "en" else "en")
    return f"has no columns for {pair}; it starts with “{names}”, and needs a header such as “{example}, {target}”"
