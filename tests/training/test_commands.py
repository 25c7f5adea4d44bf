import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from ktrans.errors import InputError, ModelError, UsageError
from ktrans.inference.networks import GENERATOR
from ktrans.inference.onnx import OnnxSession
from ktrans.training import export, runs
from ktrans.training.synthesis.pairs import make_pair


@pytest.fixture(scope="module")
def trained(ktrans, corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for network in ("generator", "srnet"):
        ktrans("train", network, "--steps", 2, "--run", folder / network, "--corpus", corpus.folder)
    return folder


def figures(ktrans, corpus, folder, *arguments):
    ktrans("evaluate", *arguments, "--corpus", corpus.folder, "-o", folder)
    return json.loads(next(folder.glob("*.json")).read_text())


def test_serving_and_the_command_line_import_no_torch():
    code = (
        "import sys, ktrans.training.commands, ktrans.style.generator, ktrans.inference.triton, ktrans.inference.onnx;"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_training_writes_a_sheet_and_curves(trained):
    assert all(cv2.imread(str(trained / "generator" / name)).std() > 10 for name in ("sheet.png", "losses.png"))


def test_an_export_matches_torch_at_a_new_width_and_names_no_path(ktrans, trained, tmp_path):
    ktrans("export", trained / "generator", "--repository", tmp_path)
    weights, inputs = tmp_path / "generator/1/model.onnx", export.probe(GENERATOR, 5, 384)
    expected = export.TorchSession(runs.load_network(trained / "generator")[1]).run(inputs)
    for found, wanted in zip(OnnxSession(weights, "cpu").run(inputs), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-3)
    assert b"site-packages" not in weights.read_bytes() and b".py" not in weights.read_bytes()


def test_the_shipped_generator_beats_flat_type_on_effects(ktrans, corpus, tmp_path):
    rows = figures(ktrans, corpus, tmp_path, "--samples", 8)
    effects = {row["method"]: row for row in rows if row["subset"] == "with effects"}
    assert effects["generator"]["samples"] == 4
    assert effects["generator"]["LPIPS"] < effects["typeset"]["LPIPS"]
    assert effects["generator"]["read-back"] >= 0.75
    assert {"en to zh", "zh to en", "en to en", "zh to zh", "plain"} <= {row["subset"] for row in rows}


def test_runs_are_compared_on_real_crops(ktrans, corpus, trained, tmp_path):
    for number in range(2):
        cv2.imwrite(str(tmp_path / f"{number}.png"), make_pair(corpus, "test", number).style_crop[:, : 100 + number])
    options = ("--real", tmp_path, "--run", trained / "generator", "--run", trained / "srnet")
    generator, baseline = figures(ktrans, corpus, tmp_path / "out", *options)
    assert generator["samples"] == 2 and generator["FID (S-r)"] > 0
    assert baseline["read-back"] == 0  # Two steps teach it no glyph.


def test_the_reader_is_measured(ktrans, corpus, tmp_path):
    reader = figures(ktrans, corpus, tmp_path / "reader", "face_reader", "--samples", 40)[0]
    assert (reader["subset"], reader["samples"]) == ("all", 40) and reader["italic"] > 0.85


def test_what_cannot_work_is_refused_with_its_cause(ktrans, corpus, trained, tmp_path):
    with pytest.raises(ModelError, match="no checkpoint"):
        ktrans("export", tmp_path, "--repository", tmp_path)
    with pytest.raises(UsageError, match="not served"):
        ktrans("export", trained / "srnet", "--repository", tmp_path)
    with pytest.raises(UsageError, match="only to the generator"):
        ktrans("train", "srnet", "--ablation", "no-text")
    with pytest.raises(InputError, match="not a folder"):
        ktrans("evaluate", "--real", tmp_path / "absent", "--corpus", corpus.folder)
