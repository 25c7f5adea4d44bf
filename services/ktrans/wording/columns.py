"""Finding the source and target columns of a table."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice

from ktrans.contracts.translation import Pair
from ktrans.errors import InputError
from ktrans.language.chinese import respell
from ktrans.language.detection import count_words, is_in_target
from ktrans.language.tags import base_of, find_language, same_language

type Table = list[list[str]]

HEADER_WITHIN_ROWS = 20
"""Not counting empty ones. Enough for a title and a few lines of instructions."""
SAMPLED_ROWS = 200
"""Plenty to tell a column's language."""
SOURCE = re.compile(r"\b(?:source|original|src)\b|原文|源语言|源語言|源文本?|源术语")
TARGET = re.compile(r"\b(?:target|translation|translated|draft|tgt)\b|译文|譯文|翻译|翻譯|目标语言|目標語言|译名")
FILLER = re.compile(r"\b(?:text|terms?|language|segment)\b|术语|術語|词条|文本")
NOT_LANGUAGES = frozenset({"id", "no", "nr"})
"""As headers, these number the rows far more often than they mean Indonesian, Norwegian or Ndebele."""
SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!)")


@dataclass(frozen=True)
class Columns:
    header: int
    """The header's row; -1 if there is none."""
    sources: list[int]
    target: int
    respell_as: str = ""
    """The target language, if the column is in the other Chinese script."""


@dataclass(frozen=True)
class Heading:
    column: int
    role: str
    """`source`, `target` or empty."""
    language: str


def find_columns(table: Table, target: str, source: str) -> Columns | None:
    """From the first row that names both columns, by language or by role."""
    filled = ((number, row) for number, row in enumerate(table) if any(row))
    for number, row in islice(filled, HEADER_WITHIN_ROWS):
        headings = [heading for column, cell in enumerate(row) if (heading := _heading(column, cell, {source, target}))]
        if (wanted := _target_heading(headings, target)) is None:
            continue
        if sources := _source_columns([heading for heading in headings if heading != wanted], wanted, source):
            other_script = wanted.language and not same_language(wanted.language, target)
            return Columns(number, sources, wanted.column, target if other_script else "")
    return None


def guess_columns(table: Table, target: str) -> Columns | None:
    """For two columns with no header, if just one of them is clearly in the target language."""
    rows = [row for row in table if sum(map(bool, row)) > 1][:SAMPLED_ROWS]
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    if len(used) != 2 or all(find_language(rows[0][column]) for column in used):
        return None
    texts = ["\n".join(row[column] for row in rows) for column in used]
    first, second = (bool(count_words(text)) and is_in_target(text, target) for text in texts)
    return Columns(-1, [used[first]], used[second]) if first != second else None


def read_pairs(table: Table, columns: Columns) -> list[Pair]:
    """A row with no source or no translation is skipped: nobody has got to it yet."""
    header = table[columns.header] if columns.header >= 0 else []
    pairs = []
    for number, row in enumerate(table[columns.header + 1 :], columns.header + 2):
        if header and any(row[len(header) :]):
            raise InputError(f"row {number} has more cells than the header; put text that holds a separator in quotes")
        *sources, translation = (_text(row, column) for column in [*columns.sources, columns.target])
        if error := next(filter(SPREADSHEET_ERROR.fullmatch, [*sources, translation]), None):
            raise InputError(f"row {number} holds {error}: a spreadsheet took its text for a formula")
        if translation and row != header:
            translation = respell(translation, columns.respell_as)
            pairs += [Pair(" ".join(source.split()), translation) for source in sources if source]
    return pairs


def _text(row: list[str], column: int) -> str:
    """A block is one run of text, so the line breaks in a cell are spaces, and nothing between Chinese characters."""
    cell = unicodedata.normalize("NFC", row[column]) if column < len(row) else ""
    cell = re.sub(r"(?<=[\u3000-\u9fff\uff00-\uffef])[\r\n]+(?=[\u3000-\u9fff\uff00-\uffef])", "", cell)
    return re.sub(r"[\x00-\x20]+", " ", cell).strip()


def _heading(column: int, cell: str, asked: set[str]) -> Heading | None:
    name = cell.casefold().replace("_", "-").strip(" *:：#")
    if name in NOT_LANGUAGES - asked:
        return None
    role = "source" if SOURCE.search(name) else "target" if TARGET.search(name) else ""
    rest = FILLER.sub("", TARGET.sub("", SOURCE.sub("", name))).strip(" -:：/()（）[]")
    if rest and (language := find_language(rest)):
        return Heading(column, role, language)
    return Heading(column, role or "source", "") if not rest and (role or name in ("term", "术语")) else None


def _target_heading(headings: list[Heading], target: str) -> Heading | None:
    def fit(heading: Heading) -> tuple[bool, ...]:
        language = heading.language
        return language == target, bool(language) and same_language(language, target), heading.role == "target"

    named = [heading for heading in headings if base_of(heading.language) == base_of(target)]
    unnamed = [heading for heading in headings if heading.role == "target" and not heading.language]
    return max(named or unnamed, key=fit, default=None)


def _source_columns(headings: list[Heading], wanted: Heading, source: str) -> list[int]:
    named = [h for h in headings if h.language and not (wanted.language and same_language(h.language, wanted.language))]
    if source:
        named = [heading for heading in named if base_of(heading.language) == base_of(source)]
    unnamed = [heading for heading in headings if heading.role == "source" and not heading.language]
    return [heading.column for heading in unnamed + named]
