"""A script's text and a course's wording: out to translators as files, and back into the script."""

from collections import defaultdict
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ktrans.contracts.script import Track
from ktrans.contracts.studio import NamedFile
from ktrans.contracts.text import Role
from ktrans.contracts.timing import SECOND
from ktrans.contracts.translation import Origin, Pair
from ktrans.errors import InputError, UsageError
from ktrans.orchestrator.database.fields import one_line
from ktrans.orchestrator.review.corrections import typed, with_translation
from ktrans.orchestrator.review.editable_script import EditableScript, translation_of
from ktrans.wording import TranslationRow, read_wording, write_rows
from ktrans.wording.writing import ROW_SUFFIXES

LONGEST_SUFFIX = 16


def export_script(script: EditableScript, suffix: str) -> NamedFile:
    """Each text once, where it first shows."""
    upload, language = script.row.upload, script.options.target_language
    rows: dict[tuple[str, str], TranslationRow] = {}
    for time, track in _prose(script):
        texts = track.block.text, translation_of(track)
        rows.setdefault(texts, TranslationRow(*texts, upload.name, (time - (upload.start_nanos or 0)) / SECOND))
    stem = f"{PurePosixPath(upload.name).stem}.{language}"
    return _written(stem, suffix, list(rows.values()), language, script.source_language)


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


def imported(script: EditableScript, pairs: list[Pair]) -> tuple[list[Track], list[str]]:
    """The tracks that the pairs change, and the sources that no track has."""
    targets: defaultdict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        targets[typed(pair.source, "a source")].append(typed(pair.target, "a translation"))
    changed, matched = {}, set()
    for _, track in _prose(script):
        matched.add(source := typed(track.block.text, "a source"))
        # One source may rightly have two translations, and then the file has a row for each.
        if source in targets and typed(translation_of(track), "a translation") not in targets[source]:
            changed[track.id] = with_translation(track, targets[source][-1])
    return list(changed.values()), [source for source in targets if source not in matched]


def recalled(script: EditableScript, memory: list[Pair]) -> list[Track]:
    """The tracks that nobody has corrected, and for whose very source the memory has something else."""
    targets = {pair.source: pair.target for pair in memory}
    return [
        with_translation(track, targets[track.block.text], Origin.MEMORY)
        for track in {track.id: track for _, track in _prose(script)}.values()
        if not (track.translation and track.translation.origin is Origin.EDITOR)
        if targets.get(track.block.text) not in (None, translation_of(track))
    ]


def _prose(script: EditableScript) -> list[tuple[int, Track]]:
    visible = ((time, script.tracks[at]) for time, track_ids in script.keyframes.items() for at in track_ids)
    return [(time, track) for time, track in visible if track.block.role is Role.PROSE]


def _written(stem: str, suffix: str, rows: list[TranslationRow], target: str, source: str) -> NamedFile:
    if suffix not in ROW_SUFFIXES:
        raise UsageError(f"the format must be one of {', '.join(ROW_SUFFIXES)}")
    with TemporaryDirectory() as folder:
        write_rows(path := Path(folder, f"file{suffix}"), rows, target, source)
        return NamedFile(stem + suffix, path.read_bytes())
