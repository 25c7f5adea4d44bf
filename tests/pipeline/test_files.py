"""The files that cameras, recorders and editors write, through the real pipeline."""

import json
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image

from ktrans.contracts.geometry import Box
from ktrans.errors import InputError, UsageError
from lectures.filming import film, frames
from lectures.slides import BLUE, RED, Slide, Text, pointer, rectangle
from tests.pipeline.media import MEMORY, VARIANTS, broken_files, ffmpeg, frame_times, lecture, packets, probe
from tests.pipeline.rig import differs

TAGS = ("color_range", "color_space", "color_transfer", "color_primaries", "sample_aspect_ratio", "width", "height")


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    return lecture(tmp_path_factory.mktemp("master"))


def shown(path, index):
    """A frame as FFmpeg shows it: turned upright, with its tags obeyed."""
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        path,
        "-vf",
        f"select=eq(n\\,{index})",
        "-frames:v",
        "1",
        "-pix_fmt",
        "rgb24",
        "-c:v",
        "png",
        "-f",
        "image2pipe",
        "-",
    ]
    return cv2.imdecode(
        np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8), cv2.IMREAD_COLOR_RGB
    )


@pytest.mark.parametrize("name", VARIANTS)
def test_a_video_keeps_its_times_streams_colours_and_shape(rig, master, name):
    source = VARIANTS[name](master, rig.folder)
    output = rig.folder / f"out{source.suffix if source.suffix in ('.mp4', '.mov') else '.mkv'}"
    rig.run(source, output, MEMORY, "zh")
    before, after = probe(source), probe(output)
    assert [s["codec_type"] for s in after["streams"]] == [s["codec_type"] for s in before["streams"]]
    assert [c["tags"] for c in after["chapters"]] == [c["tags"] for c in before["chapters"]]
    for tag in TAGS:
        assert after["streams"][0].get(tag) == before["streams"][0].get(tag, after["streams"][0].get(tag)), tag
    assert (after["streams"][0].get("field_order", "progressive") != "progressive") == (name == "interlaced")
    assert ("10" in after["streams"][0]["pix_fmt"]) == ("10" in before["streams"][0]["pix_fmt"])
    if source.suffix != ".avi":  # It stores no presentation times.
        assert np.allclose(frame_times(source), frame_times(output), atol=0.0011)
    for one, other in zip(packets(source, "audio"), packets(output, "audio"), strict=True):
        assert [data for _, data in one] == [data for _, data in other] or source.suffix == ".ts"
        assert abs(one[0][0] - other[0][0]) < 0.002 and len(one) == len(other)
    last = len(frame_times(source)) - 1
    for index, words in ((0, "第一个话题"), (last, "第二个话题")):
        was, now = shown(source, index), shown(output, index)
        assert rig.read(now) == words
        swatch = Box(40, len(was) - 70, 100, len(was) - 40).slices
        assert np.abs(was[swatch].mean(axis=(0, 1)) - now[swatch].mean(axis=(0, 1))).max() < 2.5
        assert np.abs(now[:140].reshape(-1, 3).astype(int) - BLUE).max(axis=1).min() < 22
    checked = subprocess.run(
        [
            "ffmpeg",
            "-v",
            "warning",
            "-i",
            output,
            "-an",
            "-sn",
            "-enc_time_base",
            "-1",
            "-fps_mode",
            "passthrough",
            "-f",
            "null",
            "-",
        ],
        capture_output=True,
        text=True,
    )
    assert not [line for line in checked.stderr.splitlines() if "Guessed Channel Layout" not in line]


def test_a_subtitle_stream_is_translated_at_its_own_times(rig, master):
    source = VARIANTS["mkv with two sounds, subtitles and chapters"](master, rig.folder)
    rig.run(source, output := rig.folder / "out.mkv", MEMORY, "zh")
    (((was, _),),), (((now, payload),),) = packets(source, "subtitle"), packets(output, "subtitle")
    assert now == was and payload.decode().endswith("第一个话题")


def test_long_stills_and_a_small_pointer_come_out_frame_for_frame(rig):
    """Across the seams of spliced packets, groups of pictures and segments."""
    page = Slide([Text("The first topic", 20, 50, 24)], size=(320, 180)).picture()
    rests = [1, 13, 29, 45, 1, 1, 1, 290, 17, 850, 1, 1, 60]
    shots = [(pointer(page, 20 + 3 * step, 120, 12, (110, 110, 110)), count) for step, count in enumerate(rests)]
    source = film(rig.folder / "long.mp4", shots, rate=30)
    rig.run(source, output := rig.folder / "out.mp4", MEMORY, "zh")
    assert np.array_equal(frame_times(source), frame_times(output))
    for was, now in zip(frames(source), frames(output), strict=True):
        assert differs(was, now, Box(0, 100, 320, 180), levels=40).sum() < 3
    assert not subprocess.run(["ffmpeg", "-v", "warning", "-i", output, "-f", "null", "-"], capture_output=True).stderr


def test_a_video_with_no_text_comes_out_the_same(rig):
    out = rig.film([(Slide(size=(320, 180), shapes=[rectangle(Box(60, 40, 200, 120), RED)]), 10)], {}, "zh")
    assert not out.script.tracks
    assert len(out.results) == 10 and not differs(out.before, out.after).any()


def test_a_bad_file_is_refused_by_its_cause(rig, master):
    for path, cause in broken_files(master, rig.folder).items():
        with pytest.raises(InputError, match=cause):
            rig.run(path, rig.folder / "out.mp4", MEMORY, "zh")
    assert not (rig.folder / "out.mp4").exists()


def test_a_container_that_cannot_hold_the_sound_is_refused_first(rig, master):
    source = ffmpeg(master, rig.folder / "wma.mkv", "-c:v copy -c:a wmav2 -b:a 32k")
    with pytest.raises(UsageError, match=r"cannot hold the wmav2 audio stream; write a \.mkv"):
        rig.run(source, rig.folder / "out.mp4", MEMORY, "zh")


def still():
    return Slide([Text("The first topic", 40, 100, 40, BLUE)], size=(480, 270))


def test_a_jpeg_is_read_upright_by_its_exif(rig):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(still().picture())).save(source := rig.folder / "photo.JPG", exif=exif, quality=92)
    rig.run(source, output := rig.folder / "out.jpg", MEMORY, "zh")
    assert Image.open(output).getexif().get(0x0112, 1) == 1
    assert rig.read(np.array(Image.open(output))) == "第一个话题"


def test_a_png_keeps_its_transparency(rig):
    still().texts[0].layer((480, 270)).save(source := rig.folder / "clear.png")
    rig.run(source, output := rig.folder / "out.png", MEMORY, "zh")
    result = Image.open(output)
    assert np.array(result)[..., 3][:, 260:].max() == 0
    assert (
        rig.read(np.array(Image.alpha_composite(Image.new("RGBA", result.size, "white"), result).convert("RGB")))
        == "第一个话题"
    )


def test_a_webp_is_known_by_its_content(rig):
    Image.fromarray(still().picture()).save(source := rig.folder / "download", "WEBP")
    rig.run(source, output := rig.folder / "out.webp", MEMORY, "zh")
    assert rig.read(np.array(Image.open(output))) == "第一个话题"
    assert json.loads((rig.folder / "script.json").read_bytes())["source_language"] == "en"
