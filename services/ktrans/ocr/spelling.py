"""Chooses among the characters between which the recogniser hesitates, by the words that they make."""

from collections.abc import Callable
from string import ascii_lowercase

import regex

from ktrans.language.writing import is_english_word, word_breaks

ZERO = regex.compile(r"(?<=\d)O(?![\p{Latin}(])|(?<=^|\p{Han}\s?)O(?=[。，、；])")
"""An O where only a zero makes sense."""
CAPITALS = regex.compile(
    r"(?<!\p{Latin})(?=\p{Latin}*(?:[A-Z]{2}[is]+[A-Z]|[A-Z]is+[is]*[A-Z]{2}))[A-Zis]{4,}(?!\p{Latin})"
)
"""A hand that writes capitals still dots its i."""
ELL = regex.compile(r"(?<=(?<!\p{Latin})[A-Z]+)l(?![a-z])")
"""Many faces draw l and I alike. Among capitals it is an I."""
DASH = regex.compile(r"(?<![—–-])[—–](?=\p{Han})")
"""It may be the character for one, if that makes a word with the next."""
WORD = regex.compile(r"(?<![\p{Latin}\d_./-])[A-Za-z][a-z]{3,}(?![\p{Latin}\d_(/'’-])")
POSSIBLE = 0.01
"""The least chance that the recogniser must give a character."""
CERTAIN = 0.97
"""A letter that is read with this confidence stands."""

type Chance = Callable[[int, str], float]
"""That this character stands at a place in the text."""


def respelt(text: str, confidences: list[float], chance: Chance) -> str:
    """As long as `text`."""
    letters = list(text)
    for at in (found.start() for found in ELL.finditer(text)):
        letters[at] = "I" if chance(at, "I") > POSSIBLE else text[at]
    for at in (found.start() for found in DASH.finditer(text)):
        start = max(0, at - 1)
        is_word = at - start + 1 not in word_breaks(text[start:at] + "一" + text[at + 1 : at + 4])
        letters[at] = "一" if is_word and chance(at, "一") > POSSIBLE else text[at]
    for word in WORD.finditer(text):
        doubtful = [at for at in range(*word.span()) if confidences[at] < CERTAIN]
        letters[slice(*word.span())] = _nearest_word(word[0], word.start(), doubtful, chance)
    return CAPITALS.sub(lambda found: found[0].upper(), ZERO.sub("0", "".join(letters)))


def _nearest_word(word: str, start: int, doubtful: list[int], chance: Chance) -> str:
    """What is no word becomes one, if one second choice makes it so."""
    others = [
        (likelihood, word[: at - start] + letter + word[at - start + 1 :])
        for at in doubtful
        for letter in ascii_lowercase
        if letter != word[at - start].lower() and (likelihood := chance(at, letter)) > POSSIBLE
    ]
    if not others or is_english_word(word):
        return word
    return max((each for each in others if is_english_word(each[1])), default=(0, word))[1]
