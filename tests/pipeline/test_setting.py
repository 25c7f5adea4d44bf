"""Translations are spaced, aligned and sized as their author would have set them."""

from dataclasses import replace

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, FaceKind
from lectures.slides import BLACK, NAVY, RED, WHITE, Slide, Text, rectangle
from tests.pipeline.rig import differs, ink_box, letters

SIZE = (960, 540)


def test_the_room_that_shorter_translations_leave_is_shared_evenly(rig):
    items = {
        "Collect the data": "收集数据",
        "Split it into a part for training and a part that\nis kept for the test": "划分训练集和测试集",
        "Fit the model": "拟合模型",
        "Report the error": "报告误差",
    }
    texts = [Text(words, 110, y, 30, bullet="•") for words, y in zip(items, (150, 200, 289, 339), strict=True)]
    out = rig.still(Slide(texts), {text.plain: items[text.words] for text in texts}, "zh")
    blocks = rig.blocks(out.after)
    assert [block.text for block in blocks] == list(items.values()) and all(block.listed for block in blocks)
    assert np.ptp(np.diff([block.box.centre.y for block in blocks])) < 4


def test_a_paragraph_does_not_run_over_a_picture_beside_its_short_last_line(rig):
    text = Text("当陷阱发生时用于保存陷阱发生之前的权限级别值和\n其他状态", 80, 200, 30)
    slide = Slide([text], shapes=[rectangle(picture := Box(500, 216, 900, 400), NAVY)])
    words = "When a trap occurs, this field keeps the privilege level and the other state that held before the trap"
    out = rig.still(slide, {text.plain: words}, "en")
    assert rig.read(out.after) == letters(words) and not differs(out.before, out.after, picture).any()


def test_a_long_translation_keeps_clear_of_a_picture(rig):
    slide = Slide([Text("支持多种文件系统", 80, 200, 30)], shapes=[rectangle(Box(560, 100, 900, 400), NAVY)])
    out = rig.still(slide, {"支持多种文件系统": "Supports many kinds of file systems"}, "en")
    assert out.script.tracks[0].painter and ink_box(out.after, slide.clean()).right < 560 - 15


def test_text_stays_in_a_pale_box_that_it_fills(rig):
    text = Text("基于前天的模型，用\n前天的数据做更新。", 300, 200, 30)
    shape = text.box(SIZE).grown(5, 14)
    slide = Slide([text], shapes=[rectangle(shape, (230, 235, 244))])
    out = rig.still(slide, {text.plain: "Update the model of two days ago with its data"}, "en")
    drawn = ink_box(out.after, slide.clean())
    assert "twodays" in rig.read(out.after) and drawn == drawn & shape


def test_a_title_is_aligned_as_the_earlier_slides_show(rig):
    titles = [Text(words, 0, 70, 36) for words in ("Quality", "Reading the base calls", "Trimming the reads")]
    shots = [(Slide([Text(each.words, 720 - each.box(SIZE).right, 70, 36)]), 10) for each in titles]
    out = rig.film(shots, {}, "zh")
    assert out.track("Trimming").style.alignment is Alignment.RIGHT


def test_the_title_of_an_upright_axis_stays_centred(rig):
    out = rig.still(Slide([Text("Mean error", 90, 330, 26, degrees=-90)]), {"Mean error": "误差"}, "zh")
    before, after = (ink_box(picture, Slide().picture()) for picture in (out.before, out.after))
    assert after.height < 0.6 * before.height and abs(after.centre.y - before.centre.y) < 5


def test_a_kept_item_of_two_lines_moves_with_its_list(rig):
    first = Text("调度算法的定义", 110, 150, 30, bullet="•")
    kept = Text("It runs related threads at the same\ntime on several processors", 110, 192, 30, bullet="•")
    words = "The definition of the scheduling algorithm, as the standard textbook on the subject gives it"
    out = rig.still(Slide([first, kept]), {first.words: words}, "en", source_language="zh")
    blocks = rig.blocks(out.after)
    assert [letters(block.text) for block in blocks] == [letters(words), letters(kept.plain)]
    assert blocks[1].listed and blocks[1].box.top > kept.box(SIZE).top + 15


def test_a_comment_is_set_in_the_code_s_face(rig):
    code = Text("count += 1;  //", 80, 200, 28, kind=FaceKind.MONO)
    out = rig.still(Slide([code, Text("更新计数", code.box(SIZE).right + 16, 200, 28)]), {"更新计数": "update"}, "en")
    assert out.track("更新计数").style.kind is FaceKind.MONO and "update" in rig.read(out.after)


def test_a_shaded_bar_is_whole_once_its_title_is_erased(rig):
    bar = Box(60, 40, 620, 104)
    shades = np.linspace((255, 255, 255), (250, 130, 70), bar.height).astype(int).tolist()
    rows = [rectangle(Box(bar.left, y, bar.right, y + 1), tuple(shade)) for y, shade in enumerate(shades, bar.top)]
    slide = Slide([Text("第五章知识结构图", 90, 90, 48, (0, 0, 240))], shapes=rows)
    out = rig.still(slide, {"第五章知识结构图": "Map"}, "en")
    erased = Box(340, bar.top, bar.right, bar.bottom)
    assert "map" in rig.read(out.after) and not differs(out.after, slide.clean(), erased, levels=10).any()


def test_close_set_lines_on_a_dark_page_leave_no_specks(rig):
    lines = ["经济活动是贯穿人类社会发展的基础", "经济活动是促进人类社会发展的动力", "开源软件需要持续的经济收益来支持"]
    slide = Slide([Text(words, 110, 150 + 33 * row, 30, WHITE, bullet="•") for row, words in enumerate(lines)], BLACK)
    out = rig.still(slide, dict(zip(lines, ("One", "Two", "Three"), strict=True)), "en")
    assert not differs(out.after, slide.clean(), Box(220, 0, 960, 540), levels=24).any()


