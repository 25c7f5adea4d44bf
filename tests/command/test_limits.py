"""An input past a limit is refused before it has cost much. The caps would kill a process that read it first."""

import resource
import zipfile

import numpy as np
import pytest
from PIL import Image

from lectures.filming import film
from tests.command.test_command import ktrans, refusal
from tests.pipeline.media import H264, ffmpeg

MOST_BYTES, MOST_CPU_SECONDS = 900 << 20, 20
TRANSLATE = ["translate", "--to", "zh", "--translator", "none"]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    talk = film(folder / "talk.mp4", [(np.full((64, 64, 3), 255, np.uint8), 15)], audio=False)
    Image.new("1", (12_000, 12_000)).save(folder / "wide.png")
    ffmpeg(talk, folder / "wide.mp4", "-frames:v 1 -vf scale=8200:8200 -c:v libx264 -preset ultrafast")
    ffmpeg(talk, folder / "long.mkv", f"-vf setpts=PTS*200000 -fps_mode passthrough {H264}")
    sparse(folder / "memory.tmx", 4 << 30)
    sparse(folder / "script.json", 4 << 30)
    with (
        zipfile.ZipFile(folder / "memory.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as strings,
    ):
        for _ in range(300):
            strings.write(bytes(1 << 20))
    return folder


@pytest.mark.parametrize(
    "arguments",
    [
        [*TRANSLATE, "wide.png"],
        [*TRANSLATE, "wide.mp4"],
        [*TRANSLATE, "long.mkv"],
        [*TRANSLATE, "talk.mp4", "--memory", "memory.tmx"],
        [*TRANSLATE, "talk.mp4", "--memory", "memory.xlsx"],
        ["render", "-o", "talk.zh.mp4", "talk.mp4", "script.json"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_it_is_refused_in_one_line_under_a_cap_on_memory_and_time(folder, arguments):
    code, message = refusal(ktrans(folder, *arguments, preexec_fn=capped))
    assert code == 3 and "limit" in message and arguments[-1] in message
    assert not list(folder.glob("*.zh.*"))
