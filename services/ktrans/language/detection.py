"""Which language a slide is in, and which of its passages are in it."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import regex

from ktrans.language.chinese import is_traditional
from ktrans.language.tags import base_of, script_of

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

WORDS = {
    "CJK": regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"),
    "Latn": regex.compile(r"\p{Latin}{2,}"),
    "Cyrl": regex.compile(r"\p{Cyrillic}{2,}"),
    "Grek": regex.compile(r"\p{Greek}{3,}"),
    "Armn": regex.compile(r"\p{Armenian}{2,}"),
    "Geor": regex.compile(r"\p{Georgian}{2,}"),
    "Ethi": regex.compile(r"\p{Ethiopic}{2,}"),
}
"""By writing system. Each CJK character counts as a word; a lone letter is a variable."""
LANGUAGES = {
    "Latn": ["en", "de", "fr", "es", "pt", "it", "nl", "pl", "cs", "sv", "da", "fi", "hu", "ro", "tr", "vi", "id"],
    "Cyrl": ["ru", "uk", "bg"],
    "Grek": ["el"],
    "Armn": ["hy"],
    "Geor": ["ka"],
    "Ethi": ["am"],
}
"""The candidates, the likeliest first. Each further one is another way to misjudge a fragment."""
CLEAR_LEAD = 12.0
"""In nats. How far a language must lead the presumed one before a fragment is taken to be in it."""
BORROWED_WORDS_PER_CHARACTER = 2
"""Chinese prose quotes English terms freely: it is still Chinese with this many for each of its characters."""
CONNECTIVE = regex.compile("[的和与與或及]")
"""Among Western words, any other lone character is more likely a misread icon."""
KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
HANGUL = regex.compile(r"\p{Hangul}")
NATIVE_SHARE = 0.1
"""Of CJK characters. Japanese has far more kana than this; fewer are misread Chinese, such as 力 read as カ."""


@dataclass(frozen=True)
class Detected:
    language: str
    """Empty if there are no words."""
    sure: bool = True
    """False when all the evidence is lone characters, which OCR also finds in drawings."""


def writing_of(language: str) -> str:
    script = script_of(language)
    return "CJK" if script in {"Hans", "Hant", "Jpan", "Kore"} else script


def count_words(prose: str) -> Counter[str]:
    """By writing system."""
    return +Counter({writing: len(pattern.findall(prose)) for writing, pattern in WORDS.items()})


def detect(passages: list[str], target: str) -> Detected:
    """The language to translate from: that of most of the prose that is not in the target language already."""
    foreign = [prose for prose in passages if count_words(prose) and not is_in_target(prose, target)]
    if not foreign:
        return Detected(target if any(map(count_words, passages)) else "")
    by_writing: dict[str, list[str]] = {}
    for prose in foreign:
        by_writing.setdefault(main_writing(prose, target), []).append(prose)
    # Short English fragments never prove themselves English, and must not outvote the Chinese beside them.
    if len(by_writing) > 1 and target == "en" and _identify("Latn", " ".join(by_writing.get("Latn", []))) == "en":
        by_writing.pop("Latn", None)
    writing = max(by_writing, key=lambda writing: count_words(" ".join(by_writing[writing]))[writing])
    sure = writing != "CJK" or any(len(set(WORDS["CJK"].findall(prose))) > 1 for prose in by_writing[writing])
    return Detected(_identify(writing, "\n".join(by_writing[writing])), sure)


def main_writing(prose: str, target: str) -> str:
    """The writing system of a passage that has words. Of a mixed one, the system that needs translating."""
    words = count_words(prose)
    characters, others = words["CJK"], words.total() - words["CJK"]
    really_mixed = characters > 1 or CONNECTIVE.search(prose)
    if characters * BORROWED_WORDS_PER_CHARACTER >= others or (really_mixed and writing_of(target) != "CJK"):
        return "CJK"
    return words.most_common(1)[0][0]


def is_in_target(prose: str, target: str, source: str = "") -> bool:
    """Whether a passage that has words is clearly in the target language, rather than the source or a likelier one."""
    writing = main_writing(prose, target)
    if writing != writing_of(target):
        return False
    if source and writing_of(source) != writing:
        return True
    if writing == "CJK":
        return base_of(source) not in {"zh", "ja"} and _identify(writing, prose) == target and _proves(prose, target)
    rivals = [base_of(source)] if source else LANGUAGES[writing]
    return all(lead(prose, base_of(target), rival) > CLEAR_LEAD for rival in rivals if rival != base_of(target))


def lead(prose: str, language: str, rival: str) -> float:
    """How much likelier the prose is in one language than in the other, in nats; 0 if either is unknown."""
    scores = dict(_identifier().rank(prose.lower()))
    return scores[language] - scores[rival] if language in scores and rival in scores else 0.0


def _proves(prose: str, language: str) -> bool:
    """Kanji alone could be Chinese, and characters that both spellings share could be either."""
    return language == "zh" or base_of(language) != "zh" or is_traditional(prose)


def _identify(writing: str, prose: str) -> str:
    if writing == "CJK":
        enough = NATIVE_SHARE * count_words(prose)["CJK"]
        if len(HANGUL.findall(prose)) > enough:
            return "ko"
        if len(KANA.findall(prose)) > max(enough, 1):
            return "ja"
        return "zh-Hant" if is_traditional(prose) else "zh"
    presumed = LANGUAGES[writing][0]
    scores = dict(_identifier().rank(prose.lower()))
    best = max(LANGUAGES[writing], key=scores.__getitem__)
    return best if scores[best] - scores[presumed] > CLEAR_LEAD else presumed


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
