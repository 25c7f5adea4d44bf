"""Simplified and Traditional characters."""

from functools import cache, lru_cache

from opencc import OpenCC

from ktrans.language.tags import base_of


def respell(text: str, language: str) -> str:
    """The text in the characters that readers of the language expect. Other languages' text is unchanged."""
    if base_of(language) != "zh":
        return text
    return _converter("t2s" if language == "zh" else "s2tw").convert(text)


def is_traditional(text: str) -> bool:
    """By majority, as OCR reads a variant now and then."""
    return _changes(text, "t2s") > _changes(text, "s2t")


@lru_cache(maxsize=65536)
def plainest_form(character: str) -> str:
    """One form for all of a character's Simplified, Traditional and Japanese variants."""
    return _converter("t2s").convert(_converter("jp2t").convert(character))


def _changes(text: str, conversion: str) -> int:
    return sum(old != new for old, new in zip(text, _converter(conversion).convert(text), strict=False))


@cache
def _converter(conversion: str) -> OpenCC:
    return OpenCC(conversion)
