"""What a translation's text says besides its words: `<1>emphasis</1>`, an object `{1}`, and a line break.

Numbers count a block's emphasised ranges, and its objects, from 1. A tag without its partner is plain text.
"""

from dataclasses import replace

import regex

from ktrans.contracts.text import TextRange
from ktrans.contracts.translation import Translation

EMPHASIS = regex.compile(r"<([1-9]\d?)>(.*?)</\1>", regex.DOTALL)
PLACEHOLDER = regex.compile(r"\{([1-9]\d?)\}")


def placeholder(number: int) -> str:
    return f"{{{number}}}"


def tidied(text: str) -> str:
    """With single spaces, and no empty line."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def parsed(text: str) -> tuple[str, list[tuple[int, TextRange]]]:
    """The text without its tags, and each emphasised range with its number."""
    plain, done, ranges = "", 0, []
    for found in EMPHASIS.finditer(text):
        plain += text[done : found.start()]
        words = parsed(found[2])[0]
        ranges.append((int(found[1]), TextRange(len(plain), len(plain) + len(words))))
        plain, done = plain + words, found.end()
    return plain + text[done:], ranges


def plain(text: str) -> str:
    """On one line and without tags, as a memory or a subtitle holds it."""
    return " ".join(parsed(text)[0].split())


def inlined(translation: Translation) -> Translation:
    """With its `emphasis` ranges written into its text. Of two that overlap, the first wins."""
    text, written, done = translation.text, "", 0
    for number, span in sorted(enumerate(translation.emphasis, 1), key=lambda each: each[1].start):
        if done <= span.start < span.end <= len(text) and not EMPHASIS.search(text):
            written += f"{text[done : span.start]}<{number}>{text[span.start : span.end]}</{number}>"
            done = span.end
    return replace(translation, text=written + text[done:], emphasis=[])
