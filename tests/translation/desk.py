"""The translation service, as tests call it."""

import hashlib
from pathlib import Path

from ktrans.contracts import wire
from ktrans.contracts.text import DoubtKind, TextRange
from ktrans.contracts.translation import Pair, Passage, TranslateRequest, TranslateResponse, Translation, Wording
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from ktrans.translation.service import TranslationService


class Desk:
    """A service that offers one translator, and asks for it."""

    def __init__(self, folder: Path, translator: str = "none", **settings) -> None:
        self._blobs = BlobStore(folder / "blobs")
        self._translator = translator
        self.service = TranslationService(Settings(translators=[translator], **settings), self._blobs)

    def request(self, to: str, source: str = "", memory=None, glossary=None) -> TranslateRequest:
        data = wire.dumps(Wording(*([Pair(*row) for row in (rows or {}).items()] for rows in (memory, glossary))))
        key = hashlib.sha256(data).hexdigest()
        self._blobs.put(key, data)
        return TranslateRequest([], to, source, self._translator, key)

    def slide(self, texts: list[str | Passage], to: str, **options) -> TranslateResponse:
        request = self.request(to, **options)
        request.passages.extend(Passage(text) if isinstance(text, str) else text for text in texts)
        return self.service.translate(request)

    def texts(self, texts: list[str | Passage], to: str, **options) -> list[str]:
        return [translation.text for translation in self.slide(texts, to, **options).translations]

    def one(self, text: str | Passage, to: str, **options) -> Translation:
        return self.slide([text], to, **options).translations[0]


def spans(text: str, *phrases: str) -> list[TextRange]:
    return [TextRange(text.index(phrase), text.index(phrase) + len(phrase)) for phrase in phrases]


def stressed(text: str, *phrases: str) -> Passage:
    return Passage(text, emphasis=spans(text, *phrases))


def emphasised(translation: Translation) -> list[str]:
    return [translation.text[span.start : span.end] for span in translation.emphasis]


def kinds(translation: Translation) -> list[DoubtKind]:
    return [doubt.kind for doubt in translation.doubts]
