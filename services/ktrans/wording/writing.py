"""Writes text for translators, in files that come back as a memory."""

from dataclasses import dataclass
from pathlib import Path

from ktrans.contracts.translation import Pair
from ktrans.errors import UsageError
from ktrans.storage.files import replacing
from ktrans.wording.exchange import tmx_bytes, xliff_bytes
from ktrans.wording.spreadsheets import write_delimited, write_workbook

SEPARATORS = {".csv": ",", ".tsv": "\t"}
ROW_SUFFIXES = (".xlsx", *SEPARATORS, ".xlf", ".xliff", ".tmx")


@dataclass(frozen=True)
class TranslationRow:
    source: str
    draft: str
    """Empty if there is none."""
    lecture: str
    seconds: float
    """When the block first shows."""


def check_rows_path(path: Path) -> None:
    """Refuse a format before the work of filling it is done."""
    if path.suffix.lower() not in ROW_SUFFIXES:
        raise UsageError(f"cannot tell a format from the name {path.name}; end it in one of {', '.join(ROW_SUFFIXES)}")


def write_rows(path: Path, rows: list[TranslationRow], target: str, source: str = "") -> None:
    """In the format that the path's suffix names. TMX has no place for a row without a draft."""
    check_rows_path(path)
    suffix = path.suffix.lower()
    if suffix == ".tmx":
        return write_tmx(path, [Pair(row.source, row.draft) for row in rows if row.draft], target, source)
    # With their roles, so that the tags `id` and `no` are read as languages.
    header = [f"source ({source})" if source else "source", f"target ({target})", "lecture", "time"]
    table = [header, *([row.source, row.draft, row.lecture, _clock(row.seconds)] for row in rows)]
    with replacing(path) as temporary:
        if suffix == ".xlsx":
            write_workbook(temporary, table)
        elif suffix in SEPARATORS:
            write_delimited(temporary, table, SEPARATORS[suffix])
        else:
            units = [(Pair(row.source, row.draft), f"{row.lecture} {_clock(row.seconds)}") for row in rows]
            temporary.write_bytes(xliff_bytes(units, source, target))


def write_tmx(path: Path, memory: list[Pair], target: str, source: str = "") -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(tmx_bytes(memory, source, target))


def _clock(seconds: float) -> str:
    minutes, second = divmod(max(int(seconds), 0), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
