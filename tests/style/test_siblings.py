from random import Random

import numpy as np
import pytest

from ktrans.contracts.geometry import Box
from ktrans.style.lecture_styles import Measurement, settle
from ktrans.style.siblings import find_siblings

SANS = np.array([1.0, 0, 0, 0, 0])


def test_flush_items_take_one_size_though_one_is_measured_badly_and_a_deeper_level_keeps_its_own():
    sizes, lefts = (30, 30.5, 35, 29.5, 25), (80, 80, 81, 80, 130)
    measured = [Measurement(size, SANS, "", 10) for size in sizes]
    areas = [Box(left, 100 + 50 * row, 500, 130 + 50 * row) for row, left in enumerate(lefts)]
    styles, _ = settle(measured, [], find_siblings(measured, areas, [True] * 5))
    assert [round(style.size) for style in styles] == [30, 30, 30, 30, 25]


@pytest.mark.parametrize("seed", range(20))
def test_every_block_is_in_one_set_and_no_set_spans_a_heading_and_its_body(seed):
    random = Random(seed)
    measured = [Measurement(random.uniform(15, 60), SANS, "", random.uniform(1, 20)) for _ in range(25)]
    areas = [Box(0, 0, 200, 30).moved(random.choice((50, 400)), 35 * random.randrange(12)) for _ in measured]
    sets = find_siblings(measured, areas, [random.random() < 0.5 for _ in measured])
    assert sorted(at for members in sets for at in members) == list(range(25))
    assert all(0.75 < measured[at].size / measured[members[0]].size < 1.33 for members in sets for at in members)
