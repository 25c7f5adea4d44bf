import json
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.script import FORMAT_VERSION, Scene, Script, Slide, Track
from ktrans.contracts.style import Colour, FaceKind, Pen, Style
from ktrans.contracts.text import Block, Line
from ktrans.contracts.timing import SECOND, Appearance, Sample, Span
from ktrans.contracts.translation import Origin, Translation
from ktrans.errors import InputError
from ktrans.script.checks import check_fits
from ktrans.script.file import load_script, save_script
from ktrans.script.ignoring import Ignored

AREA = Box(10, 10, 90, 40)
TRACK = Track(
    7,
    Block([Line([Point(*corner) for corner in AREA.corners], "Hi", 0.99, [0.25, 0.75])], "Hi"),
    SECOND,
    [Appearance(Span(0, 10 * SECOND), [Sample(0, 0.5), Sample(4 * SECOND)])],
    style=Style(FaceKind.SANS, 24, Pen(Colour(0, 0, 0)), AREA, 34, 1.2),
    translation=Translation("你好", Origin.MEMORY),
)
SCRIPT = Script(FORMAT_VERSION, "0" * 64, "zh", tracks=[TRACK], slides=[Slide([Scene(SECOND, [7])], [7])])


@pytest.fixture
def saved(tmp_path):
    save_script(SCRIPT, path := tmp_path / "script.json")
    return path


def edit(path, place, value):
    document = json.loads(path.read_bytes())
    reduce(getitem, place[:-1], document)[place[-1]] = value
    path.write_text(json.dumps(document))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_script_opens_whole_as_editors_save_it(saved, encoding):
    saved.write_text(saved.read_text("utf-8"), encoding, newline="\r\n")
    assert load_script(saved) == SCRIPT


@pytest.mark.parametrize(
    ("place", "value", "field"),
    [
        (("style", "size"), "large", "style.size"),
        (("style", "baseline"), "NaN", "style.baseline"),
        (("style", "softness"), 100_000, "style.softness"),
        (("style", "effect"), {"colour": {}, "blur": -1}, "style.effect.blur"),
        (("style", "size"), -3, "style.size"),
        (("style", "pen", "colour", "red"), 300, "style.pen.colour"),
        (("style", "kind"), "FACE_KIND_GOTHIC", "kind"),
        (("translation", "txet"), "你好", "txet"),
        (("block", "lines"), [], "block.lines"),
        (("appearances", 0, "span", "end"), "0s", "appearances.span"),
        (("appearances", 0, "samples", 0, "opacity"), 50, "opacity"),
    ],
)
def test_a_mistake_is_named_by_its_track_and_field(saved, place, value, field):
    edit(saved, ("tracks", 0, *place), value)
    with pytest.raises(InputError, match=f"track 7: .*{field}"):
        load_script(saved)


def test_a_line_that_was_dragged_far_out_of_the_picture_is_refused(saved):
    edit(saved, ("tracks", 0, "block", "lines", 0, "quad", 1, "x"), 100_000)
    with pytest.raises(InputError, match=r"track 7: block\.lines\.quad"):
        check_fits(load_script(saved), Box(0, 0, 640, 360))


def test_a_deleted_track_is_simply_gone(saved):
    edit(saved, ("tracks",), [])
    assert load_script(saved).slides == [Slide([Scene(SECOND, [])], [])]


def test_broken_json_and_a_later_format_are_refused(saved):
    edit(saved, ("format_version",), 3)
    with pytest.raises(InputError, match="format_version is 3"):
        load_script(saved)
    saved.write_text('{"tracks": [\n,')
    with pytest.raises(InputError, match=r"not JSON.*line 2"):
        load_script(saved)


@settings(derandomize=True)
@given(st.integers(0, 12), st.integers(1, 12), st.integers(0, 9))
def test_ignoring_a_time_removes_just_that_time(start, length, second):
    clipped = Ignored.parse([f"{start}-{start + length}"]).clipped(TRACK)
    time = second * SECOND
    shown = [
        [s for s in a.samples if s.time <= time][-1].opacity
        for a in clipped.appearances
        if a.span.start <= time < a.span.end
    ]
    assert shown == ([] if start <= second < start + length else [0.5 if second < 4 else 1])
