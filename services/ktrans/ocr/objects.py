"""Parts a line into prose and objects, from its labels and from what was read in it."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.labels import TEXT, shapes_of
from ktrans.imaging.pixels import grow, joined, runs
from ktrans.language.patterns import LIKE_SIGNS
from ktrans.language.writing import UNREAD, UNSPACED, WIDE, is_wide
from ktrans.ocr.characters import REACH, Character, mono_at, shape_at
from ktrans.ocr.networks import Reading
from ktrans.ocr.strips import Stretch
from ktrans.ocr.tokens import by_tokens

OBJECTS = (Label.MATHS, Label.CODE, Label.ICON, Label.MARKER)
SMALLEST = 0.02
"""In square ems of ink. Less than this is a few stray labels, not a sign that the recogniser passed over."""
SURE = 0.9
"""A Chinese character that is read with this confidence is one, whatever its pixels look like."""
LONE_SIGN = regex.compile(rf"(?<!\p{{Han}})[{''.join(sorted(LIKE_SIGNS))}](?!\p{{Han}}{{2}})")
WORD_SPACE = 0.28
"""In ems between two letters' ink."""
LETTERS = regex.compile(r"\p{Ll}\p{Latin}|\p{Lu}{2}")
BROAD = regex.compile(rf"{UNSPACED.pattern}|[\p{{Hangul}}mwMW@%—…→←]")
SQUARE = 0.45, 60
"""In ems from a character's middle to its side, and the cost of cutting an em into it."""
STACKED = 1.8
"""In ems. What is this tall is a fraction, though one of its characters was read."""
UNREAD_SIZE = 0.42
"""In ems. A shape as large as a square of this side is an object, though it looks like prose."""
APART = 1.5, 2.0
"""In ems between the middles of two characters."""
BROAD_FACE = 1.3
"""In ems. Characters that stand further apart as a rule, as clerical script's do, hide no letter between them."""
DASHES = "一—–-"


def without_drawings(stretch: Stretch, reading: Reading) -> tuple[Stretch, Reading]:
    """What lies beyond the first or last character and runs into a drawing is that drawing: an arrow or a border."""
    box, labels, em = stretch.box, stretch.strip.answer.labels, stretch.em
    columns = box.left + np.array(reading.centres) * box.width
    if len(columns) > 1 and reading.text[0] in DASHES and _runs_into_drawing(stretch, columns[0]):
        reading, columns = replace(reading, text=reading.text[1:], confidences=reading.confidences[1:]), columns[1:]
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


def _runs_into_drawing(stretch: Stretch, column: float) -> bool:
    """A line that points at a label reads as a dash, but goes on to the left."""
    shape, start = shape_at(stretch, column), max(0, round(stretch.left - REACH * stretch.em))
    other = stretch.strip.answer.labels[shape.slices[0], start : stretch.left] == Label.OTHER.value
    return bool(shape.height < stretch.em / 4 and other.size and other.any(axis=0).mean() > 0.5)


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
        kept = kept or (wide and shape_at(stretch, column).height > STACKED * em)
        # A fraction or an icon reads as some Chinese character, which nobody should be asked to translate.
        if not (kept and (wide or (leans(icons, column) and text != "_"))):
            found.append(Character(text, confidence, column, kept))
    found += [Character(UNREAD, 1.0, column, True) for column in _unread(stretch, found, objects > prose)]
    found = _spaced(sorted(found, key=lambda each: each.column), stretch)
    return _spaced(by_tokens(found, stretch), stretch)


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
        letters = letters and min(mono_at(stretch, each.column) for each in (before, after)) < 0.5
        if letters or (before.kept != after.kept and word.text.isascii() and word.text.isalpha()):
            gaps = runs(~inked[max(0, int(before.column)) : max(0, int(after.column))])
            if any(right - left > (WORD_SPACE if letters else REACH) * stretch.em for left, right in gaps):
                result.append(Character(" ", 1.0, (before.column + after.column) / 2, False))
        result.append(after)
    return result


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
    broad = len(steps) > 2 and pitch > BROAD_FACE * em
    found = [] if broad else [middle for pair in pairwise(solid) if (middle := _between_characters(stretch, *pair))]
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
            right - left < em / 2 and mono_at(stretch, stretch.left + left) > 0.5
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