def test_the_character_for_one_is_no_dash(rig):
    (block,) = rig.blocks(Slide([Text("一个配置适配各种不同的项目", 480, 280, 30, bold=True, centred=True)]).picture())
    assert block.text == "一个配置适配各种不同的项目" and not block.listed


def test_a_title_that_goes_is_not_shown_on_beside_the_picture_that_stays(rig):
    def badge(picture):
        cv2.circle(picture, (60, 58), 17, RED, -1, cv2.LINE_AA)

    pages = [Slide(texts, shapes=[badge]) for texts in ([Text("频率的测量", 82, 70, 34)], [])]
    out = rig.film([(page, 15) for page in pages], {"频率的测量": "Measuring frequency"}, "en")
    assert "frequency" in rig.read(out.results[10]) and not differs(out.before, out.after).any()


def test_a_numbered_heading_stays_centred_with_its_number(rig):
    heading = Text("（2）比较法", 480, 110, 44, centred=True)
    out = rig.still(Slide([heading]), {"比较法": "The method of comparison"}, "en")
    assert abs(ink_box(out.after, Slide().picture()).centre.x - 480) < 16
    assert rig.read(out.after).endswith("methodofcomparison") and "2" in rig.blocks(out.after)[0].parts[0].text


def test_two_columns_under_one_paragraph_start_level(rig):
    lead = Text("We sort the operations by what they return, and by\nthe number of their inputs.", 60, 130, 30)
    left = Text("Predicates give a statement\nthat is true or false", 90, 240, 30, bullet="•")
    texts = [lead, left, Text("Measures", 90, 330, 30, bullet="•"), Text("Unary", 600, 240, 30, bullet="•")]
    memory = dict(zip((text.plain for text in texts), ("运算分为两类", "谓词", "度量", "一元"), strict=True))
    middles = {block.text: block.box.centre.y for block in rig.blocks(rig.still(Slide(texts), memory, "zh").after)}
    assert abs(middles["谓词"] - middles["一元"]) < 4


def test_a_full_width_bracket_at_the_start_of_a_line_is_flush(rig):
    texts = [Text("(See the notes)", 100, 200, 36), Text("The lecture goes on next week.", 100, 290, 36)]
    out = rig.still(Slide(texts), {texts[0].plain: "（见讲义）", texts[1].plain: "下周继续。"}, "zh")
    assert ink_box(out.after, Slide().picture(), Box(0, 160, 960, 220)).left < 112


def test_a_faint_grid_runs_on_through_erased_text(rig):
    paper = np.full((540, 960, 3), 255, np.uint8)
    paper[::24], paper[:, ::24] = 243, 243
    text = Text("The parameters are estimated from the sample", 80, 200, 36)
    out = rig.still(Slide([text], paper), {text.plain: "估计"}, "zh")
    rest = replace(text.box(SIZE), left=250)
    lines = paper[rest.slices][..., 0] < 250
    assert (out.after[rest.slices][..., 0][lines] < 250).mean() > 0.95
    assert not differs(out.after, paper, rest, 16).any()


def test_a_formula_that_a_translation_lacks_is_still_shown_and_flagged(rig):
    slide = Slide([Text("The area is S = a × b + 20", 80, 200, 36)])
    (block,) = rig.blocks(slide.picture())
    out = rig.still(slide, {block.text: "面积如下"}, "zh")
    assert rig.read(out.after).endswith("b20") and out.script.tracks[0].all_doubts


def test_emphasis_that_finds_no_place_does_not_make_a_whole_line_bold(rig):
    text = Text("*Write very clear comments* to guide it", 80, 200, 34)
    assert rig.still(Slide([text]), {}, "zh").script.tracks[0].style.pen.weight == 400


def test_a_cell_ends_where_the_rules_of_its_table_do(rig):
    rules = [rectangle(Box(200, y, 700, y + 2), BLACK) for y in (150, 215)]
    slide = Slide([Text("模型", 220, 195, 30), Text("平均弹性", 560, 195, 30)], shapes=rules)
    out = rig.still(slide, {"模型": "Model", "平均弹性": "Mean elasticity"}, "en")
    assert "elasticity" in rig.read(out.after) and ink_box(out.after, slide.clean()).right <= 700


def test_a_pale_chip_at_the_end_of_a_line_moves_with_its_code(rig):
    code = Text("Mul(x, y)", 456, 200, 26, kind=FaceKind.MONO)
    chip = code.box(SIZE).grown(14, 8)
    slide = Slide([Text("Symbolic differentiation:", 110, 200, 30), code], shapes=[rectangle(chip, (240, 240, 242))])
    (block,) = rig.blocks(slide.picture())
    out = rig.still(slide, {block.text: "微分：Mul(x, y)"}, "zh")
    assert (out.after[chip.slices] > 250).all() and (out.after[chip.top + 3, 150:400, 0] < 245).sum() > 100


def test_a_bold_title_keeps_its_size_and_place_when_the_body_shrinks(rig):
    box = Box(50, 120, 230, 200)
    slide = Slide([Text("前言", 60, 80, 30, bold=True), Text("这个主题", 60, 170, 30)], shapes=[rectangle(box, RED)])
    alone = rig.still(Slide(slide.texts[:1]), {"前言": "Preface"}, "en").after
    out = rig.still(slide, {"前言": "Preface", "这个主题": "Characterisation"}, "en")
    head = Box(0, 0, 960, 110)
    assert abs(ink_box(out.after, slide.clean(), head).width - ink_box(alone, slide.clean(), head).width) < 4
