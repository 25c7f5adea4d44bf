"""`ktrans extract`."""

from dataclasses import replace
from pathlib import Path

from ktrans.command.console import printable, progress_bar
from ktrans.command.course import each_lecture
from ktrans.command.inputs import find_lectures
from ktrans.command.workspace import Workspace, check_outputs
from ktrans.contracts.timing import SECOND
from ktrans.pipeline.job import Options
from ktrans.settings import Settings
from ktrans.wording.reading import read_wording
from ktrans.wording.writing import TranslationRow, check_rows_path, write_rows


def extract(
    inputs: list[Path], output: Path, options: Options, memory: Path | None, glossary: Path | None, settings: Settings
) -> None:
    """Lists each distinct block once, where it first shows. What needs no translation is left out."""
    names = {lecture.source: str(lecture.name) for lecture in find_lectures(inputs, options.target_language)}
    check_rows_path(output)
    check_outputs([output], [*names, *filter(None, (memory, glossary))])
    wording = read_wording(memory, glossary, options.target_language, options.source_language)
    rows: dict[str, TranslationRow] = {}
    languages: list[str] = []

    def read(source: Path) -> None:
        with progress_bar() as report, workspace.pipeline(source, None, report) as pipeline:
            script = pipeline.read(keyed, draw=False)
        languages.append(script.source_language)
        for track in sorted(
            script.tracks, key=lambda track: (track.read_at, track.block.box.top, track.block.box.left)
        ):
            if track.appearances and track.translation and (track.translation.text or track.translation.doubts):
                seconds = (track.appearances[0].span.start - pipeline.medium.span.start) / SECOND
                rows.setdefault(
                    track.block.text, TranslationRow(track.block.text, track.translation.text, names[source], seconds)
                )

    with Workspace(settings) as workspace:
        keyed = replace(options, wording_key=workspace.add_wording(wording))
        try:
            each_lecture(list(names), read)
        finally:
            if languages:
                language = max(filter(None, languages), key=languages.count, default="")
                write_rows(output, list(rows.values()), options.target_language, language)
                drafted = sum(bool(row.draft) for row in rows.values())
                print(
                    printable(
                        f"Wrote {output}: {len(rows)} blocks from {len(languages)} lectures, {drafted} with a draft"
                    )
                )
