"""The files in which the API exchanges a script's text or a course's wording with translators."""

from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ktrans.contracts.studio import NamedFile
from ktrans.contracts.translation import Pair
from ktrans.errors import InputError, UsageError
from ktrans.orchestrator.database.fields import one_line
from ktrans.orchestrator.review.editable_script import EditableScript
from ktrans.script.rows import rows_of
from ktrans.wording import TranslationRow, read_wording, write_rows
from ktrans.wording.writing import ROW_SUFFIXES

LONGEST_SUFFIX = 16


def export_script(script: EditableScript, suffix: str) -> NamedFile:
    upload, language = script.row.upload, script.options.target_language
    rows = rows_of(script.prose(), upload.name, upload.start_nanos or 0)
    return _written(f"{PurePosixPath(upload.name).stem}.{language}", suffix, rows, language, script.source_language)


def export_pairs(stem: str, suffix: str, pairs: list[Pair], target: str, source: str) -> NamedFile:
    return _written(stem, suffix, [TranslationRow(pair.source, pair.target, "", 0) for pair in pairs], target, source)


def read_pairs(file: NamedFile, target: str) -> list[Pair]:
    name = one_line(file.name, "the file's name")
    with TemporaryDirectory() as folder:
        path = Path(folder, "file" + PurePosixPath(name).suffix[:LONGEST_SUFFIX])
        path.write_bytes(file.data)
        try:
            return read_wording(path, None, target).memory
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _written(stem: str, suffix: str, rows: list[TranslationRow], target: str, source: str) -> NamedFile:
    if suffix not in ROW_SUFFIXES:
        raise UsageError(f"the format must be one of {', '.join(ROW_SUFFIXES)}")
    with TemporaryDirectory() as folder:
        write_rows(path := Path(folder, f"file{suffix}"), rows, target, source)
        return NamedFile(stem + suffix, path.read_bytes())
