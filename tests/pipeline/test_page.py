"""A slide is read as a page, and set again as one."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, FaceKind
from ktrans.contracts.text import DoubtKind, Role
from ktrans.script.file import load_script
from lectures.slides import BLACK, BLUE, NAVY, RED, WHITE, YELLOW, Slide, Text, rectangle, texture
from tests.pipeline.rig import differs, found_at, ink_box, letters

SIZE = (960, 540)
SERIFS = (FaceKind.SERIF, FaceKind.KAI)
"""Latin text in either is set in a serif."""


def in_a_row(x, y, *pieces, size=32):
    """Each piece is words, or words with the options of a `Text`. They follow one another along a line."""
    texts = []
    for piece in pieces:
        words, options = (piece, {}) if isinstance(piece, str) else piece
        rise = options.pop("rise", 0) * size
        text = Text(words.strip(), x + 0.3 * size * words.startswith(" "), y - rise, **{"size": size} | options)
        texts.append(text)
        x = text.box(SIZE).right + 0.04 * size + 0.3 * size * words.endswith(" ")
    return texts


def cut(picture, *texts):
    return picture[Box.union(text.box(SIZE) for text in texts).grown(1).slices]


def longest_dark_run(picture):
    dark = np.pad(picture.max(axis=2) < 150, ((0, 0), (1, 1))).astype(int)
    edges = np.argwhere(np.diff(dark))[:, 1].reshape(-1, 2)
    return int(np.diff(edges).max(initial=0))


PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""Through a small process, since a child starts with its parent's peak."""


def test_struck_words_stay_struck(rig):
    whole, part = (
        Text("The quiz is in the main hall", 80, 150, 36),
        in_a_row(80, 300, "It is due on ", "Monday", " Thursday", size=36),
    )
    strikes = [
        Box(box.left, y - 12, box.right, y - 10) for box, y in ((whole.box(SIZE), 150), (part[1].box(SIZE), 300))
    ]
    memory = {whole.words: "测验在大礼堂举行", "It is due on Monday Thursday": "截止日期为周一周四", "Monday": "周一"}
    out = rig.still(Slide([whole, *part], shapes=[rectangle(box, BLACK) for box in strikes]), memory, "zh")
    assert abs(longest_dark_run(out.after[100:200]) - 8 * 36) < 8
    assert out.track("Monday").translation.text == "截止日期为<1>周一</1>周四"
    assert abs(longest_dark_run(out.after[250:350]) - 2 * 36) < 8


def test_a_strike_that_has_no_place_in_the_translation_is_flagged(rig):
    words = in_a_row(80, 300, "It is due on ", "Monday", " Thursday", size=36)
    strike = Box(words[1].box(SIZE).left, 288, words[1].box(SIZE).right, 290)
    out = rig.still(Slide(words, shapes=[rectangle(strike, BLACK)]), {"It is due on Monday Thursday": "改期了"}, "zh")
    assert DoubtKind.DOUBTFUL_TRANSLATION in out.doubts("Monday")


def test_a_highlight_moves_with_its_words_and_ends_where_they_end(rig):
    words = in_a_row(60, 270, "Before anything else, look at the ", "cash flow", " of the firm")
    band = Box(words[1].box(SIZE).left - 2, 240, words[1].box(SIZE).right + 2, 279)
    memory = {"Before anything else, look at the cash flow of the firm": "首先要看公司的现金流", "cash flow": "现金流"}
    out = rig.still(Slide(words, shapes=[rectangle(band, (255, 255, 0))]), memory, "zh")
    yellow = Box.of_mask((out.after[..., 2] < 120) & (out.after[..., 0] > 200))
    assert abs(yellow.left - (60 + 7 * 32)) < 6 and abs(yellow.width - 3 * 32) < 6


def justified(lines, x, y, width, size=26):
    texts = []
    for row, line in enumerate(lines):
        words = [Text(word, 0, y + 1.3 * size * row, size, kind=FaceKind.SERIF) for word in line.split()]
        widths = [word.box(SIZE).right for word in words]
        gap = (width - sum(widths)) / (len(words) - 1) if row < len(lines) - 1 else 0.3 * size
        starts = x + np.cumsum([0, *widths[:-1]]) + gap * np.arange(len(words))
        texts += [
            Text(word.words, start, word.y, size, kind=FaceKind.SERIF)
            for word, start in zip(words, starts, strict=True)
        ]
    return texts


