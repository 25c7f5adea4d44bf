"""What is read as prose, and which rows make one paragraph."""

import cv2
import numpy as np
import pytest

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import FaceKind
from ktrans.contracts.text import DoubtKind, Role
from lectures.slides import BLUE, RED, WHITE, YELLOW, Slide, Text, arrow, rectangle, texture
from tests.pipeline.rig import differs

SIZE = (960, 540)
BODY = Text("今天讲线性回归", 80, 250, 32)


def prose(rig, slide):
    return [block.text for block in rig.blocks(slide.picture()) if block.role is not Role.VERBATIM]


def photograph(box):
    def draw(picture):
        channels = [texture((box.width, box.height), (90,) * 3, 35, 6, seed)[..., 0] for seed in range(3)]
        picture[box.slices] = np.dstack(channels)

    return draw


def test_small_writing_in_a_photograph_stays_and_a_caption_on_one_is_prose(rig):
    shapes = [photograph(Box(480, 40, 900, 250)), photograph(Box(480, 290, 900, 500))]
    texts = [BODY, Text("欢迎光临本店", 600, 140, 14, WHITE), Text("实验装置", 600, 400, 36, WHITE, bold=True)]
    assert prose(rig, Slide(texts, shapes=shapes)) == [BODY.words, "实验装置"]


def test_a_school_s_name_over_its_english_name_is_a_logo_wherever_it_stands(rig):
    logo = [Text("东海理工大学", 380, 90, 36, BLUE), Text("EASTERN SEA UNIVERSITY", 382, 114, 17, BLUE)]
    assert prose(rig, Slide([*logo, BODY, Text("东海理工大学", 80, 350, 32)])) == [BODY.words, "东海理工大学"]


def test_a_word_on_an_app_s_tile_is_a_logo(rig):
    slide = Slide([BODY, Text("小蓝本", 879, 500, 19, WHITE, True)], shapes=[rectangle(Box(872, 458, 943, 529), RED)])
    assert prose(rig, slide) == [BODY.words]


def test_a_title_with_a_divider_is_one_block(rig):
    assert [text.replace(" ", "") for text in prose(rig, Slide([Text("自体实验 | 胃溃疡", 60, 200, 44)]))] == [
        "自体实验|胃溃疡"
    ]


def test_a_small_note_close_to_a_title_takes_none_of_its_strokes(rig):
    slide = Slide([Text("旧配置", 80, 200, 56), Text(".eslintrc", 256, 172, 26, (120, 120, 120))])
    assert [block.role for block in rig.blocks(slide.picture()) if "旧配置" in block.text] == [Role.PROSE]


def test_slashes_in_a_sentence_start_no_comment(rig):
    assert (
        len(rig.blocks(Slide([Text("The sign for floor division is // and it rounds down", 60, 200)]).picture())) == 1
    )


@pytest.mark.parametrize("ruled", [False, True])
def test_a_wavy_line_parts_two_rows_on_a_board(rig, ruled):
    def rule(picture):
        along = np.arange(70, 520)
        cv2.polylines(picture, [np.int32(np.column_stack([along, 212 + 3 * np.sin(along / 9)]))], False, YELLOW, 2)

    rows = [
        Text(words, 100, y, 32, YELLOW, kind=FaceKind.HAND)
        for words, y in (("We count all of the", 196), ("events in a year", 250))
    ]
    slide = Slide(rows, texture(SIZE, (50, 90, 80), 6, 1), shapes=[rule] * ruled)
    assert len(prose(rig, slide)) == 1 + ruled


def test_the_number_of_a_section_or_a_figure_is_no_formula(rig):
    blocks = rig.blocks(Slide([Text("见 2.3.3 节和图 2-18 的说明", 60, 200, 36)]).picture())
    assert [block.objects for block in blocks] == [[]]


def test_the_lettering_of_a_seal_stays(rig):
    slide = Slide([BODY, Text("东海大学", 22, 54, 14, BLUE)], shapes=[lambda it: cv2.circle(it, (50, 48), 40, BLUE, 2)])
    assert prose(rig, slide) == [BODY.words]


def test_a_formula_that_wraps_after_its_relation_is_one_paragraph(rig):
    slide = Slide([Text("对于可行集的一个子集，存在一点使得 f(x*) ≤\nf(x), ∀x ∈ S", 60, 200, 36)])
    assert len(rig.blocks(slide.picture())) == 1


