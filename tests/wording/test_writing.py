import csv

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from translate.storage import tmx, xliff

from ktrans.contracts.translation import Pair
from ktrans.errors import UsageError
from ktrans.wording import TranslationRow, read_wording, write_rows, write_tmx

ROWS = [
    TranslationRow("=SUM(A1:A9)", "+求和", "@week 1.mp4", 3725.5),
    TranslationRow("No draft yet", "", "week 2.mp4", 0),
]
TEXTS = st.text("='+-@\",;|<>& a0.é学🙂", min_size=1, max_size=12).map(lambda text: " ".join(text.split())).filter(bool)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".xlf", ".tmx"])
@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.builds(Pair, TEXTS, TEXTS), min_size=1, max_size=4), st.sampled_from(["", "en", "id"]))
def test_what_is_written_comes_back_as_a_memory(tmp_path_factory, suffix, pairs, source):
    path = tmp_path_factory.getbasetemp() / f"course{suffix}"
    write_rows(path, [ROWS[1], *(TranslationRow(pair.source, pair.target, "a.mp4", 1) for pair in pairs)], "zh", source)
    assert read_wording(path, None, "zh", source).memory == pairs


def test_formulas_stay_text_in_a_workbook(tmp_path):
    write_rows(tmp_path / "course.xlsx", ROWS, "zh", "en")
    cells = openpyxl.load_workbook(tmp_path / "course.xlsx").active[2]
    assert [cell.value for cell in cells] == ["=SUM(A1:A9)", "+求和", "@week 1.mp4", "1:02:05"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


def test_formulas_stay_text_in_csv(tmp_path):
    write_rows(tmp_path / "course.csv", ROWS, "zh", "en")
    rows = list(csv.reader((tmp_path / "course.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1] == ["'=SUM(A1:A9)", "'+求和", "'@week 1.mp4", "1:02:05"]


def test_another_tool_reads_our_xliff_and_tmx(tmp_path):
    write_rows(tmp_path / "course.xlf", ROWS, "zh", "en")
    units = xliff.xlifffile.parsestring((tmp_path / "course.xlf").read_bytes()).units
    assert [(unit.source, unit.getnotes()) for unit in units] == [
        ("=SUM(A1:A9)", "@week 1.mp4 1:02:05"),
        ("No draft yet", "week 2.mp4 0:00:00"),
    ]
    write_tmx(tmp_path / "course.tmx", [Pair("a < b\x07", "甲")], "zh", "en")
    [unit] = tmx.tmxfile.parsestring((tmp_path / "course.tmx").read_bytes()).units
    assert (unit.source.strip(), unit.target) == ("a < b", "甲")


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"\.xlsx, \.csv"):
        write_rows(tmp_path / "course.pdf", ROWS, "zh")
