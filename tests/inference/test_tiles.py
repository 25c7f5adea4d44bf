import numpy as np
import pytest

from ktrans.inference.networks import GENERATOR
from ktrans.inference.tiles import run_tiled


class Drifting:
    """Gives its input back, one level brighter in each later tile."""

    def run(self, inputs):
        count, *_, self.width = inputs["content"].shape
        return [inputs["content"] + np.arange(count)[:, None, None, None], inputs["style"]]


@pytest.mark.parametrize("width", [1, 256, 257, 1024, 1025, 1921, 5000])
def test_tiles_have_a_served_width_and_fade_into_each_other(width):
    session, picture = Drifting(), np.random.default_rng(0).random((1, 2, width), np.float32)
    output, (style,) = run_tiled(session, GENERATOR, {"content": picture}, {"style": np.arange(3)})
    drift = (output - picture)[0, 0]
    assert session.width in GENERATOR.widths and style.tolist() == [0, 1, 2]
    assert np.abs(np.diff(drift, prepend=0)).max() < 0.02