def test_an_unsure_reading_that_the_memory_leaves_unchanged_is_still_flagged(rig, monkeypatch):
    monkeypatch.setattr("ktrans.pipeline.compose.SURE_READING", 1.1)
    out = rig.still(
        Slide([Text("Gradient descent", 60, 200), Text("已经是中文", 60, 300)]), {}, "zh", source_language="en"
    )
    same = rig.still(Slide([Text("Gradient descent", 60, 200)]), {"Gradient descent": "Gradient descent"}, "zh")
    assert same.doubts("Gradient") == {DoubtKind.UNSURE_READING} and not out.doubts("中文")


@pytest.mark.parametrize(("step", "boxed"), [(48, False), (80, True)])
def test_spaced_characters_down_a_narrow_box_are_one_vertical_label(rig, step, boxed):
    texts = [Text(character, 400, 200 + step * at, 32) for at, character in enumerate("控制器")]
    slide = Slide(texts, shapes=[rectangle(Box(385, 150, 447, 390), None, BLUE, 2)] * boxed)
    assert [(block.text, block.lines[0].vertical) for block in rig.blocks(slide.picture())] == [("控制器", True)]


def test_cells_of_one_character_stay_apart(rig):
    cells = [rectangle(Box(x, y, x + 72, y + 80), None, BLUE, 2) for x in (308, 380) for y in (150, 230)]
    assert prose(rig, Slide([Text("是", 400, 202, 32), Text("否", 400, 282, 32)], shapes=cells)) == ["是", "否"]


def test_the_cells_of_a_table_without_rules_are_read_one_by_one(rig):
    rows = [("Method", "Error", "Convex"), ("Least squares", "0.12", "yes"), ("Neural network", "0.08", "no")]
    texts = [
        Text(cell, x, 200 + 36 * y, 26)
        for y, row in enumerate(rows)
        for cell, x in zip(row, (80, 290, 376), strict=True)
    ]
    assert prose(rig, Slide(texts)) == ["Method", "Error", "Convex", "Least squares", "yes", "Neural network", "no"]


def test_navigation_dots_under_a_section_s_name_stay(rig):
    dots = [lambda it, x=x: cv2.circle(it, (x, 45), 5, WHITE, 1, cv2.LINE_AA) for x in range(305, 390, 14)]
    slide = Slide([Text("总结与展望", 300, 32, 22, WHITE)], BLUE, shapes=dots)
    out = rig.still(slide, {"总结与展望": "Conclusion"}, "en")
    assert out.track("总结").painter and not differs(out.before, out.after, Box(295, 39, 400, 54)).any()


def test_an_arrow_outside_a_box_is_no_marker_of_its_label(rig):
    shapes = [rectangle(Box(300, 200, 450, 266), None, BLUE, 2), arrow((220, 233), (292, 233))]
    (block,) = rig.blocks(Slide([Text("采样保持", 322, 243, 26)], shapes=shapes).picture())
    assert not block.listed


def test_chinese_cells_an_em_apart_are_read_one_by_one_and_a_spaced_heading_is_not(rig):
    rows = ["类型　速度　容量", "内存　较快　较小", "磁盘　很慢　很大"]
    texts = [Text("第二节　存储系统", 80, 70, 36), *(Text(row, 80, 250 + 44 * y, 28) for y, row in enumerate(rows))]
    found = [text.replace(" ", "") for text in prose(rig, Slide(texts))]
    assert found == ["第二节存储系统", *" ".join(rows).split()]


def test_a_line_that_points_at_a_label_is_no_part_of_it(rig):
    slide = Slide([Text("细胞核", 506, 209, 26)], shapes=[rectangle(Box(400, 199, 500, 201), BLUE)])
    assert prose(rig, slide) == ["细胞核"]


def test_a_sentence_with_a_variable_before_a_hyphen_is_prose(rig):
    assert (
        len(prose(rig, Slide([Text("See the notes for the", 80, 200), Text("k-th moment", 382, 200, italic=True)])))
        == 1
    )


def test_broad_characters_hide_no_object_between_them(rig):
    title = "第二章数字电路基础和门电路"
    picture = Slide([Text(title, 30, 200, 40, RED, bold=True)]).picture()
    blocks = rig.blocks(cv2.resize(picture[:540, :600], SIZE))
    assert [block.text for block in blocks] == [title]


@pytest.mark.parametrize("family", ["Open Sans", "Noto Sans CJK SC", "DejaVu Sans", "Carlito"])
def test_a_seven_in_a_year_is_no_power(rig, family):
    texts = [
        Text(f"Founded in {1970 + 2 * at} as 80667A", 60, 70 + 70 * at, 22 + 3 * at, family=family) for at in range(6)
    ]
    assert [block.text for block in rig.blocks(Slide(texts).picture()) if block.objects] == []
