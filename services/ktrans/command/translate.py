"""`ktrans translate` and `ktrans render`."""

from dataclasses import dataclass, replace
from pathlib import Path

from ktrans.command.console import progress_bar, summary
from ktrans.command.workspace import Workspace, check_outputs
from ktrans.contracts.script import Script
from ktrans.files import replacing
from ktrans.images import FORMATS, is_image
from ktrans.orchestrator.job import Job, Options
from ktrans.orchestrator.script_file import load_script, save_script
from ktrans.settings import Settings
from ktrans.video.join import output_suffix
from ktrans.wording.reading import read_wording


@dataclass(frozen=True)
class Outputs:
    media: Path
    script: Path | None = None
    report: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.media, self.script, self.report) if path]


def output_name(source: Path, language: str) -> str:
    suffix = (
        (source.suffix if source.suffix.lower() in FORMATS else ".png") if is_image(source) else output_suffix(source)
    )
    return f"{source.stem}.{language}{suffix}"


def translate(
    source: Path, outputs: Outputs, options: Options, memory: Path | None, glossary: Path | None, settings: Settings
) -> None:
    check_outputs(outputs.paths, [path for path in (source, memory, glossary) if path])
    wording = read_wording(memory, glossary, options.target_language, options.source_language)
    with (
        Workspace(settings) as workspace,
        progress_bar() as report,
        workspace.job(source, outputs.media, report) as job,
    ):
        script = job.read(replace(options, wording_key=workspace.add_wording(wording)))
        _write(job, script, outputs)
    print(summary(script, outputs.media, job.medium.span.start))


def render(source: Path, script_path: Path, outputs: Outputs, settings: Settings) -> None:
    check_outputs(outputs.paths, [source, script_path])
    script = load_script(script_path)
    with (
        Workspace(settings) as workspace,
        progress_bar() as report,
        workspace.job(source, outputs.media, report) as job,
    ):
        script = job.redraw(script)
        _write(job, script, outputs)
    print(summary(script, outputs.media, job.medium.span.start))


def _write(job: Job, script: Script, outputs: Outputs) -> None:
    """The script goes first: if rendering fails, the reading is not lost."""
    if outputs.script:
        save_script(script, outputs.script)
    with replacing(outputs.media) as draft:
        job.write(script, draft)
