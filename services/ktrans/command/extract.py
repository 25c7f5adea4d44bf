"""`ktrans extract`."""

from pathlib import Path

from ktrans.command.console import printable, progress_bar
from ktrans.command.course import each_lecture
from ktrans.command.inputs import find_lectures
from ktrans.command.workspace import Workspace, check_outputs
from ktrans.contracts.orchestrator import JobOptions
from ktrans.script.rows import rows_of, translatable
from ktrans.settings import Settings
from ktrans.wording.reading import read_wording
from ktrans.wording.writing import TranslationRow, check_rows_path, write_rows


def extract(
    inputs: list[Path],
    output: Path,
    options: JobOptions,
    memory: Path | None,
    glossary: Path | None,
    settings: Settings,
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
            script = pipeline.read(options, wording_key, draw=False)
        languages.append(script.source_language)
        for row in rows_of(translatable(script.tracks), names[source], pipeline.medium.span.start):
            rows.setdefault(row.source, row)

    with Workspace(settings) as workspace:
        wording_key = workspace.add_wording(wording)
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
