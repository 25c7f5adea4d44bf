from itertools import combinations, pairwise
from random import Random

import numpy as np
import pytest

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.style import Alignment, Colour, FaceKind, Pen, Style, Subject
from ktrans.contracts.text import Block, Line, Segmentation
from ktrans.contracts.translation import Translation
from ktrans.imaging.labels import pack
from ktrans.style.layout import lay_out
from ktrans.style.obstacles import ObstacleMap
from ktrans.style.paragraph import Paragraph
from lectures.slides import FONTS

PICTURE = Box(0, 0, 960, 540)
WORDS = ["a", "of", "the", "model", "learns", "gradient", "optimisation", "rate"]


def subject(area, size, alignment, text):
    quad = [Point(*corner) for corner in area.corners.tolist()]
    nothing = Segmentation(
        quad, pack(np.zeros((64, 8), np.uint8), np.zeros(8), np.zeros(8)), size, 0.85, [1, 0, 0, 0, 0]
    )
    block = Block([Line(quad, "x", 1, [0.5], segmentation=nothing)], "x")
    style = Style(FaceKind.SANS, size, Pen(Colour(0, 0, 0)), area, area.top + 0.85 * size, 1.2, alignment)
    return Subject(block, [0], style, Translation(text) if text else None)


def random_slide(random):
    """Two columns of lines, of which some stay, and perhaps a picture."""
    still, subjects = np.full((PICTURE.height, PICTURE.width, 3), 255, np.uint8), []
    shape = Box(random.randrange(300, 700), random.randrange(100, 400), 940, 520) if random.random() < 0.5 else None
    if shape:
        still[shape.slices] = 60
    for left in (50, 500):
        top, size, alignment = random.randrange(30, 150), random.choice((20, 28)), random.choice(list(Alignment))
        for _ in range(random.randint(1, 6)):
            width = random.randrange(2, 12) * size
            start = (
                left
                + {Alignment.LEFT: 0, Alignment.CENTRE: (380 - width) // 2, Alignment.RIGHT: 380 - width}[alignment]
            )
            area = Box(start, top, start + width, top + size)
            if area.bottom < 520 and not (shape and area.grown(6).touches(shape)):
                words = random.choices(WORDS, k=round(width / size * random.uniform(0.2, 0.8)) + 1)
                subjects.append(subject(area, size, alignment, " ".join(words) * (random.random() < 0.85)))
            top += round(size * random.choice((1.3, 1.6, 2.5)))
    return still, subjects, shape


@pytest.mark.parametrize("seed", range(60))
def test_no_translation_leaves_the_picture_covers_anything_or_changes_places(seed):
    still, subjects, shape = random_slide(Random(seed))
    paragraphs = {
        at: Paragraph(FONTS, each.style, each.translation.text, [], "en")
        for at, each in enumerate(subjects)
        if each.translation
    }
    layouts = lay_out(ObstacleMap([still], subjects), subjects, paragraphs, set())
    taken = [(layouts[at].box if at in layouts else each.style.area).grown(-3) for at, each in enumerate(subjects)]
    assert all(box == box & PICTURE and not (shape and box.touches(shape)) for box in taken)
    assert not any(first.touches(second) for first, second in combinations(taken, 2))
    for upper, lower in pairwise(range(len(subjects))):
        if subjects[upper].style.area.top < subjects[lower].style.area.top and (
            subjects[upper].style.area.left < 450
        ) == (subjects[lower].style.area.left < 450):
            assert taken[upper].bottom < taken[lower].bottom
    assert len(layouts) >= 0.7 * len(paragraphs) - 1
