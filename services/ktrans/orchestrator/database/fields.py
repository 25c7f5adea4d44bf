"""Checks of what callers write, before it reaches the database."""

import re
import unicodedata

from ktrans.errors import InputError, NotFoundError

ID = re.compile(r"[0-9a-f]{24}")
LONGEST_NAME = 255


def known_id(text: str, what: str) -> str:
    if not ID.fullmatch(text):
        raise missing(what)
    return text


def missing(what: str) -> NotFoundError:
    """The same words whether it is absent or someone else's."""
    return NotFoundError(f"there is no such {what}")


def one_line(text: str, what: str, *, required: bool = True) -> str:
    if required and not text.strip():
        raise InputError(f"{what} is missing")
    if len(text) > LONGEST_NAME or any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"{what} must be one line of at most {LONGEST_NAME} characters")
    return text
