"""The store through which services pass what is too large for a message. A blob has a key, never a path."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ktrans.errors import InputError
from ktrans.storage.files import replacing, short_digest

KEY = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*", re.ASCII)
CHUNK_BYTES = 1 << 20
"""Well under the 4 MiB that a gRPC client takes by default."""


class BlobStore:
    """Blobs in a folder. Writing is atomic, so a blob that exists is whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def has(self, key: str) -> bool:
        return self._path(key).is_file()

    def file(self, key: str) -> Path:
        """A local file that holds the blob, for reading only."""
        if not self.has(key):
            raise InputError(f"the store has no blob {key}; do all services share one KTRANS_STORE?")
        return self._path(key)

    def get(self, key: str) -> bytes:
        return self.file(key).read_bytes()

    def stream(self, key: str, start: int, end: int) -> Iterator[bytes]:
        """A range of the blob's bytes, in chunks."""
        with self.file(key).open("rb") as file:
            file.seek(start)
            while chunk := file.read(min(CHUNK_BYTES, end - file.tell())):
                yield chunk

    def put(self, key: str, data: bytes) -> None:
        with self.writing(key) as path:
            path.write_bytes(data)

    def keep(self, prefix: str, data: bytes) -> str:
        """Store it under a key made of its content, which any cache may therefore trust."""
        if not self.has(key := f"{prefix}/{short_digest(data)}"):
            self.put(key, data)
        return key

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        """A path to write to. It becomes the blob when the block ends without an error."""
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with replacing(path) as temporary:
            yield temporary

    def add(self, key: str, source: Path, *, link: bool = False) -> None:
        """Store a file. A link saves the copy, but only processes that see `source` can follow it."""
        with self.writing(key) as path:
            if link:
                path.symlink_to(source.resolve())
            else:
                shutil.copyfile(source, path)

    def delete(self, prefix: str) -> None:
        """Delete every blob whose key starts with `prefix/`."""
        shutil.rmtree(self._path(prefix), ignore_errors=True)

    def tidy(self) -> None:
        """Drop local copies that are no longer in use. A folder has none."""

    def _path(self, key: str) -> Path:
        if not KEY.fullmatch(key):
            raise InputError(f"{key!r} is not a blob key")
        return self._folder / key