def test_two_justified_columns_are_two_paragraphs_and_broken_words_are_whole(rig):
    left = ["Small firms gain a rare oppor-", "tunity when they sell their goods", "to a larger market abroad."]
    right = ["Critics answer that any well-", "known brand can crush them", "before they have grown."]
    out = rig.still(Slide([*justified(left, 80, 200, 350), *justified(right, 470, 200, 350)]), {}, "zh")
    assert [track.block.text for track in out.script.tracks] == [
        "Small firms gain a rare opportunity when they sell their goods to a larger market abroad.",
        "Critics answer that any well-known brand can crush them before they have grown.",
    ]


def test_a_spaced_out_heading_is_one_block(rig):
    texts = [Text("目", 400, 100, 44, bold=True), Text("录", 532, 100, 44, bold=True)]
    texts += [Text("学", 300, 250, 30), Text("院：地球科学学院", 390, 250, 30)]
    out = rig.still(Slide(texts), {"目录": "Contents", "学院：地球科学学院": "School: Earth Sciences"}, "en")
    assert rig.read(out.after) == letters("Contents School: Earth Sciences")


def test_a_blank_moves_with_its_sentence_and_a_question_stays_apart_from_its_options(rig):
    memory = {
        "1. 植物通过________制造养分。": "1. Plants make their food by ________.",
        "2. 下列属于哺乳动物的是": "2. Which is a mammal?",
        "A. 鲨鱼": "A. Shark",
    }
    texts = [Text(words, x, y, 30) for words, (x, y) in zip(memory, ((80, 150), (80, 250), (120, 295)), strict=True)]
    out = rig.still(Slide(texts), memory, "en")
    assert len(out.script.tracks) == 3 and all(track.painter for track in out.script.tracks)
    rule = Box.of_mask(out.after[152:160].max(axis=2) < 150)
    assert longest_dark_run(out.after[100:200]) > 100 and rule.right > 550


def test_leaders_lengthen_and_shorten_and_the_entries_keep_one_size(rig):
    memory = {
        "河流为何弯曲": "Why do all the rivers bend",
        "洪水以及它们的种种成因": "Floods",
        "水坝": "Dams and weirs",
    }
    texts = []
    for row, words in enumerate(memory):
        y, start = 170 + 70 * row, 100 + 30 * len(words) + 12
        texts += [Text(words, 100, y, 30), Text(str(3 + 9 * row), 800, y, 30)]
        texts += [Text(".", x, y, 30) for x in range(780, start, -10)]
    out = rig.still(Slide(texts), memory, "en")
    assert len({out.track(words).style.size for words in memory}) == 1
    for row, words in enumerate(memory.values()):
        line = out.after[140 + 70 * row : 180 + 70 * row]
        text = Box.of_mask(line[:26, :790].max(axis=2) < 150)
        inked = np.flatnonzero(line[:, text.right : 790].min(axis=(0, 2)) < 150)
        assert rig.read(np.ascontiguousarray(line[:, : text.right + 6])) == letters(words)
        assert 4 < inked[0] < 30 and np.diff(inked).max() < 12


@pytest.mark.parametrize(
    ("before", "base", "mark", "rise", "after", "memory"),
    [
        ("Plants take in ", "CO", "2", -0.2, " by day", {"Plants take in CO₂ by day": "植物在白天的时候吸收 CO₂"}),
        ("One breath holds ", "10", "5", 0.4, " particles", {"One breath holds 10⁵ particles": "10⁵ 个颗粒"}),
        (
            "A short nap improves ",
            "recall",
            "1",
            0.4,
            " in adults",
            {"A short nap improves recall¹ in adults": "小睡能改善记忆¹"},
        ),
    ],
    ids=["lowered", "raised", "footnote"],
)
def test_raised_and_lowered_marks_stay_so(rig, before, base, mark, rise, after, memory):
    texts = in_a_row(60, 270, before, base, (mark, {"rise": rise, "size": 24}), after, size=36)
    out = rig.still(Slide(texts), memory, "zh")
    best, place = found_at(out.after, cut(out.before, *texts[1 + base.islower() : 3]))
    assert out.track(before).painter and best > 0.9
    assert abs(place.bottom - max(text.box(SIZE).bottom for text in texts[1 + base.islower() : 3]) - 1) <= 2


