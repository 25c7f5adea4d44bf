"""Joining and cutting the text of cues."""

import unicodedata
from itertools import accumulate, pairwise

import regex

from ktrans.language.writing import UNSPACED, UNSPACED_SCRIPTS

BREAK = regex.compile(rf"(?<=\S) +(?=\S)|(?<=[{UNSPACED_SCRIPTS}，。、；：！？])(?=[\p{{L}}\d])")
LINE_COLUMNS = 42
"""The usual limit for a subtitle's line. A Chinese character takes two."""
PUNCTUATION_PULL = 0.12
"""As a share of the text: how far a cut moves from its ideal place to fall after a comma or a stop."""


def unwrap(text: str) -> str:
    return " ".join(regex.sub(rf"(?<={UNSPACED.pattern})\s*\n\s*(?={UNSPACED.pattern})", "", text).split())


def wrap(text: str) -> list[str]:
    """Even lines, as few as fit the limit on average."""
    lines = []
    for line in text.splitlines():
        columns = sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in line)
        lines += _cut(line, [1] * min(-(-columns // LINE_COLUMNS), len(BREAK.findall(line)) + 1))
    return [line for line in lines if line]


def share_out(text: str, weights: list[int]) -> list[str]:
    """One piece for each weight, in proportion. A text with too few words for that is repeated whole."""
    return _cut(text, weights) if len(BREAK.findall(text)) + 1 >= len(weights) else [text] * len(weights)


def _cut(text: str, weights: list[int]) -> list[str]:
    breaks = [match.start() for match in BREAK.finditer(text)]
    cuts = []
    for number, done in enumerate(accumulate(weights[:-1]), 1):
        choices = breaks[: len(breaks) - (len(weights) - 1 - number)]
        costs = [abs(at / len(text) - done / sum(weights)) - PUNCTUATION_PULL * _pauses(text[at - 1]) for at in choices]
        best = costs.index(min(costs))
        cuts.append(breaks[best])
        breaks = breaks[best + 1 :]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _pauses(character: str) -> bool:
    return character in ",.;:!?，。、；：！？"
