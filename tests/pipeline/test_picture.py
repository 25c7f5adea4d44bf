from dataclasses import replace

import cv2
import numpy as np
import pytest

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, FaceKind
from ktrans.contracts.text import DoubtKind, Role
from lectures.slides import BLACK, BLUE, NAVY, RED, WHITE, YELLOW, Slide, Text, arrow, gradient, rectangle, texture
from tests.pipeline.rig import differs, found_at, ink_box, letters, strength


def test_a_label_in_a_tight_box_wraps_inside_it(rig):
    box = Box(380, 210, 560, 310)
    slide = Slide([Text("反向传播", 470, 271, 30, centred=True)], shapes=[rectangle(box, (220, 235, 255), BLACK, 2)])
    out = rig.still(slide, {"反向传播": "Pass the error back"}, "en")
    ink = ink_box(out.after, slide.clean())
    assert ink == ink & box.grown(-3)
    assert ink.height > 50
    assert abs(ink.centre.x - box.centre.x) < 4 and abs(ink.centre.y - box.centre.y) < 6
    assert rig.read(out.after) == letters("Pass the error back")
    assert not out.doubts("反向传播")


def test_a_label_that_must_shrink_far_is_flagged(rig):
    box = Box(400, 240, 530, 290)
    slide = Slide([Text("反向传播", 465, 275, 28, centred=True)], shapes=[rectangle(box, None, BLACK, 2)])
    out = rig.still(slide, {"反向传播": "Propagation of the errors backwards"}, "en")
    ink = ink_box(out.after, slide.clean())
    assert ink == ink & box.grown(-1)
    assert DoubtKind.SHRUNKEN in out.doubts("反向传播")


def test_a_translation_that_fits_at_no_size_leaves_the_source(rig):
    slide = Slide(
        [Text("输入", 465, 272, 20, centred=True)], shapes=[rectangle(Box(438, 250, 492, 280), None, BLACK, 2)]
    )
    out = rig.still(slide, {"输入": "Everything that is ever given to the network as its input at any time"}, "en")
    assert np.array_equal(out.before, out.after)
    assert out.doubts("输入") == {DoubtKind.NO_ROOM}


def test_labels_at_the_edge_and_side_by_side_neither_collide_nor_leave(rig):
    memory = {"输入层": "The input layer", "隐藏层": "The hidden layer", "输出层": "The final output layer"}
    slide = Slide([Text(words, x, 270, 28, centred=True) for words, x in zip(memory, (560, 730, 900), strict=True)])
    out = rig.still(slide, memory, "en")
    assert ink_box(out.after, slide.clean()).right < 958
    inked = np.flatnonzero(differs(out.after, slide.clean()).any(axis=0))
    columns = np.split(inked, np.flatnonzero(np.diff(inked) > 14) + 1)
    read = [rig.read(np.ascontiguousarray(out.after[:, run[0] - 8 : run[-1] + 8])) for run in columns]
    assert read == [letters(words) for words in memory.values()]


def test_five_bullets_keep_one_size_one_edge_and_their_markers(rig):
    memory = {
        "收集数据": "Collect data",
        "选择合适的模型": "Choose a model",
        "在训练集上反复调整模型的全部参数": "Adjust all of the model's parameters on the training set, again and again",
        "评估结果": "Evaluate the result",
        "部署到生产环境": "Deploy to production",
    }
    texts = [Text(words, 130, 150 + 46 * row, 32, bullet=f"{row + 1}.") for row, words in enumerate(memory)]
    out = rig.still(Slide(texts), memory, "en")
    blocks = rig.blocks(out.after)
    assert [letters(block.text) for block in blocks] == [letters(words) for words in memory.values()]
    firsts = [
        ink_box(out.after, np.full_like(out.after, 255), block.lines[0].box & Box(122, 0, 146, 540)) for block in blocks
    ]
    assert np.ptp([box.left for box in firsts]) <= 3
    assert np.ptp([box.height for box in firsts]) <= 2
    for text, first in zip(texts, firsts, strict=True):
        marker = out.before[round(text.y) - 26 : round(text.y) + 3, 82:118]
        best, place = found_at(out.after, marker, scales=(1, 0.96, 0.92, 0.88))
        assert best > 0.95 and abs(place.centre.x - 100) <= 2 and abs(place.bottom - 3 - first.bottom) <= 2


