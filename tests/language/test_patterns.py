import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.language.patterns import ADDRESS, comment_start, find_formulas, is_verbatim


@pytest.mark.parametrize(
    "text",
    [
        "w = w − η · ∂L/∂w",
        "96.5%",
        "sin(x) + cos(y)",
        "https://example.org/notes",
        "@open_course",
        "loss.backward()",
        "for item in items:",
        "#include <stdio.h>",
        "int total = 0;",
        "python train.py --epochs=3",
        "apt-get update && apt-get upgrade",
        "<title>{$name}</title>",
        "十",
    ],
)
def test_formulas_code_numbers_and_addresses_are_verbatim(text):
    assert is_verbatim(text)


@pytest.mark.parametrize(
    "text",
    [
        "Summary",
        "Call fit() before you predict",
        "See https://example.org for more",
        "First we measure the error;",
        "Speed (in metres)",
        "if the loss rises, stop:",
        "数据路径: 本地/data",
        "当 x ≤ 1 时收敛",
    ],
)
def test_sentences_that_mention_them_are_prose(text):
    assert not is_verbatim(text)


def test_an_address_ends_before_the_words_that_follow_it():
    assert ADDRESS.findall("见https://example.org/a获取，或 example.org/b.") == [
        "https://example.org/a",
        "example.org/b",
    ]


@pytest.mark.parametrize(
    ("line", "comment"),
    [
        ("x += 1  # add one", "add one"),
        ("free(p); // 释放内存", "释放内存"),
        ("#include <a.h>", None),
        ("We are the #best team", None),
    ],
)
def test_a_comment_starts_after_its_marker(line, comment):
    start = comment_start(line)
    assert (None if start is None else line[start:]) == comment


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("It converges when x² ≤ 1, as a rule", ["x² ≤ 1"]),
        ("Assume X ∈ Rm×n, y ∈ Rm holds", ["X ∈ Rm×n, y ∈ Rm"]),
        ("A short list, I think", []),
        ("当 α = 0.1 时收敛", ["α = 0.1"]),
    ],
)
def test_inline_formulas_are_found_without_their_neighbours(text, formulas):
    assert [text[found.start : found.end] for found in find_formulas(text, [1.0] * len(text))] == formulas


@settings(derandomize=True, deadline=None)
@given(st.text("aAxI1 =≤(),.当the", max_size=30), st.randoms(use_true_random=False))
def test_formulas_never_overlap_or_leave_the_text(text, random):
    found = find_formulas(text, [random.random() for _ in text])
    edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
    assert edges == sorted(edges) and all(each.start < each.end for each in found)
