"""`ktrans doctor`."""

from collections.abc import Iterator
from importlib.util import find_spec

import onnxruntime

from ktrans.command.console import printable
from ktrans.contracts.style import FaceKind
from ktrans.errors import KtransError, ModelError
from ktrans.inference.onnx import CUDA
from ktrans.ocr.service import OcrService
from ktrans.settings import Settings
from ktrans.style.face_reader import FaceReader
from ktrans.style.fonts import Fonts
from ktrans.style.generator import Generator
from ktrans.translation.model_files import fetched

PACKAGES = {
    (FaceKind.SANS, False): "fonts-liberation2",
    (FaceKind.SERIF, False): "fonts-liberation2",
    (FaceKind.HAND, False): "fonts-comic-neue",
    (FaceKind.MONO, False): "fonts-dejavu-core",
    (FaceKind.SANS, True): "fonts-noto-cjk",
    (FaceKind.SERIF, True): "fonts-noto-cjk",
    (FaceKind.HAND, True): "fonts-lxgw-wenkai",
}
"""Debian's, by kind and by whether the face is Chinese."""

type Finding = tuple[bool, str]


def doctor(settings: Settings) -> None:
    """It fails only if no job could run."""
    networks = list(_networks(settings))
    sections = {
        "Fonts": _fonts(settings),
        "Image networks": networks,
        "Translation": _translation(settings),
        "Accelerators": _accelerators(settings),
    }
    for title, findings in sections.items():
        print(title, *(printable(f"  {'yes' if usable else 'no ':4}{text}") for usable, text in findings), sep="\n")
    if not all(usable for usable, _ in networks):
        raise ModelError("an image network cannot be loaded, so no job can run")


def _fonts(settings: Settings) -> Iterator[Finding]:
    fonts = Fonts(settings.cache)
    for (kind, wide), package in PACKAGES.items():
        name, found = f"{'Chinese' if wide else 'Latin'} {kind.name.lower()}", fonts.candidates(kind, wide)
        yield (
            bool(found),
            f"{name}: {', '.join(found) or f'another face stands in; on Debian or Ubuntu, install {package}'}",
        )


def _networks(settings: Settings) -> Iterator[Finding]:
    for name, load in (("OCR", OcrService), ("style reader", FaceReader), ("generator", Generator)):
        try:
            load(settings)
            yield True, name
        except KtransError as error:
            yield False, f"{name}: {error}"


def _translation(settings: Settings) -> Iterator[Finding]:
    models = fetched(settings.cache)
    yield (
        bool(models),
        f"models on this machine: {', '.join(models) or 'none yet'}; `ktrans fetch FROM:TO` gets one ahead",
    )
    converts = all(map(find_spec, ("torch", "transformers")))
    yield converts, "converting Opus-MT and T5 models" + ("" if converts else ": install the package's `convert` extra")


def _accelerators(settings: Settings) -> Iterator[Finding]:
    import ctranslate2

    on_cuda, cards = CUDA in onnxruntime.get_available_providers(), ctranslate2.get_cuda_device_count()
    yield (
        on_cuda and cards > 0,
        "CUDA for image networks" + ("" if on_cuda else ": put onnxruntime-gpu in place of onnxruntime"),
    )
    yield cards > 0, "CUDA for translation" + ("" if cards else ": no NVIDIA card is visible")
    yield bool(settings.triton), f"Triton: {settings.triton or 'set KTRANS_TRITON to use a server'}"
