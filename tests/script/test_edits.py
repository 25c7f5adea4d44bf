from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.script import FORMAT_VERSION, Script, Slide, Track
from ktrans.contracts.text import Block, InlineObject, Line, TextRange
from ktrans.contracts.translation import Origin, Translation
from ktrans.script.checks import checked
from ktrans.script.edits import with_source, with_translation

ROWS = ["The lss x^2 falls", "with each step"]


def line(row, start):
    quad = [Point(*corner) for corner in Box(0, 30 * row, 200, 30 * row + 24).corners.tolist()]
    return Line(quad, ROWS[row], 0.8, [(at + 0.5) / len(ROWS[row]) for at in range(len(ROWS[row]))], start)


BLOCK = Block([line(0, 0), line(1, 18)], " ".join(ROWS), objects=[InlineObject(8, 11)])
TRACK = Track(
    1, BLOCK, 0, [], translation=Translation("损失每步下降", Origin.MODEL, [TextRange(2, 4), TextRange(4, 6)])
)


def test_a_formula_keeps_its_pixels_when_the_words_before_it_are_corrected():
    block = with_source(TRACK, "The loss x^2 falls with each step").block
    (formula,) = block.objects
    assert [each.text for each in block.lines] == ["The loss x^2 falls", ROWS[1]]
    assert block.lines[0].centres[formula.start : formula.end] == BLOCK.lines[0].centres[8:11]


def test_a_formula_that_is_retyped_is_text():
    assert with_source(TRACK, "The lss x^3 falls with each step").block.objects == []


@settings(deadline=None)
@given(st.integers(0, 32), st.integers(0, 32), st.text("ab ^损", max_size=8))
def test_any_corrected_source_gives_a_valid_script(start, end, typed):
    track = with_source(TRACK, " ".join((BLOCK.text[:start] + typed + BLOCK.text[end:]).split()) or "a")
    assert checked(Script(FORMAT_VERSION, "", "zh", tracks=[track], slides=[Slide([], [1])])).tracks == [track]
    assert {track.block.text[each.start : each.end] for each in track.block.objects} <= {"x^2"}


def test_emphasis_follows_its_words_into_a_correction():
    assert with_translation(TRACK, "每步都让损失变小").translation.text == "<1>每步</1>都让损失变小"
