from importlib.resources import files

import cv2
import numpy as np
import pytest
import torch

from ktrans.training.evaluation.measures import Picture, Scorer, frechet_distance, inception_score
from ktrans.training.synthesis.capture import to_bytes
from ktrans.training.synthesis.pairs import make_pair

MILITARY_UNIFORM = 652  # In ImageNet's numbering.


@pytest.fixture(scope="module")
def scorer():
    return Scorer(torch.device("cpu"))


def test_fid_equals_its_textbook_form():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(60, 5)), random.normal(1, 2, (80, 5)) @ random.normal(size=(5, 5))
    first, second = np.cov(a.T), np.cov(b.T)
    root = np.sqrt(np.linalg.eigvals(first @ second).real).sum()
    expected = np.square(a.mean(0) - b.mean(0)).sum() + np.trace(first + second) - 2 * root
    assert frechet_distance(a, b) == pytest.approx(expected)


def test_inception_score_counts_the_classes_that_are_told_apart():
    assert inception_score(np.eye(4)) == pytest.approx(4)
    assert inception_score(np.full((4, 4), 0.25)) == pytest.approx(1)


def test_inception_knows_an_admiral_s_uniform(scorer):
    portrait = cv2.imread(str(files("matplotlib") / "mpl-data/sample_data/grace_hopper.jpg"), cv2.IMREAD_COLOR_RGB)
    assert scorer.describe(portrait)[1].argmax() == MILITARY_UNIFORM


def test_every_measure_worsens_with_blur(scorer, corpus):
    pair = make_pair(corpus, "test", 0)
    target = to_bytes(pair.target)
    images = [target, *(cv2.GaussianBlur(target, (0, 0), sigma) for sigma in (1, 3))]
    same, soft, smeared = scorer.score([Picture(image, pair.coverage) for image in images])
    assert 0 == same.lpips < soft.lpips < smeared.lpips
    assert 0 == same.colour_error < soft.colour_error < smeared.colour_error
    assert same.ssim > soft.ssim > smeared.ssim and soft.psnr > smeared.psnr
