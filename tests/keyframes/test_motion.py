import numpy as np
import pytest

from ktrans.contracts.geometry import Box
from ktrans.keyframes.motion import MotionDetector
from ktrans.video.colour import BT709, ColourSpace


@pytest.mark.parametrize(("width", "height", "step"), [(640, 360, 2), (854, 480, 2), (321, 243, 1), (1920, 1080, 2)])
def test_a_spot_anywhere_changes_the_cells_under_it_and_no_others(width, height, step):
    random = np.random.default_rng(width)
    blank = [np.full((height // each, width // each), 128, np.uint8) for each in (1, step, step)]
    colour = ColourSpace(BT709, False, 8, (step, step))
    corners = [(0, 0), (width - 6, height - 6), *random.integers(0, (width - 6, height - 6), (10, 2)).tolist()]
    for left, top in corners:
        detector, spot = MotionDetector(blank, colour), Box(left, top, left + 6, top + 6)
        luma = blank[0].copy()
        luma[spot.slices] = 255
        assert detector.changed_cells(blank) is None
        changed = Box.of_mask(detector.changed_cells([luma, *blank[1:]]))
        assert changed.area and changed == changed & detector.grid.cells(spot)
        assert detector.changed_cells([luma, *blank[1:]]) is None
