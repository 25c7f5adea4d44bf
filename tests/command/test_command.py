"""The command, as a user runs it."""

import csv
import json
import os
import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from ktrans.contracts.ocr import ReadRequest
from ktrans.ocr.service import OcrService
from ktrans.settings import Settings
from lectures.filming import film, frames, write_memory
from lectures.slides import WHITE, Slide, Text, texture
from tests.pipeline.media import MEMORY, SUBTITLES, lecture

COMMAND = [sys.executable, "-c", "from ktrans.cli import main; main()"]
FROM_MEMORY = ["--to", "zh", "--memory", "memory.tsv", "--translator", "none"]


def ktrans(folder, *arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True, **options)


def refusal(result):
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.returncode, result.stderr


@pytest.fixture(scope="module")
def read():
    ocr = OcrService(Settings())
    return lambda picture: "".join(block.text for block in ocr.read(ReadRequest(picture)).blocks)


@pytest.fixture
def desk(tmp_path):
    lecture(tmp_path).rename(tmp_path / "talk.mp4")
    write_memory(tmp_path / "memory.tsv", MEMORY, "en", "zh")
    return tmp_path


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("done")
    lecture(folder).rename(folder / "talk.mp4")
    write_memory(folder / "memory.tsv", {"The first topic": "<b>第一</b>"}, "en", "zh")
    (folder / "talk.en.srt").write_text(SUBTITLES)
    return folder, ktrans(folder, "translate", "talk.mp4", *FROM_MEMORY, "--script", "s.json", "--report", "r.html")


def test_the_summary_says_what_was_translated_kept_and_flagged(done):
    folder, result = done
    assert result.returncode == 0, result.stderr
    assert "Translated: 1 blocks (1 from the memory)" in result.stdout
    assert "0:00 “The second topic”: not in the memory" in result.stdout
    assert len(list(frames(folder / "talk.zh.mp4"))) == 20


def test_a_subtitle_file_beside_the_video_is_translated_too(done):
    assert "00:00:00,200 --> 00:00:00,900" in (text := (done[0] / "talk.zh.srt").read_text()) and "第一" in text


def test_the_report_puts_doubts_first_and_keeps_markup_as_text(done):
    page = (done[0] / "r.html").read_text()
    assert page.index("The second topic") < page.index("The first topic")
    assert "&lt;b&gt;第一" in page and "<b>" not in page
    assert page.count("data:image/jpeg") == 4


def test_an_unedited_script_renders_the_same_frames(done, tmp_path):
    folder, _ = done
    assert ktrans(folder, "render", "talk.mp4", "s.json", "-o", tmp_path / "again.mp4").returncode == 0
    assert np.array_equal(list(frames(folder / "talk.zh.mp4")), list(frames(tmp_path / "again.mp4")))


def test_an_edited_script_renders_the_edit(done, tmp_path, read):
    folder, _ = done
    script = json.loads((folder / "s.json").read_bytes())
    script["tracks"][1]["translation"] = {"text": "改过的话题", "origin": "ORIGIN_EDITOR"}
    (tmp_path / "edited.json").write_text(json.dumps(script, ensure_ascii=False), "utf-16")
    result = ktrans(folder, "render", "talk.mp4", tmp_path / "edited.json", "-o", tmp_path / "out.mp4")
    assert "1 by an editor" in result.stdout
    assert read(list(frames(tmp_path / "out.mp4"))[-1]) == "改过的话题"


def test_a_script_of_another_video_is_refused(done, tmp_path):
    other = film(tmp_path / "other.mp4", [(Slide(size=(480, 270)), 3)])
    code, message = refusal(ktrans(done[0], "render", other, "s.json", "-o", tmp_path / "out.mp4"))
    assert code == 3 and "made from another file" in message
    assert not (tmp_path / "out.mp4").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["talk.mp4", *FROM_MEMORY, "-o", "./talk.mp4"], 2, "also an input"),
        (["talk.mp4", *FROM_MEMORY, "--script", "memory.tsv"], 2, "also an input"),
        (["talk.mp4", *FROM_MEMORY, "-o", "out.gif"], 2, "must end in"),
        (["talk.mp4", *FROM_MEMORY, "--ignore", "top"], 2, "cannot ignore 'top'"),
        (["talk.mp4", "--to", "ar"], 2, "Arabic script"),
        (["lost.mp4", *FROM_MEMORY], 3, "no such file"),
        (["memory.tsv", "--to", "zh"], 3, "not a video"),
    ],
)
def test_a_mistake_gets_one_line_and_an_exit_code_and_changes_nothing(desk, arguments, code, cause):
    before = {path: path.read_bytes() for path in desk.iterdir()}
    found, message = refusal(ktrans(desk, "translate", *arguments))
    assert found == code and cause in message
    assert {path: path.read_bytes() for path in desk.iterdir()} == before


def test_with_no_model_to_be_had_the_job_stops_and_says_what_to_pass(desk):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(desk / "hub"), "KTRANS_CACHE": str(desk / "cache")}
    code, message = refusal(ktrans(desk, "translate", "talk.mp4", "--to", "zh", env=offline))
    assert code == 4 and "--translator" in message
    assert not (desk / "talk.zh.mp4").exists()