def test_two_columns_of_nested_bullets_stay_apart_and_whole(rig):
    texts = [
        Text("Strengths", 70, 140, 28, bullet="•"),
        Text("It needs little memory even\nfor very large models", 110, 180, 24, bullet="–"),
        Text("Easy to tune", 110, 250, 24, bullet="–"),
        Text("Weaknesses", 540, 140, 28, bullet="•"),
        Text("Noisy updates", 580, 180, 24, bullet="–"),
        Text("Slow near the optimum", 580, 218, 24, bullet="–"),
    ]
    targets = ["优点", "即使模型很大也只需要很少的内存", "容易调参", "缺点", "更新带有噪声", "在最优点附近很慢"]
    out = rig.still(Slide(texts), {text.plain: target for text, target in zip(texts, targets, strict=True)}, "zh")
    assert sorted(track.block.text for track in out.script.tracks) == sorted(text.plain for text in texts)
    for text, target in zip(texts, targets, strict=True):
        assert rig.read(out.after, text.box((960, 540)).grown(0, -3)).removeprefix("一") == target


def test_a_coloured_word_keeps_its_colour_on_the_matching_words(rig):
    slide = Slide([Text("Always check the *gradient* first", 100, 270, 44, WHITE, stress=YELLOW)], NAVY)
    out = rig.still(slide, {"Always check the gradient first": "务必先检查梯度再继续"}, "zh")
    yellow, white = (Box.of_mask(np.abs(out.after.astype(int) - colour).max(axis=2) < 25) for colour in (YELLOW, WHITE))
    assert abs(yellow.left - (100 + 5 * 44)) < 10 and abs(yellow.width - 2 * 44) < 10
    assert white.left < 110 and white.right > 520


@pytest.mark.parametrize("stress", ["bold", "underline"])
def test_a_bold_or_underlined_word_is_stressed_in_the_translation(rig, stress):
    memory = {"Always check the gradient first": "务必先检查梯度再继续"}
    out = rig.still(Slide([Text("Always check the *gradient* first", 100, 270, 44, stress=stress)]), memory, "zh")
    plain = rig.still(Slide([Text("Always check the gradient first", 100, 270, 44)]), memory, "zh")
    extra = Box.of_mask(differs(out.after, plain.after, levels=150))
    assert abs(extra.left - (100 + 5 * 44)) < 10 and abs(extra.width - 2 * 44) < 12


@pytest.mark.parametrize("effect", [{"outline": (0, 0, 0)}, {"shadow": (0, 0, 0)}])
def test_an_outline_or_shadow_is_erased_and_drawn_again(rig, effect):
    slide = Slide([Text("Welcome to the lecture", 100, 290, 64, WHITE, bold=True, **effect)], (90, 150, 200))
    out = rig.still(slide, {"Welcome to the lecture": "欢迎听课"}, "zh")
    assert not differs(out.after, slide.clean(), Box(400, 0, 960, 540), levels=12).any()
    assert (out.after[:, :400].max(axis=2) < 70).sum() > 800


