"""Sorts a slide's blocks into the few styles that its lecture has, so that like lines are drawn alike."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ktrans.contracts.style import FaceKind, TextStyle

SIZE_ERROR = 0.045
"""As a share. Authors pick sizes that differ by twice this; measurements of a long line stray by less."""
SHORT_SIZE = 0.1
"""A line of one em is measured this much worse."""
WIDE_SLACK = 0.45
"""Of both. Chinese characters are an em wide in any face, so they are measured better."""
HAND_SIZE = 0.3
"""As a share: how far lines that a hand meant to be alike may differ."""
POSSIBLE = 0.03
"""The least chance that a block's own look leaves to a style's kind of face, for it to take that style."""
MOST_STYLES = 64
MOST_EVIDENCE = 6.0
"""In ems. More of one line says no more about its face, since its errors are all the same."""


@dataclass(frozen=True)
class Measurement:
    size: float
    kinds: np.ndarray
    """The chance of each FaceKind."""
    family: str
    length: float
    """In ems."""
    wide: bool = False
    light: bool = False


def settle(
    measured: list[Measurement], known: list[TextStyle], siblings: list[list[int]] | None = None
) -> tuple[list[TextStyle], list[TextStyle]]:
    """The style of each block, and the lecture's styles with this slide's. Each set of siblings gets one."""
    chosen: dict[int, TextStyle] = {}
    sets = siblings or [[at] for at in range(len(measured))]
    for group in _groups([_pooled([measured[at] for at in each]) for each in sets]):
        members = [at for each in group for at in sets[each]]
        style = _in_lecture(_pooled([measured[at] for at in members]), known)
        known = [each for each in known if replace(each, length=style.length) != style] + [style]
        chosen |= dict.fromkeys(members, style)
    return [chosen[at] for at in range(len(measured))], sorted(known, key=lambda each: -each.length)[:MOST_STYLES]


def _groups(measured: list[Measurement]) -> list[list[int]]:
    """The longest block that is left starts each. A short one may fit several, and then joins the nearest."""
    groups: list[list[int]] = []
    left = sorted(range(len(measured)), key=lambda at: -measured[at].length)
    while left:
        members = left[:1]
        for _ in range(3):
            pooled = _pooled([measured[at] for at in members])
            members = [at for at in left if at == left[0] or _misfit(measured[at], pooled) < 1]
        groups.append(members)
        left = [at for at in left if at not in members]
    pools = [_pooled([measured[at] for at in members]) for members in groups]
    nearest = {
        at: min(range(len(groups)), key=lambda group: _misfit(block, pools[group])) for at, block in enumerate(measured)
    }
    regrouped = ([at for at in nearest if nearest[at] == group] for group in range(len(groups)))
    return [members for members in regrouped if members]


def _misfit(block: Measurement, group: Measurement) -> float:
    """Under 1 if the block may be of the group's style."""
    slack = SIZE_ERROR + SHORT_SIZE / max(block.length, 1) ** 0.5 + 0.3 / block.size
    slack *= WIDE_SLACK if block.wide else 1
    slack = max(slack, HAND_SIZE * (list(FaceKind)[group.kinds.argmax()] is FaceKind.HAND))
    return float(abs(np.log(block.size / group.size)) / slack + (block.kinds[group.kinds.argmax()] <= POSSIBLE))


def _pooled(members: list[Measurement]) -> Measurement:
    lengths = np.array([each.length for each in members])
    kinds = np.average([each.kinds for each in members], axis=0, weights=np.minimum(lengths, MOST_EVIDENCE))
    families: Counter[str] = Counter()
    for each in members:
        families[each.family] += round(each.length) * bool(each.family) * (each.kinds.argmax() == kinds.argmax())
    sizes = np.array([each.size for each in members])
    middle = np.quantile(sizes, 0.5, weights=lengths, method="inverted_cdf")
    size = float(np.average(sizes, weights=lengths * (np.abs(sizes / middle - 1) < SHORT_SIZE)))
    family = next(iter(dict((+families).most_common(1))), "")
    light = bool(np.average([each.light for each in members], weights=lengths) > 0.5)
    return Measurement(size, kinds, family, float(lengths.sum()), all(each.wide for each in members), light)


def _in_lecture(group: Measurement, known: list[TextStyle]) -> TextStyle:
    """A lecture has one or two faces, whatever the size. The more it has shown of one, the likelier that is."""
    seen = np.array([sum(each.length for each in known if each.kind is kind) for kind in FaceKind])
    kind = list(FaceKind)[int(np.argmax(group.kinds * (seen + MOST_EVIDENCE)))]
    same_face = [each for each in known if each.kind is kind]
    own = group.family if kind is list(FaceKind)[group.kinds.argmax()] else ""
    family = next((each.family for each in same_face if each.family), own)
    slack = SIZE_ERROR / 2 + SHORT_SIZE / np.sqrt(max(group.length, 1))
    near = [each for each in same_face if abs(np.log(each.size / group.size)) < slack]
    if old := min(near, key=lambda each: abs(each.size - group.size), default=None):
        return replace(old, length=round(old.length + group.length, 1))
    return TextStyle(kind, family, round(group.size, 2), round(group.length, 1), group.light and kind is FaceKind.SANS)
