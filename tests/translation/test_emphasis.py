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
