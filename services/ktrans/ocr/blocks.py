"""Joins wrapped rows into blocks. Bullets, columns and cells stay apart."""

from dataclasses import replace

import numpy as np
import regex

from ktrans.contracts.text import Block, Role, TextRange
from ktrans.imaging.pixels import edges_of
from ktrans.imaging.rectify import rectified
from ktrans.language.writing import glue, is_wide
from ktrans.ocr.quads import widened
from ktrans.ocr.roles import find_formulas, is_code
from ktrans.ocr.rows import Row

WIDEST_PITCH = 2.15
"""In ems: Chinese type at one and a half lines."""
TIGHT_PITCH = 1.5
"""In ems: single spacing in any face."""
SAME_SIZE = 1.22
SAME_ANGLE = 0.06
ALIGNED = 0.6
"""In ems."""
FIRST_INDENT = 2.6
"""In ems. Chinese paragraphs are indented by two."""
LONG = 13
"""In ems. Labels and list items without markers are seldom longer; wrapped lines are seldom shorter."""
HANGING = 8
"""In ems. A bullet this long may have wrapped beside a picture, short of its column's width."""
EDGE = 28
"""Levels across three pixels: the side of a box or a rule."""
CLOSED = regex.compile(r"[.!?:;。！？：；…][\"'”’)）]*$")
OPEN = regex.compile(
    r"(?:[,，、(（&/-]|\b(?:a|an|the|of|to|in|on|for|and|or|with|by|from|as|at|is|are|that|vs)|[的和与及或在是把被对从为将])$"
)
UNCLOSED_BRACKET = regex.compile(r"[(（“][^)）”]*$")
FOLLOWS = regex.compile(r"[的，。、）)]")
"""What no Chinese sentence starts with."""
SUBTITLE = regex.compile(r"\p{Lu}\p{Latin}+(?: [^\s\p{Han}]+){2,}")
"""English under a Chinese heading repeats it."""
OPENING = regex.compile(r"\p{Lu}\p{Ll}+ \S+ ")
"""Two rows that open with the same two words are items of a list."""
FIRST_WORD = regex.compile(r"[^\s\p{Han}]+|.[，。、；：）]?")
"""What would have had to fit on the row above."""


def group(image: np.ndarray, rows: list[Row]) -> list[Block]:
    chains: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row.baseline):
        above = [chain for chain in chains if _lies_under(chain[-1], row)]
        chain = max(above, key=lambda chain: chain[-1].baseline, default=None)
        if chain and _continues(image, chain, row, rows):
            chain.append(row)
        else:
            chains.append([row])
    return _in_reading_order([_block(chain) for chain in chains])


def _lies_under(upper: Row, lower: Row) -> bool:
    if upper.line.vertical != lower.line.vertical or abs(upper.line.angle - lower.line.angle) > SAME_ANGLE:
        return False
    left, right, baseline = _seen_from(upper, lower)
    return 0.7 < (baseline - upper.baseline) / upper.em < WIDEST_PITCH and left < upper.right and upper.left < right


def _seen_from(upper: Row, other: Row) -> tuple[float, float, float]:
    """The other row's left, right and baseline, along the upper row's direction."""
    turn = other.line.angle - upper.line.angle
    left = other.left * np.cos(turn) - other.baseline * np.sin(turn)
    return left, left + other.right - other.left, other.left * np.sin(turn) + other.baseline * np.cos(turn)


def _continues(image: np.ndarray, chain: list[Row], lower: Row, rows: list[Row]) -> bool:
    upper = chain[-1]
    if lower.listed or not _may_share_block(chain, lower):
        return False
    left, right, baseline = _seen_from(upper, lower)
    em, pitch = upper.em, (baseline - upper.baseline) / upper.em
    if len(chain) > 1 and pitch > 1.2 * (_seen_from(chain[-2], upper)[2] - chain[-2].baseline) / em:
        return False
    flush = -ALIGNED < (upper.left - left) / em < (FIRST_INDENT if len(chain) == 1 and not upper.listed else ALIGNED)
    centred = abs(upper.left + upper.right - left - right) / 2 < ALIGNED * em
    if not (flush or centred or abs(upper.right - right) < 0.3 * em) or _is_ruled_off(image, upper, lower):
        return False
    text, following = upper.line.text, lower.line.text
    if (opening := OPENING.match(following)) and text.startswith(opening[0]):
        return False
    first = FIRST_WORD.match(following)
    word = (right - left) * (len(first[0]) if first else 1) / len(following) + 1.2 * em
    width = upper.right - upper.left
    full = width + word > _column_width(upper, rows, centred and not flush)
    lower_case = following[0].islower() and not is_wide(text + following)
    tight = pitch < TIGHT_PITCH
    if CLOSED.search(text) and not (
        full and width > LONG * em and (chain[0].listed or len(chain) > 1) and text[-1] not in ":："
    ):
        return lower_case and full and tight
    if lower_case and (full or tight) and (chain[0].line.text[0].isupper() or width > LONG * em):
        return True
    if (OPEN.search(text) or UNCLOSED_BRACKET.search(text) or FOLLOWS.match(following)) and (full or tight):
        return True
    if chain[0].listed and abs(upper.left - left) < ALIGNED * em:
        return full or (tight and width > max(HANGING * em, right - left - em))
    if not full or not _looks_alike(upper, lower) or (is_wide(text) and SUBTITLE.fullmatch(following)):
        return False
    if width > LONG * em and is_wide(text):
        return tight or CLOSED.search(following) is not None or "，" in text or _is_hemmed(image, upper, 0.3 * width)
    if width > LONG * em and (len(chain) > 1 or CLOSED.search(following)):
        return tight
    is_title = centred and em > 0.055 * len(image) and width > 0.4 * image.shape[1]
    return tight and (is_title or _is_hemmed(image, upper, word / 2 if centred else word))


