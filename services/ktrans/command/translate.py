"""`ktrans translate` and `ktrans render`."""

from pathlib import Path

from ktrans.command import ledger
from ktrans.command.console import printable, progress_bar, subtitle_summary, summary
from ktrans.command.course import each_lecture
from ktrans.command.inputs import Outputs, sidecars
from ktrans.command.workspace import Workspace, check_outputs
from ktrans.contracts import wire
from ktrans.contracts.fusion import Patch
from ktrans.contracts.orchestrator import JobOptions
from ktrans.contracts.script import Script, Track
from ktrans.pipeline.job import Pipeline, translate_request
from ktrans.pipeline.report import write_report
from ktrans.script.file import load_script, save_script
from ktrans.script.ignoring import Ignored
from ktrans.settings import Settings
from ktrans.storage.files import replacing
from ktrans.subtitles.captions import captions
from ktrans.subtitles.sidecars import translate_file, write_srt
from ktrans.wording.reading import read_wording


def translate(
    planned: dict[Path, Outputs],
    options: JobOptions,
    memory: Path | None,
    glossary: Path | None,
    settings: Settings,
    *,
    course: bool,
) -> None:
    """In a course, a lecture whose outputs are up to date is skipped."""
    subtitles = {
        source: sidecars(source, outputs.media, options.target_language) for source, outputs in planned.items()
    }
    written = {source: [*outputs.paths, *subtitles[source].values()] for source, outputs in planned.items()}
    read = [*planned, *(path for each in subtitles.values() for path in each), *filter(None, (memory, glossary))]
    Ignored.parse(options.ignore)
    wording = read_wording(memory, glossary, options.target_language, options.source_language)
    check_outputs([path for paths in written.values() for path in paths], read)
    with Workspace(settings) as workspace:
        wording_key = workspace.add_wording(wording)

        def run(source: Path) -> None:
            outputs = planned[source]
            made_from = (
                ledger.fingerprint([source, *subtitles[source]], options, wording, outputs)
                if course and source.is_file()
                else ""
            )
            if made_from and ledger.is_current(written[source], made_from):
                return print(printable(f"{outputs.media} is up to date"))
            ledger.forget(outputs.media)
            _translate_one(workspace, source, outputs, subtitles[source], options, wording_key)
            if made_from:
                ledger.record(outputs.media, made_from)

        each_lecture(list(planned), run)


def _translate_one(
    workspace: Workspace,
    source: Path,
    outputs: Outputs,
    subtitles: dict[Path, Path],
    options: JobOptions,
    wording_key: str,
) -> None:
    with progress_bar() as report, workspace.pipeline(source, outputs.media, report) as pipeline:
        script = pipeline.read(options, wording_key)
        _write(workspace, pipeline, source, script, outputs)
    print(summary(script, outputs.media, pipeline.medium.span.start))
    request = translate_request(options, wording_key)
    for path, output in subtitles.items():
        cues = translate_file(path, output, workspace.stages.translation, request)
        print(printable(f"Wrote {output}: {subtitle_summary(cues)}"))


def render(source: Path, script_path: Path, outputs: Outputs, settings: Settings) -> None:
    check_outputs(outputs.paths, [source, script_path])
    script = load_script(script_path)
    with (
        Workspace(settings) as workspace,
        progress_bar() as report,
        workspace.pipeline(source, outputs.media, report) as pipeline,
    ):
        script = pipeline.redraw(script)
        _write(workspace, pipeline, source, script, outputs)
    print(summary(script, outputs.media, pipeline.medium.span.start))


def _write(workspace: Workspace, pipeline: Pipeline, source: Path, script: Script, outputs: Outputs) -> None:
    """The script goes first: if rendering fails, the reading is not lost."""

    def patch(track: Track) -> Patch | None:
        key = pipeline.patch_keys.get(track.id)
        return wire.loads(Patch, workspace.stages.blobs.get(key)) if key else None

    if outputs.script:
        save_script(script, outputs.script)
    with replacing(outputs.media) as temporary:
        pipeline.write(script, temporary)
    if outputs.report:
        write_report(outputs.report, source.name, script, pipeline.medium.span.start, pipeline.medium.stills, patch)
    if outputs.captions:
        write_srt(outputs.captions, captions(script, pipeline.medium.picture, pipeline.medium.span.start))
