"""Languages, named by BCP-47 tags. `zh` is Simplified Chinese and `zh-Hant` is Traditional."""

import re
from functools import lru_cache

import langcodes
from langcodes import Language

from ktrans.errors import UsageError

DRAWABLE_SCRIPTS = frozenset({"Latn", "Cyrl", "Grek", "Armn", "Geor", "Ethi", "Hans", "Hant", "Jpan", "Kore"})
"""Scripts that are right when their glyphs are set one after another, left to right, with no shaping."""
NOT_LANGUAGES = frozenset({"und", "mul", "mis", "zxx"})
LONGEST_NAME = 60
"""In characters. Longer than any language's name, so a sentence is never looked up."""
CHINESE = re.compile("chinese|mandarin|中文|汉语|漢語|[简簡繁][体體]")
TRADITIONAL = re.compile("traditional|taiwan|hong kong|hant|tw|hk|繁[体體]?|正體|[台臺][湾灣]|香港")
CHINESE_NAME = re.compile(
    rf"(?:{CHINESE.pattern}|{TRADITIONAL.pattern}|simplified|prc|china|mainland|hans|zh|cn|中国|\W)+"
)
"""langcodes finds plain Chinese for all of these names, whichever script they ask for."""


def parse_language(text: str) -> str:
    """The tag of a language that we can draw, from a tag or a name in any case."""
    tag = find_language(text)
    if tag is None:
        raise UsageError(f"{text!r} is not a language; give a tag or a name, such as de, zh-Hant or French")
    if (script := script_of(tag)) not in DRAWABLE_SCRIPTS:
        name = Language.make(script=script).script_name()
        raise UsageError(f"{language_name(tag)} is written in the {name} script, which ktrans cannot shape")
    return tag


@lru_cache(maxsize=1024)
def find_language(text: str) -> str | None:
    """The tag for a tag or a name, in any language and case; None if the text is neither."""
    text = text.strip()
    language = _by_tag(text) or _by_name(text) if 0 < len(text) <= LONGEST_NAME else None
    if language is None or language.language is None or language.language in NOT_LANGUAGES:
        return None
    language = language.prefer_macrolanguage()
    if language.language == "zh":
        return "zh-Hant" if language.maximize().script == "Hant" else "zh"
    return (
        Language.make(language.language, script=language.script, territory=language.territory)
        .simplify_script()
        .to_tag()
    )


def base_of(tag: str) -> str:
    """The language without its script and region: `pt` for `pt-BR`."""
    return tag.partition("-")[0]


@lru_cache(maxsize=1024)
def script_of(tag: str) -> str:
    """The ISO 15924 code of the language's script."""
    return Language.get(tag).maximize().script or "Latn"


def same_language(one: str, other: str) -> bool:
    """Whether a reader of one needs no translation of the other. Regions do not count; scripts do."""
    return base_of(one) == base_of(other) and script_of(one) == script_of(other)


def language_name(tag: str) -> str:
    """The English name."""
    return {"zh": "Simplified Chinese", "zh-Hant": "Traditional Chinese"}.get(tag) or Language.get(tag).display_name()


def _by_tag(text: str) -> Language | None:
    if not langcodes.tag_is_valid(text):
        return None
    language = Language.get(text)
    # Thousands of three-letter words are also the tags of languages that nobody writes.
    return language if len(language.language or "") == 2 or language.writing_population() else None


def _by_name(text: str) -> Language | None:
    name = text.casefold()
    if CHINESE.search(name) and CHINESE_NAME.fullmatch(name):
        return Language.get("zh-Hant" if TRADITIONAL.search(name) else "zh")
    name = re.sub(r"\s*[(（].*", "", name)
    language = _look_up(re.sub(r"(?<=^[英德法日俄韩])文$", "语", name))
    # langcodes ignores the words after a name, but “English notes” is not a language.
    return None if language == _look_up(name.rpartition(" ")[0]) else language


def _look_up(name: str) -> Language | None:
    try:
        language = langcodes.find(name)
    except LookupError:
        return None
    # Among the names of all languages in all languages are many plain words, such as “note”.
    known = len(language.language or "") == 2 or name == language.display_name().casefold()
    return language if known and language.writing_population() else None
