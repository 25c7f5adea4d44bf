"""Says how likely it is that a row goes on in the row below it, from their places, their looks and their words."""

from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np
import regex

from ktrans.imaging.pixels import edges_of
from ktrans.imaging.rectify import rectified
from ktrans.inference.networks import JOINER
from ktrans.inference.protocol import Session
from ktrans.inference.session import open_session
from ktrans.inference.weights import shipped_weights
from ktrans.language.patterns import ADDRESS
from ktrans.language.writing import UNREAD, is_wide, word_breaks
from ktrans.ocr.quads import widened
from ktrans.ocr.rows import Row
from ktrans.settings import Settings

PITCHES = 0.6, 3.2
"""In ems: the rows that are asked about at all."""
SAME_ANGLE = 0.15
"""In radians. A hand's lines are never quite parallel."""
NEIGHBOURHOOD = 7
"""In ems above and below: the rows that show how wide the column is."""
LOOK_AFTER = 8
"""In ems: how far the side of a box is looked for."""
EDGE = 20
"""Levels across three pixels: the side of a box or a rule."""
PLAIN_RULE = 80
"""Levels. Rows with a stronger one between them are never joined. A fainter one may be ruled paper."""
WAVER = 0.3
"""In ems: how far a rule that is drawn by hand rises and falls."""
ENDINGS = [
    regex.compile(pattern)
    for pattern in (
        r"[.!?。！？…][\"'”’)）]*$", r"[:：]$", r"[;；]$", r"[,，、]$", r"[-&/+→(（]$", rf"{UNREAD}$", r"[)）]$",
        r"[(（“《][^)）”》]*$", r"[,，]", r"\d$",
        r"(?i)\b(?:a|an|the|of|to|in|on|for|and|or|with|by|from|as|at|is|are|that|be|we|it|not|can)$|[的和与及或在是把被对从为将]$",
    )
]  # fmt: skip
OPENINGS = [
    regex.compile(pattern)
    for pattern in (
        r"['‘\"“]?\p{Ll}",
        r"\p{Lu}",
        r"\d",
        UNREAD,
        r"[的了和与及或等中，。、）)]",
        r"[(（“]",
        r"[^(（]*[)）]",
        r".{1,14}[:：]",
    )
]
FIRST_WORD = regex.compile(r"[^\s\p{Han}]+|.[，。、；：）]?")
"""What would have had to fit on the row above."""


@dataclass(frozen=True)
class Pair:
    upper: int
    lower: int
    features: np.ndarray


class Joiner:
    def __init__(self, settings: Settings, session: Session | None = None) -> None:
        self._session = session or open_session(JOINER.name, shipped_weights(JOINER.name), settings)

    def chances(self, image: np.ndarray, rows: list[Row]) -> dict[tuple[int, int], float]:
        """For each row and the nearest one below it, by their indices."""
        if not (pairs := find_pairs(image, rows)):
            return {}
        (logits,) = self._session.run({"features": np.stack([pair.features for pair in pairs])})
        chances = (1 + np.tanh(logits[:, 0] / 2)) / 2
        return {(pair.upper, pair.lower): float(chance) for pair, chance in zip(pairs, chances, strict=True)}


def find_pairs(image: np.ndarray, rows: list[Row]) -> list[Pair]:
    page = _Page(image, rows)
    return [
        Pair(upper, lower, np.array([*page.places(upper, lower), *_words(rows[upper], rows[lower])], np.float32))
        for upper, lower in page.below.items()
        if page.rule(upper) < PLAIN_RULE
    ]


