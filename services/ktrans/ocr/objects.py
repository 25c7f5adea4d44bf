"""Parts a line into prose and objects, from its labels and from what was read in it."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.labels import TEXT, shapes_of
from ktrans.imaging.pixels import grow, joined, runs
from ktrans.language.patterns import ADDRESS, BLANK, IDENTIFIER, LIKE_SIGNS, find_formulas
from ktrans.language.writing import UNREAD, UNSPACED, WIDE, is_english_word, is_wide
from ktrans.ocr.networks import Reading
from ktrans.ocr.strips import Stretch

OBJECTS = (Label.MATHS, Label.CODE, Label.ICON, Label.MARKER)
SMALLEST = 0.02
"""In square ems of ink. Less than this is a few stray labels, not a sign that the recogniser passed over."""
REACH = 0.2
"""In ems: how far from its ink the recogniser may place a character."""
SURE = 0.9
"""A Chinese character that is read with this confidence is one, whatever its pixels look like."""
SURE_CODE = 0.8
"""The chance of a typewriter face from which plain words are kept as code. Others are italic prose, or a mistake."""
HALF_WIDTH = 0.52
"""In ems a letter. The Latin letters of a Chinese face look typewritten too, but are narrower."""
TOKEN = regex.compile(r"[\p{Latin}\p{Greek}\d]+(?:\.\d+)?")
WORD = regex.compile(r"\p{Lu}?\p{Ll}{3,}|\p{Lu}{4,}")
SMALL_WORDS = "of|in|is|to|on|at|as|by|or|be|we|it|if|an|no|so|the|and|for|are|not"
WORDS = regex.compile(
    rf"(?:\p{{Latin}}+[ -])*(?:\p{{Latin}}\p{{Ll}}{{3,}}|\p{{Lu}}{{5,}}|(?!Var)\p{{Lu}}\p{{Ll}}{{2}}"
    rf"|{SMALL_WORDS.title()})"
    r"(?:[ -]\p{Latin}+)*[\p{P} →]*"
)
LONE_SIGN = regex.compile(rf"(?<!\p{{Han}})[{''.join(sorted(LIKE_SIGNS))}](?!\p{{Han}}{{2}})")
NUMBER = regex.compile(r"(?:§ ?)?\d+(?: ?[.－–—-] ?\d+)*")
"""Of a section or a figure too."""
ARTICLE = regex.compile(r"[aAI] \p{P}?\p{L}{3}")
CAMEL = regex.compile(r"\p{Ll}\p{Lu}")
LONE_LETTER = regex.compile(r"(?<![\p{Latin}\d'’.&/-])[A-Za-z](?![\p{Latin}\d'’&/+#-]|\.\p{Latin})")
HINT = 0.15
"""A lone letter is a variable on this much evidence, and always among Chinese words. Its slant has a meaning."""
SMALL_WORD = regex.compile(rf"(?<!\S)(?:{SMALL_WORDS})(?!\S)")
WORD_SPACE = 0.28
"""In ems between two letters' ink."""
LEADING_WORD = regex.compile(r"\p{L}\p{Ll}{3,}(?![(_\p{L}])")
"""A word that bears a raised mark."""
PLAIN = regex.compile(rf"(?:[\p{{P}}|]|\s|\b(?:{SMALL_WORDS}|[eE]\.g|[iI]\.e|etc|vs)\b){{1,4}}(?<![_*†‡]|[{{}}\]])")
"""A few marks or small words, which a translation is free to drop."""
PROSE = regex.compile(rf"\p{{Han}}|{WORD.pattern}")
LETTERS = regex.compile(r"\p{Ll}\p{Latin}|\p{Lu}{2}")
BRACKETS = regex.compile(r"[(（](?:[^()（）]|(?R))*[)）]")
BROAD = regex.compile(rf"{UNSPACED.pattern}|[\p{{Hangul}}mwMW@%—…→←]")
SQUARE = 0.45, 60
"""In ems from a character's middle to its side, and the cost of cutting an em into it."""
UNREAD_SIZE = 0.42
"""In ems. A shape as large as a square of this side is an object, though it looks like prose."""
DOTS = regex.compile(r"[.·]\s*[.·]\s*$")
INDEX = 0.3
"""In ems below the baseline."""
SOME_HAND = 0.25
"""From this chance of handwriting, a word is prose though its letters look like a formula's."""
APART = 1.5, 2.0
"""In ems between the middles of two characters."""
CLOSING = ".,;:，。、；："


@dataclass(frozen=True)
class Character:
    text: str
    confidence: float
    column: float
    kept: bool
    """It is part of an object."""


