"""Reading the files that people edit: memories, glossaries, subtitles and scripts."""

from pathlib import Path

from charset_normalizer import from_bytes

from ktrans.errors import InputError

MAX_BYTES = 64 << 20
"""Half a million reviewed blocks; a long course has ten thousand."""
ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
"""What Excel and WPS save on Chinese and Western systems. Each further one is another way to misread a short file."""


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = None if path.stat().st_size > limit else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    if data is None or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB")
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    # Slide text is full of signs, which the default threshold takes for a wrong encoding.
    text = from_bytes(read_bytes(path, limit), cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None:
        raise InputError(f"{path} is not text in a known encoding; save it as UTF-8")
    return str(text)
