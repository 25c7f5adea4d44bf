"""Writes pictures as a video, and reads one back."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from lectures.slides import Slide

SAMPLE_RATE = 16_000
AUDIO_FRAME = 1024
BT601, BT709, HD_HEIGHT = 6, 1, 720

type Shot = tuple[Slide | np.ndarray, int]
"""A picture, and the number of frames for which it shows."""


def film(
    path: Path, shots: Iterable[Shot], rate: int = 15, audio: bool = True, crf: int = 20, preset: str = "veryfast"
) -> Path:
    """H.264 as a screen recorder would write it, with a tone for its sound."""
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", rate=rate, options={"preset": preset, "crf": str(crf)})
        sound = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono") if audio else None
        written = samples = 0
        for shown, count in shots:
            picture = shown.picture() if isinstance(shown, Slide) else shown
            matrix = BT709 if len(picture) >= HD_HEIGHT else BT601
            frame = av.VideoFrame.from_ndarray(picture, "rgb24").reformat(
                format="yuv420p", dst_colorspace=matrix, dst_color_range=1
            )
            if not written:
                video.codec_context.height, video.codec_context.width = picture.shape[:2]
                video.codec_context.colorspace = matrix
            frame.time_base = Fraction(1, rate)
            for frame.pts in range(written, written + count):
                container.mux(video.encode(frame))
            written += count
            while sound and samples < written * SAMPLE_RATE // rate:
                container.mux(sound.encode(_tone(samples)))
                samples += AUDIO_FRAME
        for stream in filter(None, (video, sound)):
            container.mux(stream.encode(None))
    return path


def _tone(start: int) -> av.AudioFrame:
    wave = 0.1 * np.sin(np.arange(start, start + AUDIO_FRAME) * (2 * np.pi * 220 / SAMPLE_RATE))
    frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, start
    return frame


def dissolve(before: np.ndarray, after: np.ndarray, frames: int) -> Iterator[Shot]:
    for step in range(1, frames + 1):
        yield cv2.addWeighted(after, step / (frames + 1), before, 1 - step / (frames + 1), 0), 1


def frames(path: Path) -> Iterator[np.ndarray]:
    """RGB, by FFmpeg's own conversion."""
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            yield frame.to_ndarray(format="rgb24")


def write_memory(path: Path, pairs: dict[str, str], source: str, target: str) -> Path:
    path.write_text("".join(f"{left}\t{right}\n" for left, right in [(source, target), *pairs.items()]), "utf-8")
    return path
