import tomllib
from collections import Counter
from importlib.resources import files

import numpy as np
import pytest

from ktrans.errors import ModelError
from ktrans.training.synthesis.corpus import LANGUAGES, Corpus
from ktrans.training.synthesis.crops import make_crop
from ktrans.training.synthesis.pairs import DIRECTIONS, make_pair
from ktrans.training.synthesis.text_effects import PALETTE


def test_a_number_always_gives_the_same_sample(corpus):
    first, other, again = (make_pair(corpus, "train", number) for number in (7, 8, 7))
    assert np.array_equal(first.style_crop, again.style_crop) and np.array_equal(first.target, again.target)
    assert not np.array_equal(first.target, other.target)
    assert np.array_equal(make_crop(corpus, "test", 3).image, make_crop(corpus, "test", 3).image)


def test_the_test_set_holds_each_direction_with_and_without_effects(corpus):
    pairs = [make_pair(corpus, "test", number) for number in range(16)]
    expected = {(direction, effects): 2 for direction in DIRECTIONS for effects in (False, True)}
    assert Counter((pair.direction, pair.has_effects) for pair in pairs) == expected
    assert all(pair.text.isascii() == (pair.direction[1] == "en") for pair in pairs)
    assert any(len(pair.text) != len(pair.source_text) for pair in pairs)


def test_the_test_set_keeps_its_words_faces_and_photographs_to_itself(corpus):
    train, test = corpus.parts["train"], corpus.parts["test"]
    for language in LANGUAGES:
        assert test.words[language] and not set(train.words[language]) & set(test.words[language])
    catalogue = tomllib.loads(files("ktrans.training.synthesis").joinpath("catalogue.toml").read_text())
    trained, tested = (
        {family for language in LANGUAGES for families in catalogue[split][language].values() for family in families}
        | set(catalogue[split]["photos"])
        for split in ("train", "test")
    )
    assert tested and not trained & tested


def test_plain_ink_has_its_labelled_colour_and_leaves_the_background_alone(corpus):
    pairs = (make_pair(corpus, "test", number) for number in range(0, 20, 2))
    pair = next(pair for pair in pairs if not pair.effects.blur)
    assert len(np.unique(PALETTE, axis=0)) == 50
    assert np.abs(pair.target[pair.coverage > 0.99] - PALETTE[pair.effects.colour_number]).max() < 0.1
    assert np.array_equal(pair.target[pair.coverage == 0], pair.background[pair.coverage == 0])


def test_a_folder_that_is_no_corpus_is_refused(tmp_path):
    with pytest.raises(ModelError, match="make corpus"):
        Corpus(tmp_path)
