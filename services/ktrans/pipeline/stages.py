"""Builds each stage, in this process or behind its address. The pipeline cannot tell which."""

from functools import cached_property
from typing import Any

from ktrans.contracts.fusion import FusionStage
from ktrans.contracts.keyframes import KeyframesStage
from ktrans.contracts.ocr import OcrStage
from ktrans.contracts.style import StyleStage
from ktrans.contracts.translation import TranslationStage
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore

CONTRACTS: dict[str, type] = {
    "keyframes": KeyframesStage,
    "ocr": OcrStage,
    "translation": TranslationStage,
    "style": StyleStage,
    "fusion": FusionStage,
}


def local_stage(name: str, settings: Settings, blobs: BlobStore) -> Any:
    """Each is imported only when it is wanted, so that a service loads no other's libraries."""
    match name:
        case "keyframes":
            from ktrans.keyframes.service import KeyframesService

            return KeyframesService(blobs)
        case "ocr":
            from ktrans.ocr.service import OcrService

            return OcrService(settings)
        case "translation":
            from ktrans.translation.service import TranslationService

            return TranslationService(settings, blobs)
        case "style":
            from ktrans.style.service import StyleService

            return StyleService(settings)
        case "fusion":
            from ktrans.fusion.service import FusionService

            return FusionService(blobs)
    raise ValueError(name)


def any_remote(settings: Settings) -> bool:
    return any(getattr(settings, name) for name in CONTRACTS)


class Stages:
    """A stage is built at its first use: rendering a script loads no OCR network."""

    def __init__(self, settings: Settings, blobs: BlobStore) -> None:
        self.settings, self.blobs = settings, blobs

    def _build(self, name: str) -> Any:
        if address := getattr(self.settings, name):
            from ktrans.rpc.client import connect

            return connect(name, CONTRACTS[name], address, self.settings)
        return local_stage(name, self.settings, self.blobs)

    @cached_property
    def keyframes(self) -> KeyframesStage:
        return self._build("keyframes")

    @cached_property
    def ocr(self) -> OcrStage:
        return self._build("ocr")

    @cached_property
    def translation(self) -> TranslationStage:
        return self._build("translation")

    @cached_property
    def style(self) -> StyleStage:
        return self._build("style")

    @cached_property
    def fusion(self) -> FusionStage:
        return self._build("fusion")
