"""The orchestrator's service."""

import secrets
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event

from ktrans.contracts.orchestrator import Progress, TranslateVideoRequest, TranslateVideoResponse
from ktrans.contracts.script import Script
from ktrans.languages import parse_language
from ktrans.orchestrator.film import Film
from ktrans.orchestrator.job import Job, Options, Report
from ktrans.orchestrator.stages import Stages
from ktrans.video.join import check_container


class OrchestratorService:
    def __init__(self, stages: Stages) -> None:
        self._stages = stages

    def translate_video(self, request: TranslateVideoRequest) -> Iterator[TranslateVideoResponse]:
        updates: SimpleQueue[Progress | None] = SimpleQueue()
        abandoned = Event()

        def report(progress: Progress) -> None:
            if abandoned.is_set():
                raise CancelledError
            updates.put(progress)

        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self._run, request, report)
            running.add_done_callback(lambda _: updates.put(None))
            try:
                while progress := updates.get():
                    yield TranslateVideoResponse(progress)
            finally:
                abandoned.set()
        yield TranslateVideoResponse(script=running.result())

    def _run(self, request: TranslateVideoRequest, report: Report) -> Script:
        blobs, prefix = self._stages.blobs, f"jobs/{secrets.token_hex(8)}"
        source = request.source_language and parse_language(request.source_language)
        options = Options(
            parse_language(request.target_language),
            source,
            request.translator or "auto",
            request.wording_key,
            request.painter,
        )
        try:
            film = Film(self._stages, request.video_key, prefix)
            job = Job(self._stages, film, prefix, report)
            with blobs.writing(request.output_key) as output:
                check_container(film.video, output)
                script = job.read(options)
                job.write(script, output)
            return script
        finally:
            blobs.delete(prefix)
