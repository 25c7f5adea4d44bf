"""Encodes a segment as H.264, without paying for frames that repeat.

A P frame in which every macroblock is skipped says "the same again", whatever the picture is. Its only variable is
its frame number, which counts from the last IDR frame, modulo 16. So 16 such packets, made once by the same encoder
settings, can be spliced in anywhere, 16 at a time, and the encoder's own packets go on as if nothing had happened.
"""

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import av
import numpy as np

from ktrans.video.source import Video

FRAME_NUMBERS = 16
"""x264's MaxFrameNum with one reference and no B frames."""
SETTLE_FRAMES = 12
"""x264 spends bits on a picture only if it persists through the look-ahead, which is 10 frames."""
GOP_FRAMES = SETTLE_FRAMES + 18 * FRAME_NUMBERS
"""10 s at 30 frames a second, so that players seek as fast as in an ordinary encode."""
PARAMETERS = "bframes=0:ref=1:weightp=0:stitchable=1:keyint=infinite:ipratio=1.7:me=dia:subme=1:partitions=i8x8,i4x4"
OPTIONS = {"preset": "veryfast", "crf": "21", "forced-idr": "1", "x264-params": PARAMETERS}
"""Without B frames, footage takes more bits, so the rate factor is one above the usual 20, and key frames get more."""


def encode_segment(video: Video, runs: Iterable[tuple[av.VideoFrame, int]], path: Path) -> None:
    """Write an MP4 that shows each picture for its count of frames. Its timestamps only count frames."""
    with av.open(str(path), "w", format="mp4") as container:
        writer = _Writer(video, container)
        for frame, count in runs:
            writer.hold(frame, count)
        writer.finish()


def _add_stream(container: av.container.OutputContainer, video: Video) -> av.VideoStream:
    # Rate control weighs a frame by its duration, and the level by the rate; a slide show's true rate can be 0.01.
    options = dict(OPTIONS)
    if video.fields and video.coded_size[1] % 4 == 0:
        # A player removes the combing of an interlaced source only if the output is marked so too.
        options["x264-params"] += f":{video.fields}=1"
    stream = container.add_stream("libx264", rate=Fraction(min(120, max(10, round(video.rate)))), options=options)
    codec = stream.codec_context
    codec.width, codec.height = video.coded_size
    codec.pix_fmt = video.pixel_format
    codec.thread_type = "FRAME"
    for name, value in video.tags.items():
        setattr(codec, name, value)
    if video.sample_aspect_ratio:
        codec.sample_aspect_ratio = video.sample_aspect_ratio
    return stream


@lru_cache(maxsize=8)
def _repeats(video: Video) -> list[bytes]:
    """The all-skip packet for each frame number. Mid-grey is coded without loss, so nothing is left to refine."""
    across, down = video.colour.chroma_step
    sample = np.uint8 if video.colour.bits == 8 else np.uint16
    shapes = [(video.height, video.width), *[(video.height // down, video.width // across)] * 2]
    grey, _ = video.frame([np.full(shape, 128 * video.colour.gain, sample) for shape in shapes])
    with av.open("", "w", format="null") as container:
        stream, packets = _add_stream(container, video), []
        stream.codec_context.flags |= av.codec.context.Flags.global_header
        for grey.pts in range(FRAME_NUMBERS + 1):
            packets += stream.encode(grey)
        packets += stream.encode(None)
    return [bytes(packet) for packet in (packets[-1], *packets[1:-1])]


class _Writer:
    def __init__(self, video: Video, container: av.container.OutputContainer) -> None:
        self._video, self._container = video, container
        self._stream = _add_stream(container, video)
        self._splices: deque[int] = deque()
        self._encoded = self._written = self._planned_in_gop = self._frame_number = 0

    def hold(self, frame: av.VideoFrame, count: int) -> None:
        settled = 0
        while count:
            starts_gop = self._planned_in_gop == 0
            settled = 1 if starts_gop else settled + 1
            available = min(count, GOP_FRAMES - self._planned_in_gop) - 1
            spliced = available - available % FRAME_NUMBERS if settled >= SETTLE_FRAMES else 0
            frame.pts, self._encoded = self._encoded, self._encoded + 1
            frame.pict_type = av.video.frame.PictureType.I if starts_gop else av.video.frame.PictureType.NONE
            self._splices.append(spliced)
            self._write(self._stream.encode(frame))
            count -= 1 + spliced
            self._planned_in_gop = (self._planned_in_gop + 1 + spliced) % GOP_FRAMES

    def finish(self) -> None:
        self._write(self._stream.encode(None))

    def _write(self, packets: Iterable[av.Packet]) -> None:
        for packet in packets:
            self._frame_number = 0 if packet.is_keyframe else self._frame_number + 1
            self._mux(packet)
            for _ in range(self._splices.popleft()):
                self._frame_number += 1
                self._mux(av.Packet(_repeats(self._video)[self._frame_number % FRAME_NUMBERS]))

    def _mux(self, packet: av.Packet) -> None:
        packet.stream, packet.time_base = self._stream, self._stream.codec_context.time_base
        packet.pts = packet.dts = self._written
        packet.duration = 1
        self._written += 1
        self._container.mux(packet)
