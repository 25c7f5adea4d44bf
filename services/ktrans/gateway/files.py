"""Carries files between HTTP and gRPC. A video is never held whole."""

import asyncio
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from zipstream import ZipStream

from ktrans.contracts.orchestrator import DownloadRequest, Job, OrchestratorApi
from ktrans.contracts.studio import NamedFile
from ktrans.errors import ConflictError

BINARY = "application/octet-stream"
TAKES_FILE: dict[str, Any] = {
    "requestBody": {"required": True, "content": {BINARY: {"schema": {"type": "string", "format": "binary"}}}}
}
GIVES_FILE: dict[int | str, Any] = {200: {"description": "The file.", "content": {"*/*": {}}}}
MEDIA_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/quicktime",
    ".mkv": "video/x-matroska",
    ".webm": "video/webm",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
}
"""Only types that a browser never runs. Any other name, such as `talk.html`, is sent as plain bytes."""
RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII)
NOT_IN_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
STALLED_SECONDS = 120
"""An upload that sends nothing for this long gives up its place at the orchestrator."""


def chunks_of(request: Request, loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
    """The body, for a thread outside the loop. Each chunk is asked for only once the last one has gone on."""
    stream = request.stream()

    async def following() -> bytes | None:
        return await asyncio.wait_for(anext(stream, None), STALLED_SECONDS)

    while (chunk := asyncio.run_coroutine_threadsafe(following(), loop).result()) is not None:
        yield chunk


def attachment(file: NamedFile) -> Response:
    return Response(file.data, media_type=BINARY, headers=_disposition(file.name))


def media(api: OrchestratorApi, job_id: str, source: bool, asked: str | None) -> Response:
    """The job's source or output, or the one range of it that a player asks for."""
    (head,) = api.download(DownloadRequest(job_id, source, length=1))
    part = _range(asked or "", head.size)
    start, end = part or (0, head.size)
    headers = {**_disposition(head.name), "accept-ranges": "bytes", "content-length": str(end - start)}
    if part:
        headers["content-range"] = f"bytes {start}-{end - 1}/{head.size}"
    content = _content(api, DownloadRequest(job_id, source, start, end - start), head.revision)
    kind = MEDIA_TYPES.get(PurePosixPath(head.name).suffix.lower(), BINARY)
    return StreamingResponse(content, 206 if part else 200, headers, kind)


def archive(api: OrchestratorApi, name: str, jobs: list[Job]) -> Response:
    """Their outputs, not compressed again."""
    zipped, taken = ZipStream(sized=True), set()
    for job in jobs:
        (head,) = api.download(DownloadRequest(job.id, length=1))
        own = PurePosixPath(_plain(head.name))
        entry = f"{own.stem}.{job.id}{own.suffix}" if own.name.casefold() in taken else own.name
        taken.add(entry.casefold())
        zipped.add(_content(api, DownloadRequest(job.id), job.rendered_revision), entry, size=head.size)
    headers = {**_disposition(f"{name}.zip"), "content-length": str(len(zipped))}
    return StreamingResponse(iter(zipped), headers=headers, media_type="application/zip")


def _content(api: OrchestratorApi, request: DownloadRequest, revision: int) -> Iterator[bytes]:
    for response in api.download(request):
        if response.revision != revision:
            raise ConflictError("the job was rendered again during the download")
        yield response.data


def _range(header: str, size: int) -> tuple[int, int] | None:
    """None for a header that is absent, or of a form that HTTP lets a server pass over."""
    found = RANGE.fullmatch(header)
    if not found or not any(found.groups()):
        return None
    first, last = found.groups()
    start = int(first) if first else max(0, size - int(last))
    end = min(size, int(last) + 1) if first and last else size
    if start >= end:
        raise HTTPException(
            416, f"the range is not within the file's {size} bytes", {"content-range": f"bytes */{size}"}
        )
    return start, end


def _plain(name: str) -> str:
    return NOT_IN_NAMES.sub("_", name)


def _disposition(name: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(_plain(name), safe='')}"}
