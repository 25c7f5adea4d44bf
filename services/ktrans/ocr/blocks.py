"""Builds blocks from rows, where the joiner says that a row goes on in the next."""

from dataclasses import replace

import regex

from ktrans.contracts.text import Block, InlineObject, Role
from ktrans.language.markup import placeholder
from ktrans.language.patterns import CARRIES_ON, RUNS_ON, is_code
from ktrans.language.writing import UNREAD, is_wide, unwrapped
from ktrans.ocr.rows import Row

DISPLAY = 2.2
"""In ems. A formula that is taller than this, on a row of its own, is a display."""
SIZES = 1.4
"""The joiner has never seen rows that differ by more, and they are never one paragraph."""
UNLIKELY = 0.02
"""Under this chance, the rows' places rule a join out whatever their words."""
QUANTITY = regex.compile(r"[-−+]?\d[\d.,]*%?")
CELL = 6
"""In ems: the longest row that is taken for a cell, and twice the widest gap between two."""
FULL_ROW = 17
"""In ems. Shorter rows of one length may be verses or slogans."""
DOUBTFUL = 0.4, 0.6
"""Between these chances a join is flagged, whichever way it went."""


def group(rows: list[Row], chances: dict[tuple[int, int], float]) -> list[Block]:
    following: dict[int, int] = {}
    doubtful: set[int] = set()
    for (upper, lower), chance in sorted(chances.items(), key=lambda item: rows[item[0][0]].baseline):
        first, second = rows[upper], rows[lower]
        # A sentence may end in a formula on a row of its own, but what stands under a formula does not go on from it.
        opens = first.role is not Role.VERBATIM or upper in following.values()
        cut_short = chance > UNLIKELY and _is_cut_short(first, second)
        is_listing = second.code > 0.5 or (is_code(second.line.text) and not cut_short)
        if second.role is Role.VERBATIM and (second.line.height > DISPLAY * second.em or is_listing):
            continue
        if _are_cells(upper, lower, rows, chances):
            continue
        if not opens or lower in following.values() or second.listed or not 1 / SIZES < first.em / second.em < SIZES:
            continue
        if chance > 0.5 or cut_short:
            following[upper] = lower
        if DOUBTFUL[0] < chance < DOUBTFUL[1] and not cut_short:
            doubtful.add(upper)
    blocks = []
    for start in sorted(set(range(len(rows))) - set(following.values())):
        chain = [start]
        while chain[-1] in following:
            chain.append(following[chain[-1]])
        blocks.append(_block([rows[at] for at in chain], not doubtful.isdisjoint(chain)))
    return _in_reading_order(blocks)


def _are_cells(upper: int, lower: int, rows: list[Row], chances: dict[tuple[int, int], float]) -> bool:
    """Two short rows are cells of a table without rules if each has a cell close beside it, and those two are apart.

    So they are if a number stands in the lower row.
    """
    first, second = rows[upper], rows[lower]
    if chances[upper, lower] < DOUBTFUL[0] or max(row.right - row.left for row in (first, second)) > CELL * first.em:
        return False
    return any(
        (chance < UNLIKELY or any(QUANTITY.fullmatch(row.line.text) for row in (rows[below], second)))
        and _is_beside(first, rows[above])
        and _is_beside(second, rows[below])
        for (above, below), chance in chances.items()
    )


def _is_beside(row: Row, other: Row) -> bool:
    gap = max(other.left - row.right, row.left - other.right)
    return abs(other.baseline - row.baseline) < row.em / 6 and 0 < gap < CELL * row.em / 2 and not other.listed


def _is_cut_short(upper: Row, lower: Row) -> bool:
    """In the middle of a formula, before its own stop, or at the margin that two long Chinese rows both fill."""
    in_formula = RUNS_ON.search(upper.line.text) and lower.prose.startswith(UNREAD)
    justified = max(abs(upper.left - lower.left), abs(upper.right - lower.right)) < upper.em / 3
    full = justified and upper.right - upper.left > FULL_ROW * upper.em and is_wide(upper.line.text[-1])
    return bool(in_formula or full or CARRIES_ON.match(lower.line.text))


def _block(chain: list[Row], doubtful: bool) -> Block:
    text, lines = "", []
    objects: list[InlineObject] = []
    roles = {row.role for row in chain}
    role = next(role for role in (Role.ILLEGIBLE, Role.PROSE, Role.VERBATIM) if role in roles)
    for row in chain:
        row = _numbered(_as_object(row) if row.role is Role.VERBATIM else row, len(objects))
        text = unwrapped(text, row.line.text)
        start = len(text) - len(row.line.text)
        lines.append(replace(row.line, start=start))
        objects += [replace(each, start=start + each.start, end=start + each.end) for each in row.objects]
    return Block(lines, text, role, objects, chain[0].listed, chain[0].marker, chain[-1].leader, doubtful)


def _as_object(row: Row) -> Row:
    """A row that is all formula is one object. A number or a name is typeset with its sentence."""
    whole = InlineObject(0, len(row.line.text), 0.0, 1.0)
    return replace(row, line=replace(row.line, confidence=1.0), objects=[whole]) if row.objects else row


def _numbered(row: Row, before: int) -> Row:
    """An object that has no text gets its number, and one that has some loses its UNREAD marks."""
    old, text, done = row.line, "", 0
    centres: list[float] = []
    objects = []
    for number, each in enumerate(row.objects, before + 1):
        text, centres = text + old.text[done : each.start], centres + old.centres[done : each.start]
        own = [(old.text[at], old.centres[at]) for at in range(each.start, each.end) if old.text[at] != UNREAD]
        while own and " " in (own[0][0], own[-1][0]):
            own.pop(0 if own[0][0] == " " else -1)
        own = own or [(character, old.centres[each.start]) for character in placeholder(number)]
        objects.append(replace(each, start=len(text), end=len(text) + len(own)))
        text, centres, done = text + "".join(c for c, _ in own), centres + [place for _, place in own], each.end
    line = replace(old, text=text + old.text[done:], centres=centres + old.centres[done:])
    return replace(row, line=line, objects=objects)


def _in_reading_order(blocks: list[Block]) -> list[Block]:
    """Row by row, and from left to right within a row."""
    rows: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: block.box.top):
        if rows and block.box.top < rows[-1][0].box.top + 0.5 * block.line_height:
            rows[-1].append(block)
        else:
            rows.append([block])
    return [block for row in rows for block in sorted(row, key=lambda block: block.box.left)]