def _may_share_block(chain: list[Row], lower: Row) -> bool:
    upper = chain[-1]
    if chain[0].role is Role.VERBATIM or is_code(lower.line.text):
        return False
    # A sentence may end in a number or a name on a row of its own, but a formula below it is a display.
    if lower.role is Role.VERBATIM and not (CLOSED.search(lower.line.text) or OPEN.search(upper.line.text)):
        return False
    return max(upper.em, lower.em) < SAME_SIZE * min(upper.em, lower.em) + 1


def _looks_alike(upper: Row, lower: Row) -> bool:
    before, after = upper.colours[1], lower.colours[0]
    same_hue = before @ after > 0.97 * np.linalg.norm(before) * np.linalg.norm(after)
    return bool(same_hue and max(upper.weight, lower.weight) < 1.35 * min(upper.weight, lower.weight))


def _column_width(upper: Row, rows: list[Row], centred: bool) -> float:
    """The room that the rows round this one prove that it had."""
    widths = [upper.right - upper.left]
    for row in rows:
        left, right, baseline = _seen_from(upper, row)
        if abs(baseline - upper.baseline) > 4.5 * upper.em or not 1 / SAME_SIZE < row.em / upper.em < SAME_SIZE:
            continue
        if centred and abs(upper.left + upper.right - left - right) / 2 < ALIGNED * upper.em:
            widths.append(right - left)
        elif not centred and abs(left - upper.left) < FIRST_INDENT * upper.em:
            widths.append(right - upper.left)
    return max(widths)


def _edges(pixels: np.ndarray, kernel: tuple[int, int]) -> np.ndarray:
    return edges_of(pixels, kernel) > EDGE


def _is_ruled_off(image: np.ndarray, upper: Row, lower: Row) -> bool:
    """Does a rule, or the side of a box, run between the rows and on past their ends? An underline does not."""
    a, b, _, d = widened(upper.line.points, 0.4, 0)
    drop = (d - a) / upper.line.thickness * (_seen_from(upper, lower)[2] - upper.baseline)
    middle = (d - a) / 2
    between = rectified(image, np.array([a + middle, b + middle, b + middle + drop, a + middle + drop]))
    return bool((_edges(between, (3, 1)).mean(axis=1) > 0.97).any())


def _is_hemmed(image: np.ndarray, row: Row, reach: float) -> bool:
    """Does the side of a box, or of the picture, come within `reach` after the row?"""
    a, b, c, _ = row.line.points
    step = (b - a) / row.line.length * reach
    if not (0 <= (b + step)[0] < 0.97 * image.shape[1]):
        return True
    beyond = rectified(image, np.array([b, b + step, c + step, c]))
    return bool((_edges(beyond, (1, 3)).mean(axis=0) > 0.8).any())


def _block(chain: list[Row]) -> Block:
    text, lines = "", []
    confidences: list[float] = []
    for row in chain:
        text += glue(text, row.line.text) if text else ""
        confidences += [1.0] * (len(text) - len(confidences)) + row.confidences
        lines.append(replace(row.line, start=len(text)))
        text += row.line.text
    role = Role.ILLEGIBLE if any(row.role is Role.ILLEGIBLE for row in chain) else chain[0].role
    formulas = [
        TextRange(line.start + found.start, line.start + found.end)
        for line in lines
        for found in find_formulas(line.text, confidences[line.start :])
        if role is Role.PROSE and not line.vertical
    ]
    return Block(lines, text, role, formulas, chain[0].listed)


def _in_reading_order(blocks: list[Block]) -> list[Block]:
    """Row by row, and from left to right within a row."""
    rows: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: block.box.top):
        if rows and block.box.top < rows[-1][0].box.top + 0.5 * block.thickness:
            rows[-1].append(block)
        else:
            rows.append([block])
    return [block for row in rows for block in sorted(row, key=lambda block: block.box.left)]
