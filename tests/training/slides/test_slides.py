"""Chromium draws slides with the test corpus's few fonts."""

import json

import numpy as np
import pytest
import torch

from ktrans.contracts.text import Label
from ktrans.training import runs
from ktrans.training.recipe import Network, Recipe
from ktrans.training.slides import draw, truth


def test_the_truth_lies_on_the_picture_s_ink_and_within_its_line(drawn):
    slides = [truth.load(path) for path in truth.slide_files(drawn.slides("train"))]
    for slide in slides:
        edges = np.abs(np.diff(slide.picture.astype(int), axis=1, append=0)).max(axis=2)
        glyphs = (slide.coverage > 128) & (slide.labels == Label.PROSE.value)
        assert edges[glyphs].mean() > 3 * edges[slide.labels == 0].mean()
        assert (slide.owners[glyphs] > 0).mean() > 0.97
        for number, line in enumerate(slide.lines, 1):
            rows = np.nonzero(glyphs & (slide.owners == number))[0]
            assert not rows.size or abs(np.median(rows) - (line.baseline - 0.3 * line.em)) < 0.4 * line.em
    assert {Label.MATHS.value, Label.MARKER.value, Label.OTHER.value} <= {
        *np.unique([slide.labels for slide in slides])
    }


def test_a_number_fixes_a_slide(drawn):
    with draw.open_renderer(drawn) as renderer:
        again = renderer.draw("train", 3)
    assert again.lines == truth.load(truth.slide_files(drawn.slides("train"))[3]).lines


@pytest.mark.parametrize(("network", "loss"), [(Network.SEGMENTER, "ink"), (Network.JOINER, "joined")])
def test_each_network_learns_a_batch(drawn, network, loss):
    task = runs.build_task(Recipe(network=network, steps=12), drawn)
    batch = torch.utils.data.default_collate([task.sample(number) for number in range(4)])
    losses = [task.learn(batch)[loss].item() for _ in range(12)]
    assert losses[-1] < 0.9 * losses[0]


def test_the_shipped_networks_are_measured(ktrans, drawn, tmp_path):
    for network in ("segmenter", "joiner"):
        ktrans("evaluate", network, "--corpus", drawn.folder, "-o", tmp_path)
    labels = {row["answer"]: row for row in json.loads((tmp_path / "segmenter.json").read_text())}
    assert min(labels["prose"]["precision"], labels["prose"]["recall"]) > 0.9
    assert json.loads((tmp_path / "joiner.json").read_text())[0]["right"] > 0.9
