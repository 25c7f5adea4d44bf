import numpy as np
import pytest

from ktrans.video.colour import BT601, BT709, ColourSpace


@pytest.mark.parametrize("weights", [BT601, BT709])
@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("bits", [8, 10])
def test_colours_come_back_from_the_planes(weights, full_range, bits):
    space = ColourSpace(weights, full_range, bits, (1, 1))
    rgb = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)
    samples = np.rint(space.yuv(rgb) * space.gain).clip(0, 2**bits - 1).astype(np.uint8 if bits == 8 else np.uint16)
    planes = [np.ascontiguousarray(samples[..., channel]) for channel in range(3)]
    assert np.abs(space.rgb(planes).astype(int) - rgb).max() <= 2
