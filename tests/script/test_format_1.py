"""Scripts as release 0.1.0 wrote them: `format_1.json` by the command, and `format_1.binpb` by its database."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ktrans.command.workspace import Workspace
from ktrans.contracts import wire
from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Script
from ktrans.contracts.style import FaceKind
from ktrans.script.file import load_script
from ktrans.settings import Settings
from lectures.slides import RED, Slide, Text
from tests.pipeline.rig import Rig, differs, found_at

FORMULA = Text("x² ≤ 1", 160, 270, 44, italic=True, kind=FaceKind.SERIF)
SLIDE = Slide(
    [
        Text("先检查*梯度*再继续", 140, 130, 40, bullet="•", stress=RED),
        Text("当", 100, 270, 44),
        FORMULA,
        Text("时收敛", 290, 270, 44),
    ]
)
HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "load",
    [lambda: load_script(HERE / "format_1.json"), lambda: wire.loads(Script, (HERE / "format_1.binpb").read_bytes())],
    ids=["file", "database"],
)
def test_it_renders_with_its_emphasis_its_formula_and_its_bullet(load, tmp_path):
    before, output = SLIDE.picture(), tmp_path / "out.png"
    Image.fromarray(before).save(tmp_path / "in.png")
    with Workspace(Settings()) as workspace:
        with workspace.pipeline(tmp_path / "in.png", output, lambda progress: None) as pipeline:
            pipeline.write(pipeline.redraw(replace(load(), source_digest=pipeline.medium.digest)), output)
        after, rig = np.array(Image.open(output)), Rig(workspace, tmp_path)
        red = Box.of_mask(np.abs(after.astype(int) - RED).max(axis=2) < 40)
        assert rig.read(after).startswith("checkthegradientfirstitconvergeswhen")
        assert rig.read(np.ascontiguousarray(after[red.grown(8).slices])) == "gradient"
    best, place = found_at(after, before[FORMULA.box(SLIDE.size).grown(2).slices])
    assert best > 0.97 and place.left > 400
    assert not differs(before, after, Box(0, 80, 130, 160)).any()