@pytest.mark.parametrize(
    ("words", "look"),
    [
        ("fit_line()", {"kind": FaceKind.MONO, "colour": RED}),
        ("y = ax + b", {"kind": FaceKind.SERIF, "italic": True}),
        ("https://example.org/geo_101", {"colour": BLUE}),
    ],
    ids=["code", "formula", "address"],
)
def test_code_a_formula_and_an_address_keep_their_own_pixels(rig, words, look):
    texts = in_a_row(40, 270, "Always look at ", (words, dict(look)), " first")
    out = rig.still(Slide(texts), {f"Always look at {words} first": f"先看 {words} 再说"}, "zh")
    best, place = found_at(out.after, cut(out.before, texts[1]))
    assert best > 0.98 and place.left < 140


def test_a_fraction_moves_with_its_sentence(rig):
    serif = {"kind": FaceKind.SERIF, "italic": True}
    fraction = [Text("a + b", 262, 252, 30, **serif), Text("2c", 280, 292, 30, **serif)]
    slide = Slide(
        [Text("平均值是", 100, 272, 36), *fraction, Text("的两倍", 350, 272, 36)],
        shapes=[rectangle(Box(258, 260, 336, 262), BLACK)],
    )
    (block,) = rig.blocks(slide.picture())
    (formula,) = block.objects
    out = rig.still(slide, {block.text: "The mean is two times {1}"}, "en")
    best, place = found_at(out.after, out.before[226:298, 254:340])
    assert best > 0.97 and place.left > 400 and block.text[formula.end :].strip() == "的两倍"


def test_a_chart_s_labels_are_whole_stay_apart_and_end_at_their_ticks(rig):
    memory = {
        "Average rainfall": "平均降雨量",
        "Wet season": "雨季",
        "Dry season": "旱季",
        "Coastal plain": "平原",
        "River valley": "河谷",
    }
    texts = [
        Text("Average rainfall", 60, 300, 24, degrees=-90),
        Text("Wet season", 190, 80, 22),
        Text("Dry season", 190, 110, 22),
    ]
    slanted = [Text(words, x, 490, 22, degrees=-45) for words, x in (("Coastal plain", 250), ("River valley", 550))]
    keys = [rectangle(Box(130, y - 16, 175, y), colour) for y, colour in ((80, BLUE), (110, RED))]
    slide = Slide([*texts, *slanted], shapes=[rectangle(Box(100, 40, 900, 370), None, BLACK), *keys])
    out = rig.still(slide, memory, "zh")
    assert sorted(track.block.text for track in out.script.tracks if track.painter) == sorted(memory)
    assert not differs(out.before, out.after, Box(120, 50, 182, 120)).any()
    for label in slanted:
        drawn = ink_box(out.after, slide.clean(), label.box(SIZE).grown(15))
        assert abs(drawn.right - label.box(SIZE).right) < 10 and abs(drawn.top - label.box(SIZE).top) < 10


@pytest.mark.parametrize("number", ["① ", ""])
def test_a_circled_number_is_a_marker_whether_or_not_the_memory_has_it(rig, number):
    out = rig.still(
        Slide([Text("称量样品", 140, 200, 34, bullet="①")]), {f"{number}称量样品": f"{number}Weigh the sample"}, "en"
    )
    assert out.track("称量样品").translation.text == "Weigh the sample"
    assert not differs(out.before, out.after, Box(0, 0, 132, 540)).any()


