from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Colour, Emphasis, FaceKind, Pen, Style
from ktrans.contracts.text import TextRange
from ktrans.language.writing import UNREAD
from ktrans.style.cutouts import Cutout
from ktrans.style.fonts import Fonts
from ktrans.style.glyphs import Type
from ktrans.style.matching import set_line
from ktrans.style.paragraph import Paragraph
from lectures.slides import FONTS

STYLE = Style(FaceKind.SANS, 30, Pen(Colour(0, 0, 0)), Box(0, 0, 100, 30), 24, 1.2)
PIECES = ["gradient ", "a ", "学习", "率", "，", "。", "（注）", "12 km ", "usr/local/bin "]


def lines_of(text, width):
    paragraph = Paragraph(FONTS, STYLE, text, [], "zh", upright=False)
    lines = paragraph.wrap(width) or []
    return paragraph, lines, ["".join(run.text for at in line for run in paragraph.words[at]) for line in lines]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.floats(14, 30))
def test_wrapping_loses_nothing_fits_and_starts_no_line_with_a_closing_mark(pieces, width):
    text = "从" + "".join(pieces).strip()
    paragraph, lines, texts = lines_of(text, width)
    assert "".join(texts) == text or not lines
    assert all(paragraph.width_of(line) <= width + 1e-6 for line in lines)
    assert not any(each[0] in "，。）" or each[-1] == "（" for each in texts)


def test_a_number_stays_with_its_unit_and_a_path_stays_whole():
    assert lines_of("walk for 12 km to usr/local/bin", 5.9)[2] == ["walk for ", "12 km to ", "usr/local/bin"]


def test_a_line_break_in_the_text_is_kept():
    assert lines_of("one\ntwo three", 30)[2] == ["one ", "two three"]


def test_chinese_breaks_between_words():
    assert lines_of("电压与通过它的电流成正比", 8.2)[2] == ["电压与通过它的", "电流成正比"]


def test_with_no_system_font_the_packaged_one_draws_both_scripts_and_bold(tmp_path):
    fonts = Fonts(tmp_path, folders=())
    regular, bold = (
        set_line(Type(fonts, FaceKind.SERIF, weight=weight), "学习 Größe", 40).sum() for weight in (400, 700)
    )
    assert regular > 1000 and 1.3 < bold / regular < 2


def test_punctuation_between_two_colours_takes_the_plainer():
    black, red = STYLE.pen, Pen(Colour(220, 0, 0))
    style = replace(STYLE, pen=red, emphasis=[Emphasis(TextRange(0, 4), black)])
    runs = [run for word in Paragraph(FONTS, style, "<1>In short</1>, a table", [], "en").words for run in word]
    assert "".join(run.text for run in runs if run.pen == black) == "In short, "


@pytest.mark.parametrize(
    ("translation", "replaced"),
    [("Find f(x)=x₀+1/2 first", "f(x)=x₀+1/2"), ("Find the first four", UNREAD)],
)
def test_a_formula_that_the_translator_mended_still_keeps_its_pixels(translation, replaced):
    formula = Cutout("f(x)=xo+1/2", np.zeros((30, 90, 4), np.float32), Box(0, 0, 90, 30), 24)
    paragraph = Paragraph(FONTS, STYLE, translation, [formula], "en")
    assert "".join(run.text for word in paragraph.words for run in word if run.cutout) == replaced
    assert bool(paragraph.lost_objects) == (replaced == UNREAD)
