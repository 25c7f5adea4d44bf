"""A scan in segments, against one scan."""

import numpy as np
import pytest

from ktrans.contracts.orchestrator import JobOptions
from ktrans.orchestrator.workflows.checkpoints import Checkpoints
from ktrans.orchestrator.workflows.segments import SegmentedVideo
from ktrans.pipeline.job import Pipeline
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.video_source import VideoSource
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from lectures.filming import dissolve, film
from lectures.slides import Slide, Text, pointer, texture

SIZE, RATE = (480, 270), 10
TITLE, BULLET = Text("Graph search", 30, 60, 30), Text("Visit each node once", 30, 130, 24)


def slides():
    """With segments of 6 s, a cut, a fade, a moving pointer and a page that comes back each lie on a border."""
    first, built, other = (
        Slide(texts, size=SIZE).picture() for texts in ([TITLE], [TITLE, BULLET], [TITLE.saying("Shortest paths")])
    )
    moving = [(pointer(built, 40 + 8 * step, 200), 1) for step in range(40)]
    return [(first, 55), *dissolve(first, built, 10), (built, 55), (other, 60), (built, 55), *moving, (other, 45)]


def presenter():
    """The same, with footage in a corner all the time."""
    footage = texture((SIZE[0], 90), (120, 110, 100), 40, 3)
    for at, picture in enumerate(picture for picture, count in slides() for _ in range(count)):
        shown = picture.copy()
        shown[-90:, -90:] = np.roll(footage, 3 * at, axis=1)[:, :90]
        yield shown, 1


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    return Stages(Settings(scan_seconds=6), BlobStore(tmp_path_factory.mktemp("store")))


@pytest.mark.parametrize("shots", [slides, presenter])
def test_segments_give_the_tracks_of_one_scan(stages, tmp_path, shots):
    name = shots.__name__
    stages.blobs.add(key := f"{name}/source", film(tmp_path / "lecture.mp4", shots(), RATE, audio=False))
    whole, parted = (
        Pipeline(stages, medium, name).read(JobOptions("zh", translator="none"), draw=False)
        for medium in (
            VideoSource(stages, key, name),
            SegmentedVideo(stages, key, Checkpoints(stages.blobs, f"{name}/parts")),
        )
    )
    assert {track.block.text for track in whole.tracks} == {"Graph search", "Visit each node once", "Shortest paths"}
    assert len(list(stages.blobs.file(key).parent.glob("parts/checkpoints/scan/*"))) == 5
    assert parted.tracks == whole.tracks
    assert parted == whole