def test_what_only_looks_like_code_a_formula_or_a_logo_is_prose(rig):
    lines = [
        "TO DO",
        "Low cost;",
        "Profit = Revenue - Cost",
        "class imbalance is a problem:",
        "Summary(1/2)",
        "Major Key",
        "Max Price",
    ]
    texts = [Text(words, 60, 70 + 68 * row, 28) for row, words in enumerate(lines)]
    out = rig.still(Slide([*texts, Text("CONCLUSION", 760, 50, 24)]), {}, "zh")
    assert {
        letters(track.block.text): (track.block.role, out.doubts(track.block.text)) for track in out.script.tracks
    } == {letters(words): (Role.PROSE, {DoubtKind.NO_TRANSLATION}) for words in [*lines, "CONCLUSION"]}


def test_like_columns_of_vertical_writing_get_one_face(rig):
    memory = {"理论基础": "Theory", "实验方法": "Methods", "案例分析": "Cases"}
    texts = [
        Text(character, 250 + 200 * column, 170 + 46 * row, 42, kind=FaceKind.SERIF)
        for column, words in enumerate(memory)
        for row, character in enumerate(words)
    ]
    out = rig.still(Slide(texts), memory, "en")
    ((kind, weight),) = {(track.style.kind, track.style.pen.weight) for track in out.script.tracks}
    assert kind in SERIFS and weight == 400


def test_what_the_slide_already_says_in_the_target_language_is_not_shown_twice(rig):
    texts = [
        Text("供给与需求", 80, 100, 44, NAVY, bold=True),
        Text("Supply and demand", 80, 145, 26),
        Text("价格上升", 80, 300, 32),
    ]
    out = rig.still(Slide(texts), {"供给与需求": "Supply and Demand", "价格上升": "Prices rise"}, "en")
    assert rig.read(out.after).count("supplyanddemand") == 1 and "pricesrise" in rig.read(out.after)


def test_a_bullet_over_a_watermark_is_translated_and_the_watermark_is_whole(rig):
    watermark = Slide([Text("Sample Academy", 200, 400, 80, (222, 222, 222), bold=True, degrees=-25)]).picture()
    memory = {"Sedimentary rock is laid down in thin layers": "沉积岩"}
    slide = Slide([Text(next(iter(memory)), 90, 290, 32, bullet="•")], watermark)
    out = rig.still(slide, memory, "zh")
    assert out.track("Sedimentary").painter
    assert (
        differs(out.after, watermark, Box(200, 250, 960, 310), levels=20).sum()
        < 0.12 * (watermark[250:310, 200:] < 240).all(axis=2).sum()
    )


def test_an_outline_on_a_photograph_leaves_no_ghost(rig):
    slide = Slide(
        [
            Text(
                "Look closely at the bark of this tree",
                480,
                280,
                40,
                YELLOW,
                bold=True,
                centred=True,
                outline=(0, 0, 0),
            )
        ],
        texture(SIZE, (90, 110, 80), 25, 14),
    )
    out = rig.still(slide, {"Look closely at the bark of this tree": "看树皮"}, "zh")
    assert out.track("Look").painter
    assert not any(
        differs(out.after, slide.clean(), box, levels=30).any() for box in (Box(0, 0, 400, 540), Box(560, 0, 960, 540))
    )


def test_long_bullets_flow_into_the_free_room_at_their_own_size_with_their_markers(rig):
    memory = {
        "训练数据决定了模型能够学到什么": (
            "The data that a model is trained on decides what it is able to learn, and what it is not"
        ),
        "验证数据用来选择合适的超参数": (
            "The validation data is there to choose among the settings of the hyperparameters"
        ),
        "测试数据只在最后使用一次": "The test data is looked at only once, at the very end of the whole project",
    }
    slide = Slide([Text(words, 110, 110 + 44 * row, 32, bullet="◦") for row, words in enumerate(memory)])
    out = rig.still(slide, memory, "en")
    blocks = rig.blocks(out.after)
    assert [letters(block.text) for block in blocks] == [letters(words) for words in memory.values()]
    assert all(block.listed and block.lines[0].segmentation.em > 0.8 * 32 for block in blocks)
    assert np.ptp([block.box.left for block in blocks]) <= 3 and not any(
        track.all_doubts for track in out.script.tracks
    )


