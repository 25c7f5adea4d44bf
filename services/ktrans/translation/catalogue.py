"""The hub models that `auto` tries."""

from ktrans.language.tags import base_of

QUICKMT_LANGUAGES = frozenset(
    ["zh", "ja", "ko", "de", "fr", "es", "it", "pt", "ru", "pl", "cs", "da", "el", "hu", "id", "ro", "tr", "vi"]
)
"""Each has one model to English and one from it."""
OPUS_NAMES = {
    ("en", "pt"): "opus-mt-tc-big-en-pt",
    ("en", "tr"): "opus-mt-tc-big-en-tr",
    ("pt", "en"): "opus-mt-ROMANCE-en",
    ("ro", "en"): "opus-mt-ROMANCE-en",
}
"""Pairs whose Opus-MT model is not named after them."""
T5_PAIRS = frozenset({("en", "de"), ("en", "fr"), ("en", "ro")})


def hub_models(source: str, target: str) -> list[str]:
    """The best first."""
    pair = source, target = base_of(source), base_of(target)
    models = []
    if "en" in pair and QUICKMT_LANGUAGES.intersection(pair):
        models.append(f"quickmt/quickmt-{source}-{target}")
    models.append(f"Helsinki-NLP/{OPUS_NAMES.get(pair, f'opus-mt-{source}-{target}')}")
    if pair in T5_PAIRS:
        models.append("google-t5/t5-small")
    return models
