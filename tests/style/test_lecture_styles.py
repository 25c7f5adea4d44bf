import numpy as np

from ktrans.contracts.style import FaceKind
from ktrans.style.lecture_styles import Measurement, settle

SANS, SERIF, EITHER = np.array([[0.9, 0.1, 0, 0, 0], [0.01, 0.99, 0, 0, 0], [0.4, 0.6, 0, 0, 0]])


def test_lines_that_measure_nearly_alike_take_one_style_and_a_heading_keeps_its_own():
    lines = [
        Measurement(size, kinds, "", length)
        for size, kinds, length in ((30, SANS, 20), (31, SANS, 12), (32.5, EITHER, 2), (36, SANS, 8))
    ]
    (first, second, short, heading), _ = settle(lines, [])
    assert first == second == short and first.kind is FaceKind.SANS and heading.size == 36


def test_a_later_slide_takes_the_lecture_s_style_unless_it_plainly_differs():
    (first,), known = settle([Measurement(30, SANS, "Carlito", 60)], [])
    (same, other), _ = settle([Measurement(30.6, EITHER, "", 5), Measurement(50, SERIF, "", 10)], known)
    assert (same.kind, same.family, same.size) == (first.kind, "Carlito", 30) and other.kind is FaceKind.SERIF
