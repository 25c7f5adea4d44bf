"""Getting a sentence model's files onto this machine, in CTranslate2's format."""

import hashlib
import importlib.util
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ktrans.errors import ModelError

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
TOKENIZER_FILES = [
    "src.spm.model",
    "tgt.spm.model",
    "source.spm",
    "target.spm",
    "spiece.model",
    "vocab.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
]
SMALL_FILES = ["config.json", "generation_config.json", "*_vocabulary.json", "*_vocabulary.txt", *TOKENIZER_FILES]
WEIGHTS = ["model.bin", "model.safetensors", "pytorch_model.bin"]
"""The most convenient first. Repositories hold several formats, and only one is fetched."""
CONVERTIBLE = frozenset({"marian", "t5"})
ORIGINAL_CONFIG = "transformers_config.json"
"""A converted model's own `config.json` is CTranslate2's, which forgets the tasks that T5 knows."""


def fetch(spec: str, cache: Path) -> Path:
    """A folder with `model.bin` and the tokenizers, for a hub id or a model folder."""
    if (folder := Path(spec).expanduser()).is_dir():
        files = sorted(
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir() if file.is_file()
        )
        converted = cache / "models" / hashlib.sha256(repr((folder.resolve(), files)).encode()).hexdigest()[:16]
    elif HUB_ID.fullmatch(spec):
        converted = cache / "models" / spec.replace("/", "--")
        if not converted.is_dir():
            folder = _download(spec)
    else:
        raise ModelError(f"{spec} is not a model folder, a hub id or a URL")
    if converted.is_dir():
        return converted
    if (folder / "model.bin").is_file():
        return folder
    _check_convertible(spec, folder)
    _convert(spec, folder, converted)
    return converted


def fetched(cache: Path) -> list[str]:
    """The hub ids of the models that need no network."""
    from huggingface_hub.constants import HF_HUB_CACHE

    converted = (path.parent.name for path in cache.glob("models/*--*/model.bin"))
    ready = (
        path.parents[2].name.removeprefix("models--")
        for path in Path(HF_HUB_CACHE).glob("models--*/snapshots/*/model.bin")
    )
    return sorted({name.replace("--", "/") for name in (*converted, *ready)})


def _download(repository: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(repository, allow_patterns=[*SMALL_FILES, WEIGHTS[0]]))
        for weights in WEIGHTS[1:]:
            if not any((folder / name).is_file() for name in WEIGHTS):
                _check_convertible(repository, folder)
                folder = Path(snapshot_download(repository, allow_patterns=[weights]))
    except ModelError:
        raise
    except Exception as error:  # The hub client's errors and its transport's have no common base.
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = f"the hub answered {status}" if status else f"it cannot be downloaded ({type(error).__name__})"
        raise ModelError(f"{repository}: {reason}") from error
    return folder


def _check_convertible(spec: str, folder: Path) -> None:
    try:
        kind = json.loads((folder / "config.json").read_bytes())["model_type"]
    except OSError, ValueError, KeyError, TypeError:
        kind = None
    if kind not in CONVERTIBLE:
        raise ModelError(f"{spec} is not a quickmt, Marian or T5 model; serve other models behind a URL")
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        raise ModelError(f"{spec} must be converted once, which needs the package's `convert` extra")


def _convert(spec: str, folder: Path, converted: Path) -> None:
    try:
        converted.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=converted.parent) as scratch:
            temporary = Path(scratch, "model")
            command = [sys.executable, "-m", "ktrans.translation.convert", str(folder.resolve()), str(temporary)]
            result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            if result.returncode:
                reason = result.stderr.strip().rpartition("\n")[2] or f"exit code {result.returncode}"
                raise ModelError(f"{spec} cannot be converted: {reason}")
            shutil.copyfile(folder / "config.json", temporary / ORIGINAL_CONFIG)
            for name in TOKENIZER_FILES:
                if (folder / name).is_file():
                    shutil.copyfile(folder / name, temporary / name)
            temporary.rename(converted)
    except OSError as error:
        # Another process may have converted the same model meanwhile.
        if not converted.is_dir():
            raise ModelError(f"cannot keep {spec} in {converted.parent}: {error.strerror or error}") from error
