import cv2
import numpy as np
import pytest

from ktrans.settings import Settings
from ktrans.style.generator import Generator
from tests.inference.lettering import crop, outlined, typeset


@pytest.fixture(scope="module")
def generator():
    return Generator(Settings())


def distance_from_glyphs(flat):
    return cv2.distanceTransform((flat[..., 3] < 128).astype(np.uint8), cv2.DIST_L2, 5)


def colour_error(pixels, colour):
    return np.abs(np.median(pixels[:, :3], axis=0) - colour).max()


def test_an_outline_and_its_colours_are_carried_to_new_text(generator):
    flat = typeset("Spanning")
    painted, distance = generator.paint(outlined(), flat), distance_from_glyphs(flat)
    assert painted.shape == flat.shape
    assert colour_error(painted[flat[..., 3] == 255], (255, 230, 40)) < 40
    assert colour_error(painted[distance == 2], (170, 0, 0)) < 50
    assert np.median(painted[distance == 2, 3]) > 200
    assert painted[distance > 10, 3].max() < 8


def test_a_plain_source_gives_plain_text(generator):
    flat = typeset("Spanning")
    painted = generator.paint(crop(typeset("Graph theory", colour=(20, 60, 160))), flat)
    assert colour_error(painted[flat[..., 3] == 255], (20, 60, 160)) < 15
    assert np.abs(painted[..., 3] / 255 - flat[..., 3] / 255).mean() < 0.02


def test_a_long_line_has_no_seam(generator):
    word = typeset("Hqn", em=46)
    painted = generator.paint(outlined(), np.tile(word, (1, 30, 1)))
    repeats = np.stack(np.split(crop(painted).astype(float), 30, axis=1))
    assert painted.shape[1] > 3000
    assert np.abs(repeats - repeats.mean(0)).mean((1, 2, 3)).max() < 3


def test_large_text_keeps_the_edges_of_its_font(generator):
    flat = typeset("Edge", em=300)
    painted = generator.paint(crop(typeset("Graph theory")), flat)
    soft, typeset_soft = (((image[..., 3] > 50) & (image[..., 3] < 205)).sum() for image in (painted, flat))
    assert soft < 1.5 * typeset_soft


def test_a_word_in_a_second_colour_keeps_it(generator):
    plain, stressed = typeset("Spanning"), typeset("pl", colour=(0, 150, 0))
    painted = generator.paint(outlined(), np.hstack([plain, cv2.resize(stressed, (60, len(plain)))]))[:, -60:]
    assert colour_error(painted[cv2.resize(stressed, (60, len(plain)))[..., 3] == 255], (0, 150, 0)) < 30


@pytest.mark.parametrize("shape", [(1, 1), (3, 400), (200, 2)])
def test_odd_pictures_come_back_at_their_own_size(generator, shape):
    blank, solid = (np.full((*shape, 4), level, np.uint8) for level in (0, 255))
    assert np.array_equal(generator.paint(outlined(), blank), blank)
    assert generator.paint(solid[..., :3], solid).shape == solid.shape
