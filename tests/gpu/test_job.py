"""Needs a running Triton, named by KTRANS_TRITON."""

import numpy as np

from ktrans.settings import Settings
from tests.inference.job import make_lecture, pixels, translate


def test_a_job_through_triton_looks_as_it_does_on_the_cpu(tmp_path):
    address = Settings().triton
    assert address, "start Triton as docs/triton.md says, and set KTRANS_TRITON"
    lecture = make_lecture(tmp_path)
    served, local = translate(lecture, "served", triton=address), translate(lecture, "local", triton="", device="cpu")
    # FP16 may move a box by a pixel, so the two need only be far closer to each other than to the source.
    assert np.abs(served - local).mean() < np.abs(local - pixels(lecture)).mean() / 5
