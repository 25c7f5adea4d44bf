"""Finds the blocks that their places show to be of one style: the items of a list, and the cells of a row."""

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.style.alignment import FLUSH, SIBLING_REACH
from ktrans.style.lecture_styles import SHORT_SIZE, WIDE_SLACK, Measurement

ITEMS, OTHERS = 0.28, 0.09
"""As shares: how far the measured sizes may differ among flush items with markers, and among other siblings."""
BESIDE = 15
"""In ems."""


def find_siblings(measured: list[Measurement], areas: list[Box], listed: list[bool]) -> list[list[int]]:
    """Every block is in one set. The longest starts each, so that sizes cannot drift along a chain."""
    left, top, right, bottom = np.reshape([(a.left, a.top, a.right, a.bottom) for a in areas], (-1, 4)).T
    sizes, marked = np.array([each.size for each in measured]), np.array(listed, bool)
    short = np.array([SHORT_SIZE / np.sqrt(max(each.length, 1)) for each in measured])
    slack = np.where([each.wide for each in measured], WIDE_SLACK, 1)
    free, sets = np.ones(len(measured), bool), []
    for first in sorted(range(len(measured)), key=lambda at: -measured[at].length):
        if not free[first]:
            continue
        members, size, free[first] = [first], sizes[first], False
        apart = np.abs(np.log(sizes / size)) / slack
        for at in members:
            reach = (SIBLING_REACH if marked[at] else 1) * size
            flush = (np.abs(left - left[at]) < FLUSH * size + 1) & (marked == marked[at])
            flush &= np.maximum(top - bottom[at], top[at] - bottom) < reach
            level = np.abs(top + bottom - top[at] - bottom[at]) / 2 < FLUSH * size
            level &= np.maximum(left - right[at], left[at] - right) < BESIDE * size
            joining = free & (flush & marked & (apart < ITEMS) | (flush | level) & (apart < OTHERS + short))
            members += np.flatnonzero(joining).tolist()
            free &= ~joining
        sets.append(members)
    return sets