def test_a_paragraph_with_a_first_line_indent_is_whole_and_stays_left(rig):
    lines = [
        Text("比较法是用标准频率与被测频率进行比较的方", 164, 150, 32),
        Text("法，两者相等的时候仪表的读数正好为零。", 100, 205, 32),
    ]
    out = rig.still(Slide(lines), {}, "en")
    (track,) = out.script.tracks
    assert track.style.alignment is Alignment.LEFT and abs(track.style.indent - 64) < 8


def test_a_heading_is_never_drawn_smaller_than_its_body(rig):
    memory = {"概率模型": "Probabilistic graphical models", "这是正文": "Body"}
    texts = [Text("概率模型", 90, 98, 40), Text("这是正文", 90, 250, 34)]
    out = rig.still(Slide(texts, shapes=[rectangle(Box(70, 55, 520, 115), None, BLACK, 2)]), memory, "en")
    heading, body = (
        ink_box(out.after, np.full_like(out.after, 255), box) for box in (Box(85, 60, 112, 110), Box(85, 200, 108, 300))
    )
    assert heading.height >= body.height - 1


def test_kai_is_translated_in_a_formal_face(rig):
    out = rig.still(Slide([Text("学而时习之不亦说乎", 100, 200, 44, kind=FaceKind.KAI)]), {}, "en")
    assert out.track("学而时习").style.kind in SERIFS


def test_like_lines_are_drawn_alike_on_every_slide(rig):
    pages = [["梯度下降的基本方法", "步长"], ["一", "在验证数据上评估模型", "小结"]]
    shots = [
        (Slide([Text(words, 100, 130 + 90 * row + 20 * at, 34) for row, words in enumerate(page)]), 10)
        for at, page in enumerate(pages)
    ]
    out = rig.film(shots, {}, "en")
    prose = [track.style for track in out.script.tracks if track.block.role is Role.PROSE]
    assert len(prose) >= 4 and len({(style.kind, style.size, style.pen.weight) for style in prose}) == 1


def test_markup_places_emphasis_and_breaks_a_line(rig):
    slide = Slide([Text("Always check the *gradient* first", 100, 200, 44, WHITE, stress=YELLOW)], NAVY)
    out = rig.still(slide, {"Always check the gradient first": "先<1>核对</1>一下"}, "zh")
    yellow = Box.of_mask(np.abs(out.after.astype(int) - YELLOW).max(axis=2) < 25)
    assert abs(yellow.left - 144) < 8 and abs(yellow.width - 88) < 8 and rig.read(out.after) == "先核对一下"


def test_a_table_of_400_cells_takes_little_memory(tmp_path):
    cells = [Box(40 + 92 * x, 40 + 50 * y, 132 + 92 * x, 90 + 50 * y) for x in range(20) for y in range(20)]
    picture = Slide([], size=(1920, 1080), shapes=[rectangle(cell, None, BLACK) for cell in cells]).picture()
    word = Slide([Text("数据", 20, 32, 24)], size=(88, 46)).picture()
    for cell in cells:
        picture[cell.grown(-2).slices] = word
    Image.fromarray(picture).save(tmp_path / "table.png")
    (tmp_path / "memory.tsv").write_text("zh\ten\n数据\tData\n")
    options = "--to", "en", "--translator", "none", "--memory", "memory.tsv", "--script", "script.json"
    command = [Path(sys.executable).with_name("ktrans"), "translate", "table.png", *options]
    peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *command], cwd=tmp_path).split()[-1]
    assert int(peak) * 1024 < 800e6
    assert sum(track.painter is not None for track in load_script(tmp_path / "script.json").tracks) == 400


