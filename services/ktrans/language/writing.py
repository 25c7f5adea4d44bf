"""What reading and drawing both need to know about characters."""

import regex

WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
"""Characters that fill a square of one em."""
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}"
"""For use in a character class: scripts that put no space between words."""
UNSPACED = regex.compile(rf"[{UNSPACED_SCRIPTS}\u3000-\u303f\uff00-\uffef]")
"""Their characters, and their full-width punctuation."""
UNREAD = "\ufffc"
"""Stands in a line's text for a sign or an emoji that OCR passed over."""


def is_wide(text: str) -> bool:
    return WIDE.search(text) is not None


def glue(before: str, after: str) -> str:
    """What stood between two lines before they were wrapped."""
    return "" if UNSPACED.match(before[-1]) or UNSPACED.match(after[0]) or before[-1] in "-/" else " "


def squeezed(text: str) -> str:
    """Without its spaces, on which readings of one text disagree."""
    return "".join(text.split())
