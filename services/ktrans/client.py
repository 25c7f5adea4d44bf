"""A typed client of the public API. Its failures are the classes of `ktrans.errors`."""

import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ktrans.contracts.orchestrator import (
    CreateCourseRequest,
    CreateJobRequest,
    DownloadRequest,
    Job,
    JobState,
    ListCoursesRequest,
    ListJobsRequest,
    OrchestratorApi,
    Upload,
    UploadMediaRequest,
    WatchJobRequest,
)
from ktrans.errors import ConflictError, InputError, KtransError, ServiceError, ServiceFault, StateError, error_named
from ktrans.rpc.client import Link, open_channel
from ktrans.rpc.credentials import client_tls, is_loopback
from ktrans.storage.blobs import CHUNK_BYTES
from ktrans.storage.files import replacing

DEADLINE_SECONDS = 300
PATIENCE_SECONDS = 120
"""A restarted orchestrator is back well within this."""
RETRY_SECONDS = 1


class Client:
    """`api` has every call. The methods here add files, pages, and patience with a server that restarts.

    The token travels over TLS, unless the server is on this machine and no `tls_ca` is given, or `plaintext` is set.
    """

    def __init__(
        self,
        address: str,
        token: str,
        *,
        tls_ca: Path | None = None,
        plaintext: bool = False,
        patience_seconds: float = PATIENCE_SECONDS,
    ) -> None:
        encrypted = not plaintext and (tls_ca is not None or not is_loopback(address))
        self._channel = open_channel(address, client_tls(tls_ca) if encrypted else None)
        self._patience = patience_seconds
        link = Link(self._channel, f"the server at {address}{' (with TLS)' * encrypted}", token, DEADLINE_SECONDS)
        self.api: OrchestratorApi = link.to("orchestrator", OrchestratorApi)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._channel.close()

    def course(self, name: str) -> str:
        """The id of the caller's course of this name, which is created if there is none."""
        found = [course for course in self.api.list_courses(ListCoursesRequest()).courses if course.name == name]
        if len(found) > 1:
            raise StateError(f"you are in {len(found)} courses called {name}")
        return found[0].id if found else self.api.create_course(CreateCourseRequest(name)).course.id

    def upload(self, course_id: str, path: Path) -> Upload:
        def send() -> Upload:
            with path.open("rb") as file:
                return self.api.upload_media(requests(partial(file.read, CHUNK_BYTES))).upload

        def requests(read: Callable[[], bytes]) -> Iterator[UploadMediaRequest]:
            yield UploadMediaRequest(course_id, path.name.encode(errors="replace").decode())
            yield from (UploadMediaRequest(data=chunk) for chunk in iter(read, b""))

        try:
            return self._patiently(send)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error

    def create_job(self, request: CreateJobRequest) -> Job:
        """A request without an idempotency key gets one, so that asking again cannot make a second job."""
        request = replace(request, idempotency_key=request.idempotency_key or secrets.token_hex(16))
        return self._patiently(lambda: self.api.create_job(request).job)

    def jobs(self, course_id: str = "") -> Iterator[Job]:
        request = ListJobsRequest(course_id)
        while True:
            page = self._patiently(partial(self.api.list_jobs, request))
            yield from page.jobs
            if not page.next_page_token:
                return
            request = replace(request, page_token=page.next_page_token)

    def watch(self, job_id: str) -> Iterator[Job]:
        """The job at each change, until it is neither queued nor running."""
        heard_at = time.monotonic()
        while True:
            try:
                for response in self.api.watch_job(WatchJobRequest(job_id)):
                    yield response.job
                    heard_at = time.monotonic()
                return
            except ServiceError as error:
                self._pause(error, heard_at)

    def wait(self, job_id: str, on_change: Callable[[Job], object] = lambda job: None) -> Job:
        """The job once it is done or in review. If it fails, its failure is raised."""
        for job in self.watch(job_id):
            on_change(job)
        if job.failure:
            raise (error_named(job.failure.kind) or KtransError)(job.failure.message)
        if job.state is JobState.CANCELLED:
            raise StateError("the job was cancelled")
        return job

    def download(self, job_id: str, path: Path, *, source: bool = False) -> None:
        """The file appears only once it is whole. An interrupted transfer goes on where it was."""
        revisions: set[tuple[int, int]] = set()
        heard_at = time.monotonic()
        with replacing(path) as temporary, temporary.open("wb") as file:
            while True:
                try:
                    for response in self.api.download(DownloadRequest(job_id, source, file.tell())):
                        revisions.add((response.revision, response.size))
                        if len(revisions) > 1:
                            raise ConflictError("the job was rendered again during the download")
                        file.write(response.data)
                        heard_at = time.monotonic()
                    return
                except ServiceError as error:
                    if any(size == file.tell() for _, size in revisions):
                        return
                    self._pause(error, heard_at)

    def _patiently[T](self, call: Callable[[], T]) -> T:
        failing_since = None
        while True:
            try:
                return call()
            except ServiceError as error:
                failing_since = failing_since or time.monotonic()
                self._pause(error, failing_since)

    def _pause(self, error: ServiceError, since: float) -> None:
        if isinstance(error, ServiceFault) or time.monotonic() - since >= self._patience:
            raise error
        time.sleep(RETRY_SECONDS)
