"""With t5-small, which is downloaded and converted once."""

import pytest

from ktrans.contracts.translation import Origin, Passage
from ktrans.errors import ModelError
from tests.translation.desk import Desk, emphasised, spans, stressed

MODEL = "google-t5/t5-small"


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("t5"), MODEL)


def test_a_one_word_title_gets_one_word(t5):
    response = t5.slide(["Summary", "Introduction", "EXAMPLES", "Results"], "de")
    assert response.model == MODEL
    assert [len(translation.text.split()) for translation in response.translations] == [1] * 4
    assert all(translation.text.isalpha() for translation in response.translations)
    assert response.translations[0].text == "Zusammenfassung"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("The model needs 3.5 GB and answers in 0.25 ms", ["3.5 GB", "0.25 ms"]),
        ("Read the guide at https://example.org/first-steps today", ["https://example.org/first-steps"]),
        ("Call load_table() before you use print(value)", ["load_table()", "print(value)"]),
        ("Follow @open_school for news", ["@open_school"]),
        ("A lecture by William Brown", ["William Brown"]),
        ("The rule holds for α ≤ β → ✓", ["α ≤ β", "→ ✓"]),
    ],
)
def test_numbers_addresses_code_and_names_come_through_unchanged(t5, text, kept):
    translation = t5.one(text, "de")
    assert translation.origin is Origin.MODEL
    assert [part for part in kept if part in translation.text] == kept


def test_a_marked_formula_comes_through_unchanged(t5):
    text = "The area is side · side for every square"
    translation = t5.one(Passage(text, protected=spans(text, "side · side")), "de")
    assert "side · side" in translation.text
    assert "Fläche" in translation.text


def test_a_term_has_one_rendering_on_twenty_slides_of_two_videos(t5, tmp_path):
    frames = ["The {} is too high", "Choosing the {}", "A small {} is safe", "What is a good {}?", "Double the {}"]
    frames += ["{} and accuracy", "Step 2: lower the {}", "Why the {} matters", "We change the {} later", "Our {}"]
    found = [
        video.one(frame.format(term), "de", glossary={"learning rate": "Schrittweite"})
        for video, term in [(t5, "learning rate"), (Desk(tmp_path, MODEL), "Learning Rate")]
        for frame in frames
    ]
    assert [translation.text for translation in found if "Schrittweite" not in translation.text] == []


def test_the_memory_wins_and_every_sentence_is_translated(t5):
    texts = t5.texts(["Summary", "The water is cold. The house is big."], "de", memory={"Summary": "Fazit"})
    assert texts == ["Fazit", "Das Wasser ist kalt. Das Haus ist groß."]


def test_emphasis_follows_words_that_move(t5):
    translation = t5.one(stressed("We must measure the temperature today", "measure", "temperature"), "de")
    assert emphasised(translation) == ["messen", "Temperatur"]


def test_a_pair_that_the_model_lacks_is_refused(t5):
    with pytest.raises(ModelError, match="does not translate English to Spanish"):
        t5.one("Summary", "es")
