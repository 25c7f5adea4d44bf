from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.geometry import Box, merge_touching
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.plane import Plane

boxes = st.builds(lambda x, y, w, h: Box(x, y, x + w, y + h), *[st.integers(-50, 50)] * 2, *[st.integers(1, 40)] * 2)


@settings(derandomize=True)
@given(st.lists(boxes, max_size=8))
def test_merged_boxes_cover_all_and_do_not_overlap(given_boxes):
    merged = merge_touching(given_boxes)
    assert all(any(box == box & whole for whole in merged) for box in given_boxes)
    assert not any(one.touches(other) for one, other in combinations(merged, 2))


@settings(derandomize=True)
@given(boxes, st.floats(-3.14, 3.14))
def test_a_box_laid_level_and_put_back_is_still_covered(box, angle):
    plane = Plane(angle)
    assert box == box & plane.picture_box(plane.level_box(box))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(1, 70), st.integers(1, 70), st.integers(0, 1000))
def test_a_fill_keeps_known_pixels_and_stays_within_their_range(width, height, seed):
    random = np.random.default_rng(seed)
    image, known = random.integers(0, 256, (height, width, 3), np.uint8), random.random((height, width)) < 0.1
    known[0, 0], image[known] = True, 100
    image[0, 0] = 120
    filled = smooth_fill(image, known)
    assert np.array_equal(filled[known], image[known])
    assert filled.min() > 99.5 and filled.max() < 120.5
