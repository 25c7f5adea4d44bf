import pytest

from ktrans.contracts.text import TextRange
from ktrans.translation.emphasis import find_by_dictionary


@pytest.mark.parametrize(
    ("text", "phrase", "translation", "wanted"),
    [
        ("换句话说，矩阵是一张表", "换句话说", "In other words, a matrix is a table", "In other words"),
        ("资源的所有者，负责创建", "资源的所有者", "The resource's owner, who creates it", "The resource's owner"),
    ],
)
def test_an_emphasised_clause_stays_one_whole_clause(text, phrase, translation, wanted):
    found = find_by_dictionary(text, TextRange(0, len(phrase)), translation, from_chinese=True)
    assert translation[found.start : found.end] == wanted


@pytest.mark.parametrize(
    ("text", "phrase", "translation", "wanted"),
    [
        (
            "对房子的存在与处置负责",
            "存在与处置",
            "Responsible for the house's existence and upkeep",
            "existence and upkeep",
        ),
        ("It can time multiplex the threads", "time multiplex", "它可以在线程间分时复用", "分时复用"),
        ("[High-High] Clusters of high values", "High-High", "[高-高] 高值的聚集", "高-高"),
    ],
)
def test_emphasis_ends_with_a_whole_word_and_stays_in_its_brackets(text, phrase, translation, wanted):
    span = TextRange(text.index(phrase), text.index(phrase) + len(phrase))
    found = find_by_dictionary(text, span, translation, from_chinese=not text.isascii())
    assert translation[found.start : found.end] == wanted
