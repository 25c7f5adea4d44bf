import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.text import DoubtKind
from ktrans.contracts.translation import Origin, Pair, Translation
from ktrans.translation.memory import Memory
from tests.translation.desk import kinds, spans

TO_CHINESE = {
    "Chapter 3": "第三章",
    "From step 2 to step 5": "到第5步，从第2步开始",
    "Prices increase when supply is short": "供给不足时价格上涨",
    "The method is stable for typical inputs": "该方法对典型输入是稳定的",
    "It converges if the sum is now bounded": "若和有界则收敛",
    "• Load the data": "• 读取数据",
    "Check the result.": "检查结果。",
    "Then save it.": "然后保存。",
    "Cat": "猫",
    "The bound holds for x > 0.5 only": "仅当 x > 0.5 时成立",
}
TO_ENGLISH = {
    "第3章 绪论": "Chapter 3: Introduction",
    "减小学习率可以让训练过程更加稳定": "Less is steadier",
    "共2个文件": "2 files",
    "拥有 20 GPU 配额": "A quota of 20 GPUs",
}


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("Chapter 3", "第三章"),
        ("CHAPTER  3", "第三章"),
        ("Chapter 4", "第四章"),
        ("Chapter 21", "第二十一章"),
        ("From step 5 to step 9", "到第9步，从第5步开始"),
        ("Load the data", "读取数据"),
        ("2. Load the data", "2. 读取数据"),
        ("Check the result. Then save it.", "检查结果。然后保存。"),
        ("Prices 1ncrease when supply is short.", "供给不足时价格上涨"),
    ],
)
def test_the_memory_matches_what_ocr_varies_and_takes_the_slides_numbers(desk, read, expected):
    assert desk.one(read, "zh", memory=TO_CHINESE) == Translation(expected, Origin.MEMORY)


def test_a_slip_of_one_letter_in_a_long_line_matches_and_is_flagged(desk):
    translation = desk.one("Prices increase when supply is shart", "zh", memory=TO_CHINESE)
    assert (translation.text, kinds(translation)) == ("供给不足时价格上涨", [DoubtKind.UNSURE_READING])


@pytest.mark.parametrize(
    "read",
    [
        "Prices decrease when supply is short",
        "The method is unstable for typical inputs",
        "The method is stable for atypical inputs",
        "It converges if the sum is not bounded",
        "The bound holds for x < 0.5 only",
        "The bound holds for y > 0.5 only",
        "Car",
    ],
)
def test_a_line_that_says_something_else_does_not_match(desk, read):
    translation = desk.one(read, "zh", memory=TO_CHINESE)
    assert (translation.origin, kinds(translation)) == (Origin.NONE, [DoubtKind.NO_TRANSLATION])


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("第12章绪论", "Chapter 12: Introduction"),
        ("減小学习率可以让训练过程更加稳定", "Less is steadier"),
        ("減小學習率可以讓訓練過程更加穩定", "Less is steadier"),
        ("减小学习率可以让训练过程更加稳走", "Less is steadier"),
        ("增小学习率可以让训练过程更加稳定", ""),
        ("共7个文件", "7 files"),
        ("拥有10GPU配额", "A quota of 10 GPUs"),
        ("拥有 21 GPU 配额", "A quota of 21 GPUs"),
        ("共1个文件", ""),
    ],
)
def test_chinese_matches_across_variants_but_not_across_opposites_or_plurals(desk, read, expected):
    assert desk.one(read, "en", memory=TO_ENGLISH).text == expected


def test_a_row_that_repeats_its_source_leaves_the_block_alone(desk):
    assert desk.one("Open Street Map", "de", memory={"Open Street Map": "Open Street Map"}) == Translation()


def test_the_last_row_wins():
    assert Memory([Pair("Proof", "Probe"), Pair("Proof", "Beweis")], "de").find("Proof").target == "Beweis"


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(2, 10**6), min_size=4, max_size=4, unique=True))
def test_numbers_follow_their_own_places(numbers):
    a, b, c, d = numbers
    memory = Memory([Pair(f"Page {a} of {b}", f"Von {b} Seiten die Seite {a}")], "de")
    assert memory.find(f"Page {c} of {d}").target == f"Von {d} Seiten die Seite {c}"


@pytest.mark.parametrize(
    ("read", "formula", "expected"),
    [
        ("Each point x adds an error", "x", "每个点 {1} 都带来误差"),
        ("Each point {1} adds an error", "{1}", "每个点 {1} 都带来误差"),
        ("Each point x hides an error", "x", None),
    ],
)
def test_a_row_matches_round_a_formula_that_was_read_otherwise(read, formula, expected):
    memory = Memory([Pair("Each point xᵢ adds an error", "每个点 xᵢ 都带来误差")], "zh")
    match = memory.find(read, spans(read, formula))
    assert (match and match.target) == expected


def test_a_formula_never_stands_for_a_row_s_words():
    memory = Memory([Pair("Each point never adds an error", "每个点 never 带来误差")], "zh")
    read = "Each point x adds an error"
    assert memory.find(read, spans(read, "x")) is None


def test_a_paragraph_that_the_memory_holds_line_by_line_is_put_together_and_flagged():
    memory = Memory([Pair("选择合适的", "Choose the right"), Pair("学习率", "learning rate")], "en")
    match = memory.find("选择合适的学习率", line_starts=[5])
    assert match.target == "Choose the right learning rate" and match.doubts
    assert memory.find("选择合适的学习率") is None
