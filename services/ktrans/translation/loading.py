"""Turning a translator spec into a translator, once."""

import threading

from ktrans.errors import ModelError
from ktrans.language.tags import language_name
from ktrans.settings import Settings
from ktrans.translation.catalogue import hub_models
from ktrans.translation.model_files import fetch
from ktrans.translation.translator import Translator


class Translators:
    """Heavy libraries are imported here, at the first passage that needs them."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loaded: dict[tuple[str, str, str], Translator] = {}
        self._lock = threading.Lock()

    def get(self, spec: str, source: str, target: str) -> Translator:
        with self._lock:
            if (key := (spec, source, target)) not in self._loaded:
                self._loaded[key] = self._first_available(source, target) if spec == "auto" else self._load(*key)
            return self._loaded[key]

    def _first_available(self, source: str, target: str) -> Translator:
        reasons = []
        for spec in hub_models(source, target):
            try:
                return self._load(spec, source, target)
            except ModelError as error:
                reasons.append(str(error))
        raise ModelError(
            f"no model for {language_name(source)} to {language_name(target)} can be had ({'; '.join(reasons)}); "
            "pass --translator with a model folder or an OpenAI-compatible URL, or --memory with --translator none"
        )

    def _load(self, spec: str, source: str, target: str) -> Translator:
        if spec.lower().startswith(("http://", "https://")):
            from ktrans.translation.chat_server import ChatServer
            from ktrans.translation.chat_translator import ChatTranslator

            key = self._settings.llm_key
            return ChatTranslator(ChatServer(spec, key.get_secret_value() if key else None))

        from ktrans.translation.sentence_model import SentenceModel
        from ktrans.translation.sentence_translator import SentenceTranslator

        model = SentenceModel(spec, fetch(spec, self._settings.cache), self._settings.device)
        return SentenceTranslator(model, source, target)
