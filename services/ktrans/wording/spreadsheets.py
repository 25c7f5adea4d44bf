"""CSV, TSV and xlsx files as tables of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ktrans.errors import InputError, OutputError
from ktrans.storage.text_files import read_bytes, read_text
from ktrans.wording.columns import HEADER_WITHIN_ROWS, Table

SEPARATORS = "\t,;|"
FORMULA = re.compile(r"'*\s*[=+\-@]")
"""What a spreadsheet would run. Apostrophes count, so that one can always be added and taken off again."""
MAX_UNPACKED_BYTES = 256 << 20
MAX_CELLS = 20_000_000
"""From A1 to a sheet's furthest value. The reader allocates them all."""
VALUED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>""")
WIDE_COLUMN = 60
"""In characters."""


def read_delimited(path: Path, has_header: Callable[[Table], bool]) -> Table:
    """Split at the separator that gives a header, or else at the one that most often gives two cells."""
    text = read_text(path)
    start = [line for line in text.splitlines() if line.strip(SEPARATORS + " ")][:HEADER_WITHIN_ROWS]

    def merit(separator: str) -> tuple[bool, int]:
        rows = [_split(line[: csv.field_size_limit()], separator, strict=False)[0] for line in start]
        return has_header(rows), sum(len(row) == 2 for row in rows)

    separator = max(SEPARATORS, key=merit)
    try:
        return _split(text, separator, strict=True)
    except csv.Error as error:
        if separator == "\t":
            # Only spreadsheets quote tab-separated text. In a typed file, a quotation mark is itself.
            return [[_plain(cell) for cell in line.split("\t")] for line in text.splitlines()]
        raise InputError(f"{path} is not valid CSV: {error}") from error


def write_delimited(path: Path, table: Table, separator: str) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL)
        writer.writerows([["'" * bool(FORMULA.match(cell)) + cell for cell in row] for row in table])


def read_workbook(path: Path) -> list[Table]:
    """One table for each sheet."""
    data = read_bytes(path)
    try:
        _check_size(path, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"{path} is not an xlsx workbook, or is locked with a password: {error}") from error
    return [[[_shown(value) for value in row] for row in sheet.to_python(skip_empty_area=False)] for sheet in sheets]


def write_workbook(path: Path, table: Table) -> None:
    """The first two columns are wide, and every cell is formatted as text, so that edits stay text too."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        bold = workbook.add_format({"bold": True})
        sheet.set_column(0, 1, WIDE_COLUMN, text)
        sheet.set_column(2, len(table[0]) - 1, WIDE_COLUMN // 3, text)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(table):
            for column, cell in enumerate(row):
                if sheet.write_string(number, column, cell, text if number else bold):
                    raise OutputError(f"row {number + 1} is past what xlsx can hold; write CSV instead")
    path.write_bytes(buffer.getvalue())


def _split(text: str, separator: str, *, strict: bool) -> Table:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    table: Table = []
    try:
        for row in reader:
            table.append([_plain(cell) for cell in row])
    except csv.Error as error:
        raise csv.Error(f"check the quotation marks in row {len(table) + 1} ({error})") from error
    return table


def _plain(cell: str) -> str:
    cell = cell.strip()
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _shown(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()


def _check_size(path: Path, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        for member in archive.infolist():
            rows = columns = 0
            for cell in VALUED_CELL.finditer(archive.read(member)):
                column = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(cell[1][::-1]))
                rows, columns = max(rows, int(cell[2])), max(columns, column)
                if rows * columns > MAX_CELLS:
                    where = (cell[1] + cell[2]).decode()
                    raise InputError(f"{path} spans more than the limit of {MAX_CELLS:,} cells; clear cell {where}")
