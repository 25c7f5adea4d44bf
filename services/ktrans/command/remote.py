"""`ktrans translate --server`."""

from contextlib import suppress
from pathlib import Path

from ktrans.client import Client
from ktrans.command.console import progress_bar, summary
from ktrans.command.inputs import Outputs
from ktrans.command.workspace import check_outputs
from ktrans.contracts.orchestrator import CancelJobRequest, CreateJobRequest, GetScriptRequest, JobOptions
from ktrans.errors import InputError, KtransError, UsageError
from ktrans.script.file import save_script
from ktrans.settings import Settings
from ktrans.wording.reading import read_wording


def translate(
    source: Path,
    outputs: Outputs,
    options: JobOptions,
    memory: Path | None,
    glossary: Path | None,
    server: str,
    course: str,
    settings: Settings,
) -> None:
    """The job stays in the course, where it can be reviewed."""
    if outputs.report or outputs.captions:
        raise UsageError("--report and --captions need the job's stills, which stay on the server")
    if not settings.token:
        raise UsageError("--server needs KTRANS_TOKEN; `ktrans token create` on the server issues one")
    if not source.is_file():
        raise InputError(f"{source}: there is no such file")
    if not outputs.media.suffix:
        raise UsageError(f"cannot write {outputs.media.name}: it needs a suffix, such as .mp4")
    check_outputs(outputs.paths, [path for path in (source, memory, glossary) if path])
    wording = read_wording(memory, glossary, options.target_language, options.source_language)
    token = settings.token.get_secret_value()
    with Client(server, token, tls_ca=settings.tls_ca, plaintext=settings.plaintext) as client:
        upload = client.upload(client.course(course), source)
        job = client.create_job(
            CreateJobRequest(upload.id, options, wording=wording, output_suffix=outputs.media.suffix)
        )
        _wait(client, job.id)
        script = client.api.get_script(GetScriptRequest(job.id)).script
        if outputs.script:
            save_script(script, outputs.script)
        client.download(job.id, outputs.media)
    print(summary(script, outputs.media, upload.span.start if upload.span else 0))


def _wait(client: Client, job_id: str) -> None:
    try:
        with progress_bar() as report:
            client.wait(job_id, lambda job: job.progress and report(job.progress))
    except KeyboardInterrupt:
        with suppress(KtransError):
            client.api.cancel_job(CancelJobRequest(job_id))
        raise
