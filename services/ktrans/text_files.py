"""Reading the small files that people edit: memories, glossaries and subtitles."""

from pathlib import Path

from charset_normalizer import from_bytes

from ktrans.errors import InputError

MAX_BYTES = 64 << 20
"""Half a million reviewed blocks; a long course has ten thousand."""
ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]
"""What Excel and WPS save on Chinese and Western systems. Each further one is another way to misread a short file."""


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    return data


def read_text(path: Path) -> str:
    # Slide text is full of signs, which the default threshold takes for a wrong encoding.
    text = from_bytes(read_bytes(path), cp_isolation=ENCODINGS, threshold=1.0).best()
    if text is None:
        raise InputError(f"{path} is not text in a known encoding; save it as UTF-8")
    return str(text)