def without_drawings(stretch: Stretch, reading: Reading) -> tuple[Stretch, Reading]:
    """What lies beyond the first or last character and runs into a drawing is that drawing: an arrow or a border."""
    box, labels, em = stretch.box, stretch.strip.answer.labels, stretch.em
    columns = box.left + np.array(reading.centres) * box.width
    if len(columns):
        count, pieces, stats, _ = cv2.connectedComponentsWithStats(stretch.strip.ink.view(np.uint8))
        beyond = (stats[:, 0] > columns[-1] + REACH * em) | (stats[:, 0] + stats[:, 2] < columns[0] - REACH * em)
        drawings, boxes = shapes_of(labels, Label.OTHER)
        large = np.array([min(box.width, box.height) > em / 2 for box in boxes])[drawings] & (drawings > 0)
        touching, joining = (np.bincount(pieces[grow(it, 2)], minlength=count) > 0 for it in (drawings > 0, large))
        drawn = (beyond & touching)[pieces] & (labels != Label.MATHS.value) | (beyond & joining)[pieces]
        labels[drawn & (pieces > 0)] = Label.OTHER.value
    trimmed = replace(replace(stretch, labels=TEXT).part(stretch.left, stretch.right), labels=stretch.labels)
    return trimmed, replace(reading, centres=((columns - trimmed.box.left) / trimmed.box.width).tolist())


def characters_in(stretch: Stretch, reading: Reading) -> list[Character]:
    """With UNREAD for each object that the recogniser passed over."""
    strip, em, box = stretch.strip, stretch.em, stretch.box
    columns = box.left + np.array(reading.centres) * box.width
    prose, objects, icons = strip.count(Label.PROSE), strip.count(*OBJECTS), strip.count(Label.ICON, Label.MARKER)

    def leans(counts: np.ndarray, column: float) -> bool:
        near = slice(max(0, round(column - REACH * em)), round(column + REACH * em) + 1)
        return bool(counts[near].sum() > (prose + objects - counts)[near].sum())

    found = []
    signs = {found.start() for found in LONE_SIGN.finditer(reading.text)}
    for at, (text, confidence, column) in enumerate(
        zip(reading.text, reading.confidences, columns.tolist(), strict=True)
    ):
        wide = bool(WIDE.match(text))
        kept = leans(objects, column) and not (wide and confidence > SURE and at not in signs)
        # A fraction or an icon reads as some Chinese character, which nobody should be asked to translate.
        if not (kept and (wide or (leans(icons, column) and text != "_"))):
            found.append(Character(text, confidence, column, kept))
    found += [Character(UNREAD, 1.0, column, True) for column in _unread(stretch, found, objects > prose)]
    found = _spaced(sorted(found, key=lambda each: each.column), stretch)
    return _spaced(_by_tokens(found, stretch), stretch)


def _spaced(characters: list[Character], stretch: Stretch) -> list[Character]:
    """The recogniser often drops the space beside an object, or where the colours change."""
    result, inked = characters[:1], stretch.strip.ink.max(axis=0)
    if (
        (gaps := runs(~inked[stretch.left : stretch.right]))
        and np.median(np.diff(gaps)) > REACH * stretch.em
        and len(gaps) > len(characters) / 2
    ):
        return characters  # Spaced-out letters.
    for before, after in pairwise(characters):
        if " " in (before.text, after.text):
            result.append(after)
            continue
        word = after if before.kept else before
        letters = not (before.kept or after.kept) and LETTERS.fullmatch(before.text + after.text)
        letters = letters and min(_mono(stretch, each.column) for each in (before, after)) < 0.5
        if letters or (before.kept != after.kept and word.text.isascii() and word.text.isalpha()):
            gaps = runs(~inked[max(0, int(before.column)) : max(0, int(after.column))])
            if any(right - left > (WORD_SPACE if letters else REACH) * stretch.em for left, right in gaps):
                result.append(Character(" ", 1.0, (before.column + after.column) / 2, False))
        result.append(after)
    return result


def _mono(stretch: Stretch, column: float) -> float:
    return float(stretch.strip.answer.mono[int(np.clip(column, 0, stretch.strip.width - 1))])