def test_a_display_formula_makes_room_for_the_sentence_above_it(rig):
    memory = {
        "投影是集合中距离最小的那个点，即": (
            "The projection of a point is that point of the set which lies at the least distance from it, that is"
        ),
        "这个条件也是充分的": "This condition is also sufficient",
    }
    first, last = memory
    formula = Text("d = min ‖x − y‖² + λ", 300, 146, 32, kind=FaceKind.SERIF, italic=True)
    out = rig.still(Slide([Text(first, 80, 100, 32), formula, Text(last, 80, 192, 32)]), memory, "en")
    best, place = found_at(out.after, cut(out.before, formula))
    assert best > 0.98 and place.left == formula.box(SIZE).left - 1 and place.top > formula.box(SIZE).top + 15
    assert rig.blocks(out.after)[0].lines[0].segmentation.em > 0.82 * 32


def test_a_label_in_a_tight_box_is_condensed_before_it_gets_small(rig):
    shape = Box(400, 240, 560, 296)
    slide = Slide([Text("反馈回路", 480, 280, 34, centred=True)], shapes=[rectangle(shape, (200, 225, 250))])
    out = rig.still(slide, {"反馈回路": "Feedback path"}, "en")
    drawn = ink_box(out.after, slide.clean())
    assert rig.read(out.after) == "feedbackpath"
    assert drawn == drawn & shape and drawn.height >= 0.93 * 0.7 * 34


def test_a_translation_stays_on_a_panel_that_is_barely_darker_than_the_page(rig):
    panel = Box(60, 200, 480, 330)
    slide = Slide([Text("先估计误差再调整步长", 80, 245, 30)], shapes=[rectangle(panel, (248, 248, 248))])
    out = rig.still(slide, {"先估计误差再调整步长": "Estimate the error first, then adjust the step size"}, "en")
    drawn = ink_box(out.after, slide.clean())
    assert "stepsize" in rig.read(out.after) and drawn == drawn & panel


def test_a_chinese_list_number_takes_english_punctuation(rig):
    out = rig.still(Slide([Text("2、测量误差", 80, 200, 40)]), {"测量误差": "Measurement error"}, "en")
    (block,) = rig.blocks(out.after)
    assert (block.marker.text, block.text) == ("2.", "Measurement error")


def test_a_name_that_needs_no_translation_shrinks_with_its_list(rig):
    memory = {
        "先安装所需的全部软件": "First install all of the software that the whole of this course needs",
        "然后启动": "Then start it",
    }
    items = [Text(words, 90, 130 + 50 * row, 36, bullet="•") for row, words in enumerate([*memory, "Docker Compose"])]
    slide = Slide(
        items,
        shapes=[
            rectangle(Box(680, 0, 960, 540), NAVY),
            rectangle(Box(0, 262, 960, 540), NAVY),
            rectangle(Box(0, 0, 960, 92), NAVY),
        ],
    )
    sizes = [block.lines[0].segmentation.em for block in rig.blocks(rig.still(slide, memory, "en").after)]
    assert len(sizes) == 3 and max(sizes) < 33 and max(sizes) < 1.12 * min(sizes)


def test_an_underline_below_the_descenders_moves_with_its_word(rig):
    words = in_a_row(60, 270, "Please sign up on the ", "website", " before Friday")
    rule = Box(words[1].box(SIZE).left, 279, words[1].box(SIZE).right, 281)
    memory = {"Please sign up on the website before Friday": "请在网站报名", "website": "网站"}
    out = rig.still(Slide(words, shapes=[rectangle(rule, BLACK)]), memory, "zh")
    assert out.track("website").translation.text == "请在<1>网站</1>报名"
    assert not differs(out.after, Slide(size=SIZE).picture(), Box(300, 0, 960, 540)).any()


def test_two_labels_on_one_line_are_two_blocks(rig):
    first = Text("Mean of the first group", 100, 270, 28)
    second = Text("Mean of the other group", first.box(SIZE).right + 34, 270, 28)
    assert [block.text for block in rig.blocks(Slide([first, second]).picture())] == [first.words, second.words]


@pytest.mark.parametrize("name", ["T5x", "10.1x", "1.0"])
def test_a_token_that_is_kept_whole_loses_no_digit(rig, name):
    memory = {f"发布 Model {name} 之后": f"After the release of Model {name} today"}
    out = rig.still(Slide([Text(f"发布 Model {name} 之后", 80, 200, 36)]), memory, "en")
    assert rig.read(out.after) == letters(*memory.values())
