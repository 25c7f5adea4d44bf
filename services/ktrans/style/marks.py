"""Notices when the lecturer marks a block by pen after it has appeared."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Subject
from ktrans.imaging.pixels import strongest

NEW_INK = 60
"""Levels."""
NEAR = 0.35
"""In line heights round the block."""
STROKE = 1.5
"""In line heights. A pointer is shorter."""


def is_marked(stills: list[np.ndarray], subject: Subject, neighbours: list[Box]) -> bool:
    line_height = subject.block.line_height
    box = subject.block.box.grown(NEAR * line_height) & Box.of(stills[0])
    first, last = (stills[subject.stills[at]][box.slices] for at in (0, -1))
    if len(subject.stills) < 2 or not box.area:
        return False
    new = strongest(cv2.absdiff(first, last)) > NEW_INK
    for neighbour in neighbours:
        new[(neighbour & box).within(box).slices] = False
    stats = cv2.connectedComponentsWithStats(new.view(np.uint8))[2][1:]
    return any(width > STROKE * line_height and area < 0.4 * line_height * width for _, _, width, _, area in stats)
