"""Blobs in an S3 bucket, with local copies of those that must be opened as files."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from threading import Lock
from typing import Any

from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import S3Store

from ktrans.errors import InputError, ServiceError, UsageError
from ktrans.storage.blobs import CHUNK_BYTES, BlobStore

CREDENTIALS = ("AWS_ACCESS_KEY_ID", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI")
"""Without one of these the client would use the node's credentials, which grant more than a pod needs."""
IDLE_SECONDS = 1800
"""A copy goes after this long without use: twice a call's default deadline, so no call still has it open."""
RETRIES = 3
"""The job's step retries too, and for longer."""
TRANSFER = timedelta(hours=1)
"""The client's default of 30 s would cut the download of a lecture short."""
SILENCE = timedelta(minutes=1)
CLIENT_OPTIONS = ("allow_http", "proxy_url")
LOCKS = 64

log = logging.getLogger(__name__)


class BucketStore(BlobStore):
    """A key must never be written again with other content, or another replica's copy would be stale."""

    def __init__(self, url: str, folder: Path) -> None:
        super().__init__(folder / ".copies")
        if not url.startswith("s3://"):
            raise UsageError("KTRANS_BUCKET must be s3://BUCKET or s3://BUCKET/PREFIX")
        if not any(map(os.environ.get, CREDENTIALS)):
            raise UsageError(f"KTRANS_BUCKET needs one of {', '.join(CREDENTIALS)}")
        self._url = url
        # Options given here replace all of those in the environment.
        options: Any = {
            name: os.environ[key] for name in CLIENT_OPTIONS if (key := f"AWS_{name.upper()}") in os.environ
        }
        options |= {"timeout": TRANSFER, "read_timeout": SILENCE}
        try:
            self._bucket = S3Store.from_url(url, client_options=options, retry_config={"max_retries": RETRIES})
        except (BaseError, ValueError) as error:
            raise UsageError(f"cannot use {url}: {str(error).splitlines()[0]}") from error
        self._fetching = [Lock() for _ in range(LOCKS)]
        """So that the segments of one video download it once."""

    def has(self, key: str) -> bool:
        with self._reaching(key), suppress(FileNotFoundError):
            return bool(self._bucket.head(key))
        return False

    def file(self, key: str) -> Path:
        path = self._path(key)
        with self._fetching[hash(key) % LOCKS]:
            if not path.is_file():
                with super().writing(key) as temporary, temporary.open("wb") as file, self._reaching(key):
                    file.writelines(self._bucket.get(key).stream(CHUNK_BYTES))
            # The modification time is kept, since the cache of open videos is keyed by it.
            os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
        return path

    def get(self, key: str) -> bytes:
        with self._reaching(key):
            return bytes(self._bucket.get(key).bytes())

    def stream(self, key: str, start: int, end: int) -> Iterator[bytes]:
        with self._reaching(key):
            for chunk in self._bucket.get(key, options={"range": (start, end)}).stream(CHUNK_BYTES):
                for at in range(0, len(chunk), CHUNK_BYTES):
                    yield bytes(chunk[at : at + CHUNK_BYTES])

    def put(self, key: str, data: bytes) -> None:
        with self._reaching(key):
            self._bucket.put(key, data)

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        with super().writing(key) as temporary:
            yield temporary
            with self._reaching(key):
                self._bucket.put(key, temporary)

    def add(self, key: str, source: Path, *, link: bool = False) -> None:
        with self._reaching(key):
            self._bucket.put(key, source)

    def delete(self, prefix: str) -> None:
        super().delete(prefix)
        with self._reaching(prefix):
            for batch in self._bucket.list(prefix):
                self._bucket.delete([blob["path"] for blob in batch])

    def tidy(self) -> None:
        oldest = time.time() - IDLE_SECONDS
        for folder, _, names in os.walk(self._folder, topdown=False):
            for path in (Path(folder, name) for name in names):
                with suppress(FileNotFoundError):
                    if max(path.stat().st_atime, path.stat().st_mtime) < oldest:
                        path.unlink()
            with suppress(OSError):
                if Path(folder).stat().st_mtime < oldest:
                    Path(folder).rmdir()

    @contextmanager
    def _reaching(self, key: str) -> Iterator[None]:
        self._path(key)
        try:
            yield
        except FileNotFoundError:
            raise InputError(f"the store has no blob {key}; do all services share one KTRANS_BUCKET?") from None
        except (PermissionDeniedError, UnauthenticatedError) as error:
            raise ServiceError(f"{self._url} refuses these credentials") from error
        except BaseError as error:
            # The cause names hosts, which is for the operator and not for callers.
            log.warning("the bucket failed", extra={"reason": str(error).splitlines()[0]})
            raise ServiceError(f"{self._url} does not answer") from error