def test_thin_table_rules_close_to_the_text_stay_whole(rig):
    texts = [
        Text(words, 203 + 200 * (at % 2), 221 + 28 * (at // 2), 24)
        for at, words in enumerate(["Method", "Memory usage", "Sampling", "Very light"])
    ]
    cells = [
        rectangle(Box(200 + 200 * column, 200 + 28 * row, 400 + 200 * column, 228 + 28 * row), None, BLACK)
        for row in (0, 1)
        for column in (0, 1)
    ]
    slide = Slide(texts, shapes=cells)
    out = rig.still(
        slide, {"Method": "方法", "Memory usage": "内存占用", "Sampling": "抽样", "Very light": "很少"}, "zh"
    )
    rules = slide.clean().max(axis=2) < 100
    assert out.after[rules].max() < 60
    assert rig.read(out.after) == "方法内存占用抽样很少"


def test_a_box_that_touches_the_text_does_not_bleed_into_its_place(rig):
    slide = Slide(
        [Text("必须保证四字节对齐", 100, 270, 40, BLUE, bold=True)], shapes=[rectangle(Box(300, 150, 600, 234), BLUE)]
    )
    out = rig.still(slide, {"必须保证四字节对齐": "Align it"}, "en")
    assert differs(out.after, slide.clean(), Box(270, 0, 960, 540), levels=60).sum() < 20


def test_arrows_between_boxes_stay_whole(rig):
    slide = Slide(
        [Text("Encoder", 200, 280, 30), Text("Decoder", 440, 280, 30)], shapes=[arrow((325, 270), (428, 270))]
    )
    out = rig.still(slide, {"Encoder": "编码器", "Decoder": "解码器"}, "zh")
    assert not differs(out.after, slide.clean(), Box(322, 240, 432, 300), levels=10).any()


@pytest.mark.parametrize(
    "background",
    [gradient((960, 540), NAVY, (30, 140, 160)), texture((960, 540), (30, 70, 50))],
    ids=["gradient", "board"],
)
def test_a_title_on_a_gradient_or_a_board_leaves_no_ghost(rig, background):
    slide = Slide([Text("Introduction to optimisation", 100, 280, 54, YELLOW, bold=True)], background)
    out = rig.film([(slide, 8)], {"Introduction to optimisation": "优化入门"}, "zh")
    assert not differs(out.after, slide.clean(), Box(340, 0, 960, 540), levels=14).any()
    assert rig.read(out.after) == "优化入门"


def test_every_sign_of_a_translation_is_drawn(rig):
    out = rig.still(Slide([Text("贝叶斯法则", 100, 270, 48)]), {"贝叶斯法则": "Bayes’ rule: α ≤ β → ✓"}, "en")
    expected = Slide([Text("Bayes’ rule: α ≤ β → ✓", 100, 270, 48)]).picture()
    drawn, wanted = (picture[ink_box(picture, np.full_like(picture, 255)).slices] for picture in (out.after, expected))
    drawn = cv2.resize(drawn, wanted.shape[1::-1])
    assert np.corrcoef(*(cv2.blur(picture, (5, 5)).ravel() for picture in (drawn, wanted)))[0, 1] > 0.85


def test_a_character_that_no_font_has_leaves_the_source(rig):
    out = rig.still(Slide([Text("贝叶斯法则", 100, 270, 48)]), {"贝叶斯法则": "Bayes \U00016a40 rule"}, "en")
    assert np.array_equal(out.before, out.after)
    assert out.doubts("贝叶斯") == {DoubtKind.MISSING_GLYPH}


def test_an_inline_formula_keeps_its_own_pixels(rig):
    formula = Text("x² ≤ 1", 160, 270, 44, RED, italic=True, kind=FaceKind.SERIF)
    slide = Slide([Text("当", 100, 270, 44), formula, Text("时收敛", 290, 270, 44)])
    out = rig.still(slide, {"当 x² ≤ 1 时收敛": "It converges when x² ≤ 1"}, "en")
    scores = cv2.matchTemplate(out.after, out.before[formula.box(slide.size).grown(2).slices], cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, _) = cv2.minMaxLoc(scores)
    assert best > 0.98 and x > 400
    assert rig.read(out.after).startswith("itconvergeswhen")


def test_an_emoji_that_ocr_passes_over_survives(rig):
    def face(picture):
        cv2.circle(picture, (398, 256), 20, (240, 170, 20), -1, cv2.LINE_AA)

    slide = Slide([Text("Is it any faster", 100, 270, 42), Text("today", 432, 270, 42)], shapes=[face])
    out = rig.still(slide, {"Is it any faster today": "今天更快了吗"}, "zh")
    assert (np.abs(out.after.astype(int) - (240, 170, 20)).max(axis=2) < 30).sum() > 600


def test_only_the_comment_in_code_is_translated(rig):
    code = ["total = 0", "for item in items:  # add up", "    total += item", "return total"]
    slide = Slide([Text(line, 100, 200 + 40 * row, 28, kind=FaceKind.MONO) for row, line in enumerate(code)])
    out = rig.still(slide, {"add up": "求和", "return total": "返回总数"}, "zh")
    changed = Box.of_mask(differs(out.before, out.after))
    comment = replace(slide.texts[1], words=" " * 22 + "add up").box(slide.size)
    assert changed.area and changed == changed & comment.grown(8)


@pytest.mark.parametrize(
    ("text", "size", "target"),
    [
        (Text("Big idea", 100, 640, 300, bold=True), (1920, 1080), "大想法"),
        (Text("small print is read with its spaces", 40, 240, 12), (854, 480), "小字也能连同空格读出来"),
        (Text("Colour in high resolution", 300, 1000, 90, RED), (3840, 2160), "高分辨率的彩色文字"),
    ],
    ids=["300 px", "12 px at 480p", "4K"],
)
def test_very_large_and_very_small_text_is_read_and_drawn_sharp(rig, text, size, target):
    slide = Slide([text], size=size)
    out = rig.still(slide, {text.words: target}, "zh")
    assert out.track(text.words).block.text == text.words
    assert rig.read(out.after) == target
    ideal = replace(slide, texts=[text.saying(target)]).picture()
    drawn, wanted = (
        np.percentile(edges[edges > 30], 90)
        for edges in (np.abs(np.diff(p[..., 1].astype(int))) for p in (out.after, ideal))
    )
    assert drawn > 0.75 * wanted


def test_tilted_text_is_drawn_at_its_tilt(rig):
    text = Text("Results may vary a lot", 200, 200, 44, degrees=10)
    out = rig.still(Slide([text]), {text.words: "结果可能会有很大差别"}, "zh")
    (block,) = rig.blocks(out.after)
    assert block.text == "结果可能会有很大差别"
    assert abs(np.degrees(block.lines[0].angle) - 10) < 1.5


def test_a_slide_seen_from_the_side_is_drawn_in_its_plane(rig):
    memory = {"Gradient descent": "梯度下降的基本方法", "Choose a small step": "选择一个较小的步长"}
    corners = np.float32([[120, 40], [860, 130], [860, 430], [120, 520]])
    matrix = cv2.getPerspectiveTransform(Box(0, 0, 960, 540).corners.astype(np.float32), corners)
    source, ideal = (
        cv2.warpPerspective(
            Slide([Text(a, 80, 110, 54), Text(b, 80, 460, 54)]).picture(), matrix, (960, 540), borderValue=(60, 60, 60)
        )
        for a, b in (memory, memory.values())
    )
    out = rig.still(source, memory, "zh")
    drawn, wanted = rig.blocks(out.after), rig.blocks(ideal)
    assert [block.text for block in drawn] == list(memory.values())
    for one, other in zip(drawn, wanted, strict=True):
        assert abs(np.degrees(one.lines[0].angle - other.lines[0].angle)) < 1.5


def test_vertical_chinese_is_drawn_running_down(rig):
    slide = Slide([Text(character, 450, 130 + 50 * row, 46) for row, character in enumerate("学而时习之")])
    out = rig.still(slide, {"学而时习之": "Learn and practise"}, "en")
    assert out.track("学而时习之").block.lines[0].vertical
    assert rig.read(np.ascontiguousarray(np.rot90(out.after))) == "learnandpractise"
    traditional = rig.still(slide, {"学而时习之": "學而時習之"}, "zh-Hant")
    assert strength(traditional.after[130:190], slide.picture()[130:190], slide.clean()[130:190]) > 0.3


def test_a_logo_and_a_handle_are_left_alone(rig):
    def emblem(picture):
        cv2.circle(picture, (770, 40), 20, BLUE, -1, cv2.LINE_AA)

    slide = Slide(
        [Text("Open Course", 798, 48, 22, BLUE), Text("@open_course", 60, 500, 22), Text("Questions", 60, 200, 40)],
        shapes=[emblem],
    )
    out = rig.still(slide, {"Open Course": "公开课", "open course": "公开课", "Questions": "提问"}, "zh")
    changed = Box.of_mask(differs(out.before, out.after))
    assert changed.top > 150 and changed.bottom < 230


def test_text_already_in_the_target_language_is_untouched(rig):
    slide = Slide([Text("机器学习导论", 100, 150, 44), Text("Introduction to machine learning", 100, 300, 36)])
    out = rig.still(slide, {"机器学习导论": "Machine learning"}, "en")
    assert np.array_equal(out.before[220:], out.after[220:])
    assert not out.doubts("Introduction")
    assert rig.read(out.after).startswith("machinelearning")


@pytest.mark.parametrize(
    ("look", "kind", "weight"),
    [
        ({}, FaceKind.SANS, 400),
        ({"bold": True}, FaceKind.SANS, 700),
        ({"kind": FaceKind.SERIF, "italic": True}, FaceKind.SERIF, 400),
    ],
)
def test_face_weight_slant_size_and_colour_are_read(rig, look, kind, weight):
    out = rig.still(Slide([Text("Learning from examples", 480, 270, 37, BLUE, centred=True, **look)]), {}, "zh")
    style = out.track("Learning").style
    assert (style.kind, style.pen.weight, style.pen.italic) == (kind, weight, "italic" in look)
    assert style.alignment is Alignment.CENTRE
    assert abs(style.size - 37) < 1
    assert np.abs(style.pen.colour.rgb - BLUE).max() < 12


def test_soft_footage_gets_soft_type(rig):
    text = Text("Filmed out of focus", 100, 270, 48, bold=True)
    source, ideal = (
        cv2.GaussianBlur(Slide([each]).picture(), (0, 0), 1.6) for each in (text, text.saying("对焦不准的画面"))
    )
    out = rig.still(source, {text.words: "对焦不准的画面"}, "zh")
    drawn, wanted = (np.abs(np.diff(picture[..., 1].astype(int))).max() for picture in (out.after, ideal))
    assert 0.75 < drawn / wanted < 1.3


def test_text_that_cannot_be_read_stays_and_is_flagged(rig):
    picture = Slide(
        [Text("Readable heading", 60, 100, 40), Text("the small print that nobody could ever read at all", 60, 300, 7)]
    ).picture()
    picture[250:] = cv2.GaussianBlur(picture[250:], (0, 0), 0.9)
    out = rig.still(picture, {"Readable heading": "清楚的标题"}, "zh")
    assert np.array_equal(out.before[250:], out.after[250:])
    assert all(
        track.all_doubts
        for track in out.script.tracks
        if track.block.role is not Role.VERBATIM and track.block.box.top > 250
    )


def test_a_gradient_button_that_hugs_its_text_is_not_smeared(rig):
    button = Box(330, 243, 630, 280)

    def paint(picture):
        picture[button.slices] = gradient((button.width, button.height), (250, 20, 200), (90, 20, 240))

    slide = Slide([Text("惊喜福利不容错过", 480, 273, 30, WHITE, centred=True)], shapes=[paint])
    out = rig.still(slide, {"惊喜福利不容错过": "Go"}, "en")
    ink = ink_box(out.after, slide.clean())
    assert ink == ink & Box(450, 243, 510, 280) and ink.area
    assert not differs(out.after, slide.clean(), Box(300, 220, 440, 300), levels=10).any()


def test_a_button_just_under_a_line_is_neither_erased_nor_taken_for_an_underline(rig):
    button = Box(330, 283, 630, 312)
    texts = [Text("强力去污符合国标", 480, 270, 52, RED, centred=True), Text("-40", 480, 305, 22, WHITE, centred=True)]
    out = rig.still(Slide(texts, shapes=[rectangle(button, RED)]), {"强力去污符合国标": "Cleans hard"}, "en")
    assert out.track("强力去污").painter and not out.track("强力去污").style.pen.underline
    assert not differs(out.before, out.after, button, levels=10).any()


def test_slanted_chinese_gives_an_italic_translation(rig):
    upright = Slide([Text("学习率决定步长", 300, 270, 40)]).picture()
    slanted = cv2.warpAffine(upright, np.array([[1, -0.25, 67], [0, 1, 0]]), (960, 540), borderValue=WHITE)
    pens = [
        rig.still(each, {"学习率决定步长": "The rate"}, "en").track("学习率").style.pen for each in (upright, slanted)
    ]
    assert [pen.italic for pen in pens] == [False, True]
