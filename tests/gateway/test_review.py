import csv
import io
import zipfile

import numpy as np
import pytest
from translate.storage import tmx, xliff

from tests.gateway.looking import frames_of, picture_of, texts_in
from tests.gateway.studio import FOOTER, MEMORY, MISSED, RATE, SIZE, STEP, TITLE, Lecture

CORRECTION = "选择学习率"


def memory_of(lecture):
    pairs = lecture.browser.ok("GET", f"/courses/{lecture.course_id}/wording/zh")["memory"]
    return {pair["source"]: pair["target"] for pair in pairs}


def test_the_outline_names_each_flag_once_where_it_first_shows(lecture):
    outline = lecture.outline()
    assert [len(each["flagged_track_ids"]) for each in outline["keyframes"][:2]] == [0, 1]
    assert [doubt["kind"] for doubt in lecture.blocks(1)[RATE]["doubts"]] == ["no_translation"]
    assert lecture.browser.ok("GET", f"/courses/{lecture.course_id}/reviews") == [outline["review"]]


def test_a_correction_is_drawn_at_once_and_undone(lecture, studio):
    before, flags, readings = picture_of(lecture, 1), lecture.outline()["review"]["open_flags"], studio.readings()
    assert lecture.edit(1, RATE, translation=CORRECTION)["outline"]["review"]["open_flags"] == flags - 1
    assert CORRECTION in texts_in(picture_of(lecture, 1))
    assert studio.readings() == readings > 0
    assert lecture.browser.ok("POST", f"{lecture.path}/undo")["outline"]["review"]["open_flags"] == flags
    assert np.array_equal(picture_of(lecture, 1), before)
    assert lecture.browser.post(f"{lecture.path}/undo").status_code == 409


def test_keeping_the_original_shows_the_source(lecture):
    lecture.edit(0, TITLE, translation="")
    assert "Gradientdescent" in texts_in(picture_of(lecture, 0))


def test_a_corrected_source_is_translated_again(lecture):
    lecture.edit(1, RATE, source=TITLE)
    block = list(lecture.browser.ok("GET", lecture.keyframe(1))["blocks"])[2]
    assert (block["source"], block["translation"], block["origin"]) == (TITLE, MEMORY[TITLE], "memory")


def test_colour_and_size_are_drawn_as_chosen(lecture):
    look = lecture.blocks(0)[STEP]["look"]
    height = texts_in(picture_of(lecture, 0))[MEMORY[STEP]].height
    lecture.edit(0, STEP, look=look | {"size": 0.65 * look["size"], "colour": {"red": 220, "green": 0, "blue": 0}})
    picture = picture_of(lecture, 0)
    box = texts_in(picture)[MEMORY[STEP]]
    darkest = min(picture[box.slices].reshape(-1, 3).tolist(), key=sum)
    assert box.height < 0.85 * height
    assert darkest[0] > 180 and max(darkest[1:]) < 80


def test_a_translation_moves_into_its_frame_and_wraps_there(lecture):
    lecture.edit(0, STEP, frame={"left": 400, "top": 220, "right": 520, "bottom": 300})
    lines = {text: box for text, box in texts_in(picture_of(lecture, 0)).items() if text in MEMORY[STEP]}
    assert "".join(lines) == MEMORY[STEP] and len(lines) == 2
    assert all(400 < box.centre.x < 520 and 220 < box.centre.y < 300 for box in lines.values())
    lecture.edit(0, STEP, frame=dict.fromkeys(("left", "top", "right", "bottom"), 0))
    assert texts_in(picture_of(lecture, 0))[MEMORY[STEP]].left < 100


def test_a_correction_reaches_identical_blocks_only_when_asked(lecture):
    assert lecture.blocks(0)[FOOTER]["twins"] == 1
    lecture.edit(0, FOOTER, translation="机器学习")
    assert lecture.blocks(2)[FOOTER]["translation"] == MEMORY[FOOTER]
    lecture.edit(0, FOOTER, everywhere=True)
    assert "机器学习" in texts_in(picture_of(lecture, 2))
    lecture.browser.ok("POST", f"{lecture.path}/undo")
    assert lecture.blocks(2)[FOOTER]["translation"] == MEMORY[FOOTER]


