import pytest

from ktrans.ocr.spelling import respelt


def read(text, at, second):
    """As if the recogniser had hesitated at one place."""
    confidences = [0.8 if index == at else 1.0 for index in range(len(text))]
    return respelt(text, confidences, lambda index, character: 0.2 * (index == at and character == second))


@pytest.mark.parametrize(
    ("text", "at", "second", "expected"),
    [("Reiect it", 2, "j", "Reject it"), ("is ighored", 5, "n", "is ignored"), ("the APl", 6, "I", "the API")],
)
def test_a_second_choice_that_makes_a_word_wins(text, at, second, expected):
    assert read(text, at, second) == expected


@pytest.mark.parametrize(
    ("text", "at", "second"),
    [("the form", 5, "a"), ("Reiect it", 2, "x"), ("my_goow", 4, "r"), ("shouldn't", 6, "s"), ("Reiect it", 7, "j")],
)
def test_a_word_a_name_in_code_and_a_sure_letter_stand(text, at, second):
    assert read(text, at, second) == text
