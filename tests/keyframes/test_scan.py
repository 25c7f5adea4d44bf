import numpy as np
import pytest

from ktrans.keyframes.scan import scan
from ktrans.video.source import Video
from lectures.filming import film
from lectures.slides import Slide, Text, pointer

PAGE = Slide([Text("A standing title", 30, 60)], size=(640, 360)).picture()


def scanned(path):
    video, decoded = Video(path), []
    decode = video.decode
    video.decode = lambda indices: ((decoded.append(index), (index, planes))[1] for index, planes in decode(indices))
    responses = list(scan(video, video.span))
    assert responses[-1].scanned_until == video.span.end
    moving = {video.index_at(motion.time) for response in responses for motion in response.motions}
    return decoded, moving, [video.index_at(response.keyframe.time) for response in responses if response.keyframe]


def test_a_long_still_is_mostly_not_decoded(tmp_path):
    decoded, moving, keyframes = scanned(film(tmp_path / "still.mp4", [(PAGE, 1000)], 30, audio=False))
    assert len(decoded) < 400 and len(moving) < 20 and len(keyframes) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_12_pixel_pointer_never_freezes_however_long_it_rested(tmp_path, seed):
    random = np.random.default_rng(seed)
    rests, steps = random.integers(30, 200, 8), random.integers(1, 9, 8)
    shots = [
        (pointer(PAGE, int(x), 200, 12, (90, 90, 90)), int(rest))
        for x, rest in zip(100 + steps.cumsum(), rests, strict=True)
    ]
    _, moving, _ = scanned(film(tmp_path / "pointer.mp4", shots, 30, audio=False))
    assert set(rests.cumsum()[:-1].tolist()) <= moving


def test_a_moving_pointer_and_codec_noise_make_no_keyframe(tmp_path):
    path = [(pointer(PAGE, x, 200), 1) for x in range(100, 500, 6)]
    _, _, keyframes = scanned(
        film(tmp_path / "noisy.mp4", [(path[0][0], 20), *path, (path[-1][0], 300)], crf=24, audio=False)
    )
    assert len(keyframes) == 1


def test_slides_that_are_flipped_every_second_are_each_read_once_and_whole(tmp_path):
    pages = [
        Slide([Text(f"{word} comes next", 30, 60 + 40 * row) for row in range(6)], size=(640, 360))
        for word in "ABCDEFGH"
    ]
    pages = [np.roll(page.picture(), 9 * at, axis=1) for at, page in enumerate(pages)]
    # At a lower quality the codec touches up the first slide a frame later, and those cells are rightly unsettled.
    video = Video(film(tmp_path / "flipped.mp4", [(page, 10) for page in pages], 10, audio=False, crf=10))
    keyframes = [response.keyframe for response in scan(video, video.span) if response.keyframe]
    assert [video.index_at(keyframe.time) // 10 for keyframe in keyframes] == list(range(8))
    assert not any(keyframe.unsettled for keyframe in keyframes)
