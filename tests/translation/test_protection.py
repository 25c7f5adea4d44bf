"""What is kept from a model, and which of its answers are refused."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.translation import Pair, Passage
from ktrans.translation import pieces
from ktrans.translation.glossary import Glossary
from ktrans.translation.guards import find_fault
from ktrans.translation.names import find_names
from ktrans.translation.tidying import tidy
from ktrans.translation.translator import TranslationUnit
from ktrans.translation.verbatim import find_literals, find_opaque, without_overlaps


def task(text):
    return TranslationUnit(Passage(text), without_overlaps(find_opaque(text, []) + find_literals(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://example.org/a?b=1.", ["https://example.org/a?b=1"]),
        ("Write to help@example.org or @course_team", ["help@example.org", "@course_team"]),
        ("Call read_file or open(path) on /etc/hosts", ["read_file", "open(path)", "/etc/hosts"]),
        ("先调用np.zeros再运行", ["np.zeros"]),
        ("It takes 3.5 ms and 16 GB with PyTorch", ["3.5 ms", "16 GB", "PyTorch"]),
        ("It converges if x² ≤ 1 holds", ["x² ≤ 1"]),
        ("Read and/or write the file(s), e.g. twice", []),
    ],
)
def test_addresses_code_quantities_and_formulas_are_fixed(text, expected):
    assert [fixed.rendering for fixed in task(text).fixed] == expected


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [
        ("Work by John von Neumann", "en", ["John von Neumann"]),
        ("Andrew Ng", "en", ["Andrew Ng"]),
        ("Dr. Green explains", "en", ["Green"]),
        ("Max Pooling and Ray Tracing", "en", []),
        ("May Overfit", "en", []),
        ("主讲人：高飞、欧阳明月", "zh", ["Gao Fei", "Ouyang Mingyue"]),
        ("張偉教授", "zh-Hant", ["Zhang Wei"]),
        ("陈述句", "zh", []),
        ("高级教授", "zh", []),
    ],
)
def test_names_are_told_from_terms(text, source, expected):
    assert [name.rendering for name in find_names(text, source, "de")] == expected


def test_a_term_is_found_as_a_whole_word_and_the_longest_wins():
    glossary = Glossary([Pair("rate", "Rate"), Pair("learning rate", "Lernrate"), Pair("art", "Kunst")])
    assert [term.rendering for term in without_overlaps(glossary.find("Learning-rates start at a rate"))] == [
        "Lernrate",
        "Rate",
    ]


@pytest.mark.parametrize(
    ("source", "answer", "fault"),
    [
        ("Summary", "Fazit Fazit Fazit", "repeats itself"),
        ("Summary", "Im Folgenden geben wir einen kurzen Überblick", "says much more"),
        ("The price rises whenever the demand grows faster than the supply", "Der Preis", "leaves out"),
        ("It takes 12 steps", "Es braucht 120 Schritte", "loses “12”"),
        ("Use 0.5 here", "Hier 0,5 nehmen", "loses “0.5”"),
        ("The price rises", "价格上涨", "in another language"),
        (
            "The price rises with the demand",
            "The price goes up when there is more of the demand",
            "in another language",
        ),
        ("The price rises", "The price rises.", "repeats the source"),
        ("Smile", "Lächeln ⁇", "cannot write"),
        ("Smile", "...", "is empty"),
    ],
)
def test_a_faulty_answer_is_named(source, answer, fault):
    assert fault in find_fault(task(source), answer, "en", "de")


@pytest.mark.parametrize(
    ("source", "answer", "target"),
    [("Rate", "Geschwindigkeit", "de"), ("Those who wait", "Die, die warten", "de"), ("Thank you", "谢谢", "zh")],
)
def test_a_sound_answer_passes(source, answer, target):
    assert find_fault(task(source), answer, "en", target) is None


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("总结", "summary.", "Summary"),
        ("Summary", "总结。", "总结"),
        ("For example:", "Zum Beispiel.", "Zum Beispiel:"),
        ("Cheap, but slow", "便宜, 但是慢", "便宜，但是慢"),
        ("a is constant", "A ist konstant", "a ist konstant"),
        ("It ends.", "Es endet.", "Es endet."),
    ],
)
def test_a_sentence_models_habits_are_undone(source, answer, expected):
    assert tidy(source, answer) == expected


def test_marks_around_the_words_never_reach_the_model():
    cut = pieces.cut(task("2. More heat → (much) faster! (why? 🤔)"))
    assert [piece.passage.text for piece in cut[1::2]] == ["More heat", "(much) faster!", "why?"]


def test_chinese_marks_become_western_ones_between_english_sentences():
    cut = pieces.cut(task("（见下一页）"))
    assert pieces.join([cut[0], "See the next page", cut[2]], spaced=True) == "(See the next page)"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*' ()"→*…。!-|#', "word", "Next", ". ", "1. ", "-3", "a_b", "x=1", "学习", "🤔"])).map(
        "".join
    )
)
def test_cutting_a_passage_loses_nothing(text):
    cut = pieces.cut(task(text))
    assert "".join(piece if isinstance(piece, str) else piece.passage.text for piece in cut) == text
