"""A short lecture that needs every call of every stage, and the ways to have it translated."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ktrans.contracts.orchestrator import CreateJobRequest, GetScriptRequest, JobOptions
from ktrans.contracts.translation import Pair, Wording
from ktrans.script.file import load_script
from lectures.filming import dissolve, film, frames, write_memory
from lectures.slides import Slide, Text
from tests.rpc.processes import ktrans

SIZE = (640, 360)
MEMORY = {"Sorting algorithms": "排序算法", "Merge sort is stable": "归并排序是稳定的", "Binary search": "二分查找"}
WORDING = Wording([Pair(*pair) for pair in MEMORY.items()])
OPTIONS = JobOptions("zh", translator="none")
TITLE, BULLET, NEXT = (
    Text("Sorting algorithms", 60, 90, 40),
    Text("Merge sort is stable", 60, 180),
    Text("Binary search", 60, 90, 40),
)


def make_lecture(folder):
    """A title, a bullet that fades in, and a second slide with a line that the memory lacks."""
    first, built = Slide([TITLE], size=SIZE).picture(), Slide([TITLE, BULLET], size=SIZE).picture()
    second = Slide([NEXT, Text("Halve the range each time", 60, 260)], size=SIZE)
    return film(folder / "lecture.mp4", [(first, 10), *dissolve(first, built, 5), (built, 15), (second, 15)])


def embedded(lecture, variables=None):
    """The script and the frames that the command makes with no server."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        memory = write_memory(folder / "memory.tsv", MEMORY, "en", "zh")
        outputs = ["-o", folder / "out.mp4", "--script", folder / "script.json"]
        ktrans("translate", lecture, "--to=zh", "--translator=none", "--memory", memory, *outputs, variables=variables)
        return load_script(folder / "script.json"), pixels(folder / "out.mp4")


def submit(client, source, course=None, **asked):
    upload = client.upload(course or client.course("Algorithms"), source)
    return client.create_job(CreateJobRequest(upload.id, **{"options": OPTIONS, "wording": WORDING, **asked}))


def output(client, job):
    """The bytes of the job's file, once it is done."""
    client.wait(job.id)
    with TemporaryDirectory() as name:
        client.download(job.id, path := Path(name, job.output_name))
        return path.read_bytes()


def script_of(client, job):
    return client.api.get_script(GetScriptRequest(job.id)).script


def pixels(video):
    return np.array(list(frames(video)))


def translations(script):
    return {track.block.text: track.translation.text for track in script.tracks if track.painter}
