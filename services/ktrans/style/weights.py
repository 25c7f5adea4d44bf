"""Tells the bold words from the regular ones among all the words of one kind of face."""

import numpy as np

from ktrans.language.writing import is_wide
from ktrans.style.emphasis import Word, share_of_bold, steady

OTHER_WEIGHT = 1.1
"""The least ratio of stroke widths. Bold is 1.4 to 1.8 times as thick, but blur brings the two much closer."""
SCATTER = 0.05
"""Of the logarithm of a word's stroke width, round the border between the weights."""
STROKES_SAY = 0.65
"""Against the segmenter's, once the strokes are known to be of two widths."""
PLAIN_RATIO, PLAIN_STROKES_SAY = 1.33, 0.85
"""Strokes that fall into two groups this far apart need no support from the segmenter."""
SOME_SUPPORT = 0.15
"""By how much the segmenter's chance of bold must be higher for a lead-in. Dense characters seem thicker too."""
STURDY = 1.2
"""Against our regular face's strokes. Other regular faces stay under this."""
SURE = 0.25, 0.7
"""Chances of bold, beyond which a group is taken to be regular, and bold."""
LEAST_LENGTH = 1.0
"""In ems, of each weight."""
FEW_STROKES = frozenset("一二三十丁")
"""In Song, level strokes are as thin in bold as in regular, so these characters show no weight."""


def find_bold(blocks: list[list[Word]], priors: list[float], regular: list[float]) -> list[list[bool]]:
    """For each block's words. `priors` are the chances from the style reader and the strokes, one for each block.

    `regular` is the stroke width of our regular face at each block's size and softness.

    A face's own weight is hard to name, but two weights side by side are easy to tell apart. So words differ only if
    their strokes do, and otherwise all follow the majority.
    """
    words, counts = [word for block in blocks for word in block], list(map(len, blocks))
    lengths = np.array([word.length * (1e-3 if word.text in FEW_STROKES else 1) for word in words])
    said, owners = np.array([word.bold for word in words]), np.repeat(range(len(blocks)), counts)
    pooled = (said + np.repeat(priors, counts)) / 2
    widths = np.log([word.stroke for word in words] / np.repeat(regular, counts))
    wide = np.array([is_wide(word.text) for word in words])
    in_wide = np.isin(owners, owners[wide])
    chances = np.zeros(len(words))
    for script in (script for script in (wide, ~in_wide) if script.any()):
        split = _two_weights(widths[script], said[script], pooled[script], lengths[script])
        chances[script] = np.average(pooled[script], weights=lengths[script]) > 0.5 if split is None else split
    # Latin letters in a Chinese line come from another face, which may simply be sturdier.
    for at in np.flatnonzero(in_wide & ~wide):
        own = np.flatnonzero(wide & (owners == owners[at]))
        nearest = own[np.argmin(np.abs(own - at))]
        chances[at] = said[at] if abs(said[at] - said[nearest]) > SURE[1] else chances[nearest]
    ends = np.cumsum(counts)[:-1]
    bold = [steady(*pair) for pair in zip(np.split(chances, ends), np.split(lengths, ends), strict=True)]
    return [_with_lead_in(block, own) for block, own in zip(blocks, bold, strict=True)]


def _with_lead_in(words: list[Word], bold: list[bool]) -> list[bool]:
    """Within one line, size and blur are the same, so a lead-in can be told from the rest more finely."""
    if not words or any(bold):
        return bold
    line = words[0].crop.line
    colon = line.start + max(line.text.find(":"), line.text.find("："))
    wide = [word for word in words if is_wide(word.text) and word.text not in FEW_STROKES]
    sides = [[word for word in wide if (word.range.start < colon) == first] for first in (True, False)]
    if min(map(len, sides)) < 2:
        return bold
    lead, rest = (np.median([word.stroke for word in side]) for side in sides)
    if lead < OTHER_WEIGHT * rest or share_of_bold(sides[0]) - share_of_bold(sides[1]) < SOME_SUPPORT:
        return bold
    return [word.range.start < colon for word in words]


def _two_weights(widths: np.ndarray, said: np.ndarray, pooled: np.ndarray, lengths: np.ndarray) -> np.ndarray | None:
    """Each word's chance of being the bolder; None unless the words that look bold do have thicker strokes."""
    sides = [lengths * side**2 + 1e-9 for side in (said, 1 - said)]
    heavy, light = (np.average(widths, weights=side) for side in sides)
    least = min(float(side.sum()) for side in sides)
    if least >= LEAST_LENGTH and heavy - light >= np.log(OTHER_WEIGHT) + 2 * SCATTER / least:
        thick = (1 + np.tanh((widths - (heavy + light) / 2) / SCATTER / 2)) / 2
        return STROKES_SAY * thick + (1 - STROKES_SAY) * (said + pooled) / 2
    thick = _plainly_thicker(widths, lengths)
    if thick is not None and _is_bold_beside_regular(thick, widths, pooled, lengths):
        return PLAIN_STROKES_SAY * thick + (1 - PLAIN_STROKES_SAY) * said
    return None


def _is_bold_beside_regular(thick: np.ndarray, widths: np.ndarray, pooled: np.ndarray, lengths: np.ndarray) -> bool:
    """Two groups may also be a light face and a regular one, or two bold ones."""
    heavy, light = (np.average(pooled[side], weights=lengths[side]) for side in (thick, ~thick))
    sturdy = np.average(widths[thick], weights=lengths[thick]) > np.log(STURDY)
    return bool((sturdy or heavy > SURE[0]) and light < SURE[1])


def _plainly_thicker(widths: np.ndarray, lengths: np.ndarray) -> np.ndarray | None:
    """Which words are in the thicker of two groups, by k-means; None unless the groups are plainly apart."""
    border = (widths.min() + widths.max()) / 2
    for _ in range(5):
        thick = widths > border
        if min(lengths[thick].sum(), lengths[~thick].sum()) < 1.5 * LEAST_LENGTH:
            return None
        heavy, light = (np.average(widths[side], weights=lengths[side]) for side in (thick, ~thick))
        border = (heavy + light) / 2
    return thick if heavy - light > np.log(PLAIN_RATIO) else None