def _unread(stretch: Stretch, characters: list[Character], is_object: np.ndarray) -> list[float]:
    """The columns of shapes that no character accounts for. Erasing one with the words would lose it."""
    em, solid = stretch.em, [each for each in characters if each.text != " "]
    counts, explained = stretch.ink.sum(axis=0), np.zeros(stretch.right - stretch.left, bool)
    steps = [
        after.column - each.column for each, after in pairwise(solid) if is_wide(each.text) and is_wide(after.text)
    ]
    pitch = max(em, float(np.median(steps)) if steps else 0)
    for each in solid:
        reach = 0.6 * pitch if BROAD.match(each.text) else 0.3 * em
        explained[
            max(0, round(each.column - reach) - stretch.left) : max(0, round(each.column + reach) - stretch.left)
        ] = True
    found = [middle for pair in pairwise(solid) if (middle := _between_characters(stretch, *pair))]
    for middle in found:
        explained[max(0, round(middle - em / 2) - stretch.left) : round(middle + em / 2) - stretch.left] = True
    for left, right in joined(runs((counts > 0) & ~explained), REACH * em):
        before = [each for each in solid if each.column < stretch.left + left][-1:]
        after = [each for each in solid if each.column >= stretch.left + right][:1]
        if [each.text.isascii() and each.text.islower() for each in before + after] == [True, True] and after[
            0
        ].column - before[0].column < 1.1 * em:
            continue  # The letters of a broad face.
        attached = counts[max(0, left - 1) : right + 1][[0, -1]] * explained[max(0, left - 1) : right + 1][[0, -1]]
        if (right - left < em / 3 and attached.any()) or (
            right - left < em / 2 and _mono(stretch, stretch.left + left) > 0.5
        ):
            continue  # The side of a glyph that the recogniser placed loosely.
        labelled = is_object[stretch.left + left : stretch.left + right].mean() > 0.5
        shape = Box.of_mask(stretch.ink[:, left:right])
        if (
            counts[left:right].sum() > SMALLEST * em**2
            if labelled
            else shape.area > (UNREAD_SIZE * em) ** 2 and min(shape.width, shape.height) > UNREAD_SIZE * em / 2
        ):
            found.append(stretch.left + (left + right) / 2)
    return found


def _between_characters(stretch: Stretch, before: Character, after: Character) -> float | None:
    """The middle of a letter between two Chinese characters that are too far apart to be neighbours."""
    em, middle = stretch.em, (before.column + after.column) / 2
    if not (
        is_wide(before.text) and is_wide(after.text) and APART[0] * em < after.column - before.column < APART[1] * em
    ):
        return None
    around = stretch.strip.ink[:, max(0, round(middle - 0.75 * em)) : round(middle + 0.75 * em)]
    gaps = [right - left for left, right in runs(~around.any(axis=0))]
    own = Box.of_mask(stretch.strip.ink[:, round(middle - em / 10) : round(middle + em / 10)])
    return middle if max(gaps, default=0) < REACH * em and own.height > em / 4 else None


def _by_tokens(characters: list[Character], stretch: Stretch) -> list[Character]:
    """A word is kept whole or not at all, and so is a short token such as `H2O`."""
    text, kept = "".join(each.text for each in characters), np.array([each.kept for each in characters], bool)
    maths, code = stretch.strip.count(Label.MATHS), stretch.strip.count(Label.CODE)
    for token in TOKEN.finditer(text):
        words = list(WORD.finditer(text, *token.span()))
        for word in words:
            kept[slice(*word.span())] = kept[slice(*word.span())].mean() > 0.7
        if not words or all(kept[word.start()] for word in words):
            own = characters[slice(*token.span())]
            kept[slice(*token.span())] = kept[slice(*token.span())].any() or _has_index(stretch, own)
    for start, end in _ranges(text, kept):
        columns = slice(max(0, int(characters[start].column)), int(characters[end - 1].column) + 1)
        chipped = stretch.strip.count(Label.BAND)[columns].all() and end - start < len(text)
        mono = stretch.strip.answer.mono[columns].mean()
        surely_code = bool(code[columns].sum() > maths[columns].sum()) and bool(
            chipped or mono > SURE_CODE or CAMEL.search(text, start, end)
        )
        pitch = (characters[end - 1].column - characters[start].column) / max(1, end - 1 - start) / stretch.em
        surely_code &= not (is_wide(text) and pitch < HALF_WIDTH and text[start].isupper() and not chipped)
        prose = PLAIN.fullmatch(text, start, end) or (WORDS.fullmatch(text, start, end) and not surely_code)
        handwritten = stretch.hand > SOME_HAND and end - start > 1 and is_english_word(text[start:end])
        kept[start:end] = not (prose or handwritten)
    for number in NUMBER.finditer(text):
        digits = [each for each in characters[slice(*number.span())] if each.text.isdigit()]
        alone = all(
            number.start() <= start and end <= number.end()
            for start, end in _ranges(text, kept)
            if start < number.end() and number.start() < end
        )
        if (
            alone
            and kept[slice(*number.span())].any()
            and all(_stands_on_baseline(stretch, each.column) for each in digits)
        ):
            kept[slice(*number.span())] = False
    for word in SMALL_WORD.finditer(text):
        if _mono(stretch, characters[word.start()].column) < SURE_CODE:
            beside = [at for at in (word.start() - 2, word.end() + 1) if 0 <= at < len(text)]
            kept[slice(*word.span())] &= kept[beside].all()
    for letter in LONE_LETTER.finditer(text):
        at = int(np.clip(characters[letter.start()].column, 0, stretch.strip.width - 1))
        near = slice(max(0, round(at - 2 * REACH * stretch.em)), round(at + 2 * REACH * stretch.em))
        slanted = stretch.strip.answer.italic[at] - stretch.mean(stretch.strip.answer.italic) > HINT
        if ARTICLE.match(text, letter.start()) and not (slanted or is_wide(text)):
            kept[letter.start()] &= letter.span() not in _ranges(text, kept)
            continue
        kept[letter.start()] |= (
            slanted or is_wide(text) or maths[near].sum() > HINT * stretch.strip.count(*TEXT)[near].sum()
        )
    for formula in find_formulas(text, [each.confidence for each in characters]):
        lead = LEADING_WORD.match(text, formula.start, formula.end)
        start = lead.end() if lead else formula.start
        kept[start : formula.end] |= not PLAIN.fullmatch(text, start, formula.end)
    for pattern in (ADDRESS, IDENTIFIER, BLANK):
        for found in pattern.finditer(text):
            kept[slice(*found.span())] = True
    _pair_brackets(text, kept)
    final = np.zeros_like(kept)
    for start, end in _ranges(text, kept):
        final[start : end if DOTS.search(text, start, end) else start + len(text[start:end].rstrip(CLOSING + " "))] = (
            True
        )
    return [Character(each.text, each.confidence, each.column, bool(final[at])) for at, each in enumerate(characters)]


