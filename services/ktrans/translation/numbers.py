"""Carrying a slide's own numbers into a translation that was written for other numbers."""

import regex

DIGITS = "一二三四五六七八九"
CHINESE_NUMERALS = {
    value: (DIGITS[value // 10 - 1] if value >= 20 else "")
    + ("十" if value >= 10 else "")
    + (DIGITS[value % 10 - 1] if value % 10 else "")
    for value in range(1, 100)
}
VALUES = {numeral: str(value) for value, numeral in CHINESE_NUMERALS.items()}
NUMBER = regex.compile(rf"\d+(?:[.,]\d+)*|(?<=第)[{DIGITS}十]+")
"""Chinese numerals count in ordinals only: elsewhere they are as often part of a word."""
ORDINAL_SUFFIX = regex.compile(r"(?:st|nd|rd|th|er|re|e)\b")
COUNTED_NOUN = regex.compile(r" [\p{Latin}\p{Cyrillic}\p{Greek}--\p{Lu}]", regex.V1)


def numbers_in(text: str) -> list[str]:
    return [_value(number) for number in NUMBER.findall(text)]


def renumber(translation: str, old: list[str], new: list[str]) -> str | None:
    """The translation with each old number replaced by its new one; None if that might be wrong."""
    changes = dict(zip(old, new, strict=True))
    if [changes[number] for number in old] != new:
        return None
    changes = {before: after for before, after in changes.items() if before != after}
    found = numbers_in(translation)
    if any(found.count(number) != old.count(number) for number in changes):
        return None
    for match in reversed(list(NUMBER.finditer(translation))):
        if (after := changes.get(_value(match[0]))) is None:
            continue
        rest = translation[match.end() :]
        if ORDINAL_SUFFIX.match(rest) or ("1" in (match[0], after) and COUNTED_NOUN.match(rest)):
            return None
        if match[0] in VALUES and after.isdecimal():
            after = CHINESE_NUMERALS.get(int(after), after)
        translation = translation[: match.start()] + after + rest
    return translation


def _value(number: str) -> str:
    return VALUES.get(number, number)