class _Page:
    def __init__(self, image: np.ndarray, rows: list[Row]) -> None:
        self._image, self._rows = image, rows
        table = [(row.left, row.right, row.baseline, row.em, row.line.angle, row.listed) for row in rows]
        self._left, self._right, self._baseline, self._em, self._angle, self._listed = np.reshape(table, (-1, 6)).T
        self.below: dict[int, int] = {}
        self._pitch: dict[int, float] = {}
        for upper in range(len(rows)):
            left, right, drop = self._seen_from(upper)
            beside = (left < (rows[upper].right - rows[upper].left) / rows[upper].em) & (right > -2)
            if (under := np.flatnonzero(beside & (drop > PITCHES[0]) & (drop < PITCHES[1]))).size:
                self.below[upper] = lower = int(under[np.argmin(drop[under] + 0.02 * np.abs(left[under]))])
                self._pitch[upper] = drop[lower]
        self._above = {lower: upper for upper, lower in self.below.items()}

    def _seen_from(self, at: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every row's left, right and baseline, in this row's ems from its start."""
        turn, em = self._angle - self._angle[at], self._em[at]
        left = self._left * np.cos(turn) - self._baseline * np.sin(turn) - self._left[at]
        drop = self._left * np.sin(turn) + self._baseline * np.cos(turn) - self._baseline[at]
        return left / em, (left + self._right - self._left) / em, np.where(np.abs(turn) < SAME_ANGLE, drop / em, np.inf)

    def places(self, upper: int, lower: int) -> list[float]:
        (left, right, drop), first, second = self._seen_from(upper), self._rows[upper], self._rows[lower]
        width, pitch, word = right[upper], drop[lower], _first_word(second) / first.em
        alike = (np.abs(drop) < NEIGHBOURHOOD) & (np.abs(np.log(self._em / first.em)) < 0.25)
        column = alike & (left > -3.5) & (left < min(3.5, width))
        centred = alike & (np.abs(left + right - width) < 1)
        offsets = left[lower], (left[lower] + right[lower] - width) / 2, right[lower] - width
        slacks = (
            right[column].max() - width - word,
            (right - left)[centred].max() - width - word,
            self._room(first) - word,
        )
        pitches = [self._pitch[at] for at in np.flatnonzero(column).tolist() if at in self._pitch]
        above, further = self._above.get(upper), self.below.get(lower)
        colours = ink_colour(self._image, first, last=True), ink_colour(self._image, second, last=False)
        return [
            *(np.tanh(offset / scale) for offset in offsets for scale in (0.4, 3)),
            *(np.tanh(abs(offset) / 0.5) for offset in offsets),
            *(np.tanh(slack / scale) for slack in slacks for scale in (1, 5)),
            *(np.log(max(length, 0.5) / 10) for length in (width, right[lower] - left[lower], right[column].max())),
            pitch - 1.5,
            np.tanh(8 * np.log(second.em / first.em)),
            np.tanh(8 * abs(np.log(second.em / first.em))),
            np.tanh(4 * (pitch - min(pitches))),
            np.tanh(4 * (max(pitches) - pitch)),
            *self._beyond(above, 0 if above is None else -drop[above] - pitch, left, right, width),
            *self._beyond(further, 0 if further is None else drop[further] - 2 * pitch, left, right, width),
            first.listed,
            second.listed,
            self._listed[column].mean(),
            np.log(column.sum()),
            ((np.abs(right - width) < 1) & column).sum() > 1,
            self.rule(upper) > EDGE,
            np.tanh(np.abs(colours[0] - colours[1]).max() / 80),
            abs(first.bold[1] - second.bold[0]),
            min(first.bold),
            min(second.bold),
            first.code,
            second.code,
            (first.hand + second.hand) / 2,
        ]

    def rule(self, upper: int) -> int:
        return _rule_below(self._image, self._rows[upper], self._pitch[upper])

    def _beyond(self, at: int | None, wider: float, left: np.ndarray, right: np.ndarray, width: float) -> list[float]:
        """Of the row before the pair, or after it."""
        if at is None:
            return [0] * 6
        closed = any(ending.search(self._rows[at].prose) for ending in ENDINGS[:3])
        return [1, np.tanh(4 * wider), np.tanh(left[at]), np.tanh((right[at] - width) / 3), self._listed[at], closed]

    def _room(self, row: Row) -> float:
        """In ems, from the row's end to the side of a box or of the picture."""
        a, b, c, _ = row.line.points
        step = (b - a) / row.line.length * row.em
        beyond = rectified(self._image, np.array([b, b + LOOK_AFTER * step, c + LOOK_AFTER * step, c]))
        walls = np.flatnonzero((edges_of(beyond, (1, 3)) > EDGE).mean(axis=0) > 0.8) / row.em
        return min([LOOK_AFTER, (self._image.shape[1] - b[0]) / row.em, *walls[:1]])


def _words(upper: Row, lower: Row) -> list[float]:
    text, following = upper.prose, lower.prose
    tail = text[-6:]
    return [
        *(bool(ending.search(text)) for ending in ENDINGS),
        *(bool(ending.search(following)) for ending in ENDINGS[:3]),
        *(bool(opening.match(following)) for opening in OPENINGS),
        *(bool(opening.match(text)) for opening in (*OPENINGS[:2], OPENINGS[-1])),
        is_wide(text),
        is_wide(following),
        is_wide(text[-1]) and is_wide(following[0]) and len(tail) not in word_breaks(tail + following[:6]),
        *(not regex.search(r"\p{L}", each) for each in (text, following)),
        *(each.isupper() for each in (text, following)),
        bool(ADDRESS.search(upper.line.text.split()[-1])),
        *(fmean(word[0].isupper() for word in each.split()) for each in (text, following)),
    ]


def _first_word(row: Row) -> float:
    """Its length in pixels, with the space before it."""
    line, word = row.line, FIRST_WORD.match(row.line.text)
    end = max([word.end() if word else 1, *(each.end for each in row.objects if each.start == 0)])
    return line.centres[end - 1] * line.length + 0.4 * row.em


def _rule_below(image: np.ndarray, upper: Row, pitch: float) -> int:
    """The strength of what runs between two rows and on past an end, as a rule does and an underline does not."""
    a, b, _, d = widened(upper.line.points, 0.5, 0)
    drop, middle = (d - a) / upper.line.height * pitch * upper.em, (d - a) / 2
    between = rectified(image, np.array([a + middle, b + middle, b + middle + drop, a + middle + drop]))
    edges, end = edges_of(between, (3, 1)), round(0.5 * upper.line.height)
    edges = cv2.dilate(edges, np.ones((round(WAVER * upper.em * upper.hand) | 1, 1), np.uint8))
    return max(int(np.percentile(part, 3, axis=1).max()) for part in (edges[:, end:], edges[:, : -end or None]))


def ink_colour(image: np.ndarray, row: Row, *, last: bool) -> np.ndarray:
    """Of the strongest ink in the row's first or last two ems."""
    pixels = rectified(image, row.line.points)[:, :: -1 if last else 1][:, : round(2 * row.em) + 1].reshape(-1, 3)
    contrast = np.abs(pixels - np.median(pixels, axis=0)).sum(axis=1)
    return pixels[contrast >= 0.8 * contrast.max()].mean(axis=0)