def _has_index(stretch: Stretch, token: list[Character]) -> bool:
    """Does its last character reach lower than any descender?"""
    last, em = token[-1].column, stretch.em
    shape = Box.of_mask(stretch.strip.ink[:, max(0, round(last - REACH * em / 2)) : max(1, round(last + REACH * em))])
    return 1 < len(token) < 4 and shape.bottom > stretch.baseline + INDEX * em > shape.top


def _stands_on_baseline(stretch: Stretch, column: float) -> bool:
    """A number that is neither raised nor part of a fraction is no object, whatever its face."""
    near = slice(max(0, round(column - REACH * stretch.em)), max(1, round(column + REACH * stretch.em)))
    shape = Box.of_mask(stretch.strip.ink[:, near])
    return abs(shape.bottom - stretch.baseline) < 0.15 * stretch.em and 0.55 < shape.height / stretch.em < 0.9


def _pair_brackets(text: str, kept: np.ndarray) -> None:
    """Brackets round words are prose. Round anything else they go with the object that has one of them, or calls it."""
    for pair in BRACKETS.finditer(text, overlapped=True):
        first, last = pair.start(), pair.end() - 1
        if any(not kept[word.start()] for word in PROSE.finditer(text, first, last)):
            kept[[first, last]] = False
        elif kept[first] or kept[last] or (first and kept[first - 1] and text[first - 1].isalnum()):
            kept[first : last + 1] = True


def _ranges(text: str, kept: np.ndarray) -> list[tuple[int, int]]:
    """Runs of kept characters, with the spaces inside them."""
    solid = [at for at, character in enumerate(text) if character != " "]
    groups = (list(group) for is_kept, group in groupby(solid, kept.__getitem__) if is_kept)
    return [(group[0], group[-1] + 1) for group in groups]


def boundary(stretch: Stretch, characters: list[Character], at: int) -> int:
    """The column at which character `at` starts: the emptiest that leaves each label on its own side."""
    before = next((each for each in reversed(characters[:at]) if each.text != " "), None)
    after = next((each for each in characters[at:] if each.text != " "), None)
    if not before or not after:
        return stretch.right if before else stretch.left
    first, last = (int(np.clip(each.column, stretch.left, stretch.right - 1)) for each in (before, after))
    columns, strip = np.arange(first, last + 1), stretch.strip
    prose, objects = strip.count(Label.PROSE)[columns], strip.count(*OBJECTS)[columns]
    misplaced = np.cumsum((prose - objects) * (int(before.kept) - int(after.kept)))
    near = round(2 * REACH * stretch.em)
    own, other = (slice(-near, None), slice(near))[:: 1 if after.kept else -1]
    if objects[own].sum() < prose[own].sum() or objects[other].sum() > prose[other].sum():
        misplaced[:] = 0  # One of the two is what it is by its text, so the labels would push the boundary into it.
    inked = prose + objects
    clear = np.convolve(np.pad(inked > 0, 3, constant_values=True), np.ones(7), "valid")
    off_centre = np.abs(columns - (first + last) / 2) / len(columns)
    if is_wide(before.text) != is_wide(after.text):  # A Chinese character fills its square, whatever gaps it has.
        inside = (columns - first if is_wide(before.text) else last - columns) / stretch.em
        off_centre = off_centre + SQUARE[1] * np.maximum(SQUARE[0] - inside, 0)
    return int(columns[np.argmin(0.1 * misplaced + 2 * inked + clear + off_centre)])