def test_a_full_disk_leaves_the_earlier_output(desk):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    film(desk / "talk.mp4", [(Slide(size=(64, 64)), 600)])
    (desk / "talk.zh.mp4").write_bytes(b"earlier")
    code, message = refusal(ktrans(desk, "translate", "talk.mp4", *FROM_MEMORY, preexec_fn=limit))
    assert code == 5 and "cannot write talk.zh.mp4" in message
    assert (desk / "talk.zh.mp4").read_bytes() == b"earlier"
    assert sorted(path.name for path in desk.iterdir()) == ["memory.tsv", "talk.mp4", "talk.zh.mp4"]


def test_ctrl_c_leaves_the_earlier_output_and_no_temporary_file(desk):
    noise = [(texture((480, 270), (128,) * 3, 40, 1, seed), 1) for seed in range(4)]
    film(desk / "talk.mp4", noise * 150, audio=False, crf=35)
    (desk / "talk.zh.mp4").write_bytes(b"earlier")
    cache = desk / "cache"
    process = subprocess.Popen(
        [*COMMAND, "translate", "talk.mp4", *FROM_MEMORY],
        cwd=desk,
        env=os.environ | {"KTRANS_CACHE": str(cache)},
        stderr=subprocess.PIPE,
        # A shell's background jobs, and so their children, ignore this signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not list(cache.glob("tmp*/jobs/*/*/source")):
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert (desk / "talk.zh.mp4").read_bytes() == b"earlier"
    assert not [*cache.glob("tmp*"), *desk.glob(".*")]


def test_a_course_goes_past_a_bad_file_and_redoes_only_what_changed(desk):
    (week := desk / "course" / "week 1").mkdir(parents=True)
    (desk / "talk.mp4").rename(week / "talk.MP4")
    (week / "broken.mp4").write_bytes(b"")
    Image.fromarray(Slide([Text("The first topic", 40, 100)], size=(480, 270)).picture()).save(
        desk / "course" / "slide.png"
    )
    arguments = ["translate", "course", *FROM_MEMORY, "-o", "course/out"]
    first = ktrans(desk, *arguments)
    assert (
        first.returncode == 3
        and "broken.mp4: the file is empty" in first.stderr
        and "1 of 3 lectures failed" in first.stderr
    )
    assert (desk / "course/out/week 1/talk.zh.mp4").is_file() and (desk / "course/out/slide.zh.png").is_file()
    (week / "broken.mp4").unlink()
    Image.fromarray(Slide([Text("The second topic", 40, 100)], size=(480, 270)).picture()).save(
        desk / "course" / "slide.png"
    )
    second = ktrans(desk, *arguments)
    assert (
        second.returncode == 0
        and "talk.zh.mp4 is up to date" in second.stdout
        and "Wrote course/out/slide.zh.png" in second.stdout
    )
    write_memory(desk / "memory.tsv", MEMORY | {"The first topic": "话题一"}, "en", "zh")
    assert "up to date" not in ktrans(desk, *arguments).stdout


def test_extracted_text_comes_back_as_the_memory(desk, read):
    (desk / "copy.mp4").write_bytes((desk / "talk.mp4").read_bytes())
    assert ktrans(desk, "extract", ".", "--to", "zh", "--translator", "none", "-o", "text.csv").returncode == 0
    header, *rows = csv.reader((desk / "text.csv").read_text("utf-8-sig").splitlines())
    assert [(row[0], row[2]) for row in rows] == [(words, "copy.mp4") for words in MEMORY]
    with (desk / "text.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *([row[0], MEMORY[row[0]], *row[2:]] for row in rows)])
    ktrans(desk, "translate", "talk.mp4", "--to", "zh", "--translator", "none", "--memory", "text.csv")
    assert read(next(frames(desk / "talk.zh.mp4"))) == "第一个话题"


def test_burned_in_captions_are_exported_at_their_times(desk):
    title = Text("Course notes", 20, 40, 24, WHITE)
    pages = [
        Slide([title, Text(words, 240, 245, 24, WHITE, centred=True)], (40, 60, 70), (480, 270)) for words in MEMORY
    ]
    film(desk / "talk.mp4", [(page, 15) for page in pages])
    ktrans(desk, "translate", "talk.mp4", *FROM_MEMORY, "--captions", "c.srt")
    assert (desk / "c.srt").read_text().split("\n\n")[:-1] == [
        "1\n00:00:00,000 --> 00:00:01,000\n第一个话题",
        "2\n00:00:01,000 --> 00:00:02,000\n第二个话题",
    ]


def test_help_loads_no_heavy_library():
    probe = (
        "import sys, ktrans.cli; print(*sorted({'numpy', 'av', 'cv2', 'grpc', 'torch', 'pydantic'} & set(sys.modules)))"
    )
    assert (
        subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.strip() == ""
    )


def test_the_doctor_names_what_is_usable_and_fails_on_a_missing_accelerator(tmp_path):
    result = ktrans(tmp_path, "doctor")
    assert (
        result.returncode == 0 and "yes Chinese sans: Noto Sans CJK SC" in result.stdout and "yes OCR" in result.stdout
    )
    insisting = ktrans(tmp_path, "doctor", env=os.environ | {"KTRANS_DEVICE": "cuda", "CUDA_VISIBLE_DEVICES": ""})
    assert insisting.returncode == 4 and "finds no CUDA" in insisting.stdout
