"""Undoing the habits of models that learned from whole sentences."""

import regex

from ktrans.language.writing import UNSPACED_SCRIPTS

FINAL_STOP = regex.compile(r"(?<![.。])[.。]$")
ENDS_SENTENCE = regex.compile(r"""[.。!！?？…]["”’)）]*$""")
ABBREVIATION = regex.compile(r"(?:\b(?:etc|usw|bzw|al)|\.\s?\p{L})\.$")
LATIN_WORD = regex.compile(r"\p{Latin}+(?:-\p{Latin}+)*")
CAPITALISED_RUN = regex.compile(r"\p{Lu}\p{L}+(?:,? \p{Lu}\p{L}+)+")
FULL_WIDTH = str.maketrans(",:;?!", "，：；？！")


def tidy(source: str, translation: str) -> str:
    """No full stop after a fragment, and the source's closing colon, capitals and hyphens."""
    translation = " ".join(translation.split())
    if not ENDS_SENTENCE.search(source) and not ABBREVIATION.search(translation):
        translation = FINAL_STOP.sub("", translation).rstrip()
    if translation and source.endswith((":", "：")) and not translation.endswith((":", "：")):
        translation += ":"
    # Models that normalise their training text write Chinese with Western punctuation.
    translation = regex.sub(
        rf"(?<=[{UNSPACED_SCRIPTS}])([,:;?!]) ?", lambda mark: mark[1].translate(FULL_WIDTH), translation
    )
    hyphenated = {word.replace("-", "").lower(): word for word in LATIN_WORD.findall(source) if "-" in word}
    translation = LATIN_WORD.sub(lambda word: hyphenated.get(word[0].lower(), word[0]), translation)
    for name in CAPITALISED_RUN.findall(source):
        translation = translation.replace(name.lower(), name)
    return _first_letter(source, translation)


def _first_letter(source: str, translation: str) -> str:
    first = translation.partition(" ")[0]
    if len(first) == 1 and source.startswith(f"{first.lower()} "):
        return source[0] + translation[1:]
    starts_high = source[:1].isalpha() and not source[:1].islower()
    # Chinese has no capitals to follow, and a word that it quotes keeps its own.
    quoted = not source[:1].isupper() and first in source
    if starts_high and not quoted and regex.fullmatch(r"[\p{Latin}\p{Cyrillic}'’,:-]{2,}", first) and first.islower():
        return translation[0].upper() + translation[1:]
    return translation