def test_only_an_edit_of_the_same_block_conflicts(lecture):
    seen = lecture.blocks(1)
    lecture.edit(1, RATE, translation=CORRECTION)
    stale = lecture.try_edit(1, seen[RATE], translation="别的译文")
    assert (stale.status_code, stale.json()["kind"]) == (409, "ConflictError")
    assert lecture.try_edit(1, seen[TITLE], translation="梯度法").is_success
    assert lecture.blocks(1)[RATE]["translation"] == CORRECTION


def test_undo_never_takes_back_a_colleagues_work(lecture):
    colleague = Lecture(lecture.browser.invite("member", lecture.course_id), lecture.job)
    lecture.edit(0, TITLE, translation="梯度法")
    colleague.edit(0, TITLE, translation="最速下降")
    assert lecture.browser.post(f"{lecture.path}/undo").json()["kind"] == "ConflictError"
    assert lecture.blocks(0)[TITLE]["translation"] == "最速下降"
    colleague.edit(0, TITLE, translation=MEMORY[TITLE])


def test_an_approval_lapses_with_what_it_approved(lecture):
    def approved():
        return [(each["picture_approved"], each["wording_approved"]) for each in lecture.outline()["keyframes"]]

    seen = {key: lecture.outline()["keyframes"][1][key] for key in ("time", "version")}
    assert lecture.approve()["outline"]["review"]["open_flags"] == 0
    lecture.edit(0, STEP, look=lecture.blocks(0)[STEP]["look"] | {"bold": True})
    assert approved() == [(False, True), (False, True), (True, True)]
    lecture.edit(1, RATE, translation=CORRECTION)
    assert approved() == [(False, True), (False, False), (True, True)]
    unseen = lecture.browser.post(f"{lecture.path}/approvals", json={"keyframes": [seen], "wording": True})
    assert unseen.status_code == 409


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"source": " "}, "source cannot be empty"),
        ({"translation": "a\0b"}, "control character"),
        ({"frame": {"left": 700, "top": 0, "right": 900, "bottom": 50}}, "at least 8 pixels"),
        ({"colour": "red"}, "colour: Extra inputs"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(lecture, change, cause):
    revision = lecture.outline()["revision"]
    assert cause in lecture.try_edit(0, lecture.blocks(0)[TITLE], **change).json()["message"]
    assert lecture.outline()["revision"] == revision


def test_a_translation_that_cannot_fit_is_flagged(lecture):
    answer = lecture.edit(0, TITLE, translation="很长的译文" * 400)
    assert [doubt["kind"] for doubt in answer["keyframe"]["blocks"][0]["doubts"]] == ["no_room"]


def test_missed_text_is_read_from_a_box_and_shows_as_long_as_its_slide(lecture, tmp_path):
    assert MISSED.words not in lecture.blocks(0)
    path, box = f"{lecture.keyframe(0)}/blocks", vars(MISSED.box(SIZE).grown(8))
    lecture.browser.ok("POST", path, {"box": box})
    assert "read already" in lecture.browser.post(path, json={"box": box}).json()["message"]
    look = lecture.blocks(1)[MISSED.words]["look"] | {"colour": {"red": 0, "green": 0, "blue": 0}}
    lecture.edit(1, MISSED.words, translation="复习笔记", look=look)
    frames = frames_of(lecture.rendered(), tmp_path)
    assert ["复习笔记" in texts_in(frames[at]) for at in (0, 23, 24)] == [True, True, False]
    for _ in range(2):
        lecture.browser.ok("POST", f"{lecture.path}/undo")
    assert MISSED.words not in lecture.blocks(0)


def test_a_box_with_nothing_legible_needs_its_text_typed(lecture):
    path, box = f"{lecture.keyframe(1)}/blocks", {"left": 400, "top": 250, "right": 600, "bottom": 290}
    assert "type what it says" in lecture.browser.post(path, json={"box": box}).json()["message"]
    added = lecture.browser.ok("POST", path, {"box": box, "source": TITLE})
    (block,) = (each for each in added["keyframe"]["blocks"] if each["track_id"] == added["track_id"])
    assert block["translation"] == MEMORY[TITLE]


def test_the_next_lecture_has_the_approved_corrections_and_the_ignored_regions(admin, video, tmp_path):
    course_id = admin.course()
    first = admin.submit(course_id, video).settled()
    first.edit(1, RATE, translation=CORRECTION)
    first.approve(1, picture=True)
    assert RATE not in memory_of(first)
    assert [first.approve(1, wording=True)["learned"] for _ in range(2)] == [1, 0]
    revision = first.outline()["revision"]
    region = admin.ok("POST", f"/courses/{course_id}/regions", {"left": 0, "top": 0.85, "right": 0.6, "bottom": 1})
    assert FOOTER not in first.blocks(0) and first.outline()["revision"] > revision

    second = admin.submit(course_id, video, review=False).settled()
    assert {CORRECTION, "Machinelearningcourse"} <= set(texts_in(frames_of(second, tmp_path)[18]))
    admin.ok("DELETE", f"/courses/{course_id}/regions/{region['id']}")
    assert MEMORY[FOOTER] in texts_in(picture_of(second, 0))
    units = tmx.tmxfile.parsestring(admin.get(f"/courses/{course_id}/wording/zh/memory/file").content)
    assert {unit.source: unit.target for unit in units.units} == MEMORY | {RATE: CORRECTION}


def test_a_lecture_that_was_read_earlier_takes_the_memory_but_keeps_its_corrections(lecture):
    path = f"/courses/{lecture.course_id}/wording/zh/memory"
    pairs = [{"source": source, "target": CORRECTION} for source in (RATE, TITLE)]
    lecture.browser.ok("PATCH", path, {"put": pairs})
    lecture.edit(0, TITLE, translation="梯度法")
    lecture.browser.ok("POST", f"{lecture.path}/memory")
    blocks = lecture.blocks(1)
    lecture.browser.ok("PATCH", path, {"put": [{"source": TITLE, "target": MEMORY[TITLE]}], "remove": [RATE]})
    assert (blocks[RATE]["translation"], blocks[RATE]["origin"]) == (CORRECTION, "memory")
    assert blocks[TITLE]["translation"] == "梯度法"


def test_only_what_is_approved_and_up_to_date_is_in_the_archive(lecture):
    path = f"/courses/{lecture.course_id}/approved"
    lecture.rendered()
    assert lecture.browser.get(path).status_code == 409
    lecture.approve()
    archive = zipfile.ZipFile(io.BytesIO(lecture.browser.get(path).content))
    assert archive.read("lecture.zh.mp4") == lecture.browser.get(f"{lecture.path}/media/output").content
    lecture.edit(0, STEP, translation="迈一小步")
    lecture.approve(picture=True)
    assert lecture.browser.get(path).status_code == 409


def test_a_script_goes_to_a_cat_tool_and_back(lecture):
    document = xliff.xlifffile.parsestring(lecture.browser.get(f"{lecture.path}/script?suffix=xlf").content)
    (unit,) = (unit for unit in document.units if unit.source == RATE)
    unit.target = CORRECTION
    answer = lecture.browser.ok("POST", f"{lecture.path}/script?name=back.xlf", content=bytes(document))
    assert (answer["changed"], answer["unmatched"]) == (1, [])
    assert CORRECTION in texts_in(picture_of(lecture, 1))


def test_a_formula_stays_text_in_a_spreadsheet_and_comes_back_the_same(lecture):
    lecture.edit(1, RATE, translation="=SUM(A1:A9)")
    exported = lecture.browser.get(f"{lecture.path}/script?suffix=csv").content
    rows = {row[0]: row[1] for row in csv.reader(io.StringIO(exported.decode("utf-8-sig")))}
    assert rows[RATE] == "'=SUM(A1:A9)"
    extra = '"Not on a slide","不在幻灯片上","",""\n'.encode()
    answer = lecture.browser.ok("POST", f"{lecture.path}/script?name=back.csv", content=exported + extra)
    assert (answer["changed"], answer["unmatched"]) == (0, ["Not on a slide"])


def test_a_bad_import_is_named_as_its_sender_knows_it(lecture):
    response = lecture.browser.post(f"{lecture.path}/script?name=back.xlf", content=b"<xliff>")
    assert response.json()["message"].startswith("back.xlf is not well-formed XML")
