"""A video file, as a table of frames that can be decoded in any order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

import av
import numpy as np

from ktrans.contracts.timing import SECOND, Nanos, Span
from ktrans.errors import InputError
from ktrans.limits import MAX_HOURS, MAX_PIXELS
from ktrans.video.colour import BT601, BT709, BT2020, ColourSpace, Planes

CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf"
"""Formats that hold their own media. Playlists and concat lists would open other files."""
MATRICES = {1: BT709, 5: BT601, 6: BT601, 9: BT2020, 10: BT2020}
"""By the matrix coefficients of ITU-T H.273."""
FULL_RANGE = 2
HD_HEIGHT = 720
"""Players take an untagged video as BT.709 from this height, and as BT.601 below it."""
SHORT_SECONDS = 0.5
"""A file may end this long before its header says, as its last packet need not state a duration."""
BOTTOM_FIELD_FIRST = (3, 5)
"""FFmpeg's field orders."""
SEEK_FRAMES = 12
"""Seeking refills the decoder's threads, and pays only if it skips more frames than this."""
SEEK_TRIES = 4
"""MPEG-TS has no index, so a seek can land late and must be tried again from further back."""


@contextmanager
def open_media(path: Path) -> Iterator[av.container.InputContainer]:
    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file", "fflags": "+genpts"}
    try:
        container = av.open(f"file:{path.absolute()}", options=options)
    except av.FFmpegError as error:
        raise InputError("not a video in a known container (MP4, MOV, MKV, WebM, AVI, TS), or cut short") from error
    with container:
        yield container


def picture_stream(container: av.container.InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        if not stream.disposition & av.stream.Disposition.attached_pic:
            return stream
    raise InputError("it has no video stream")


def open_video(path: Path) -> Video:
    """Every step of a job opens the same file, so its frame table is kept."""
    status = path.stat()
    return _open_video(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=8)
def _open_video(path: Path, size: int, modified: int) -> Video:
    if not size:
        raise InputError("the file is empty")
    try:
        return Video(path)
    except av.FFmpegError as error:
        raise InputError(f"the video is damaged: {error.strerror}") from error


class Video:
    """Frames are numbered in presentation order. Sizes and planes are upright, whatever the display matrix says."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_media(path) as container:
            stream = picture_stream(container)
            if (codec := stream.codec_context) is None:
                raise InputError("its video codec is not supported")
            if codec.width * codec.height > MAX_PIXELS:
                raise InputError(
                    f"its frames are {codec.width}×{codec.height}, past the limit of {MAX_PIXELS:,} pixels"
                )
            if (container.duration or 0) > MAX_HOURS * 3600 * av.time_base:
                raise InputError(f"it is longer than the limit of {MAX_HOURS} hours")
            self.time_base = Fraction(stream.time_base.numerator, stream.time_base.denominator)
            self.sample_aspect_ratio = stream.sample_aspect_ratio
            first = self._index(container, stream)
            self.fields = (
                ("bff" if codec.field_order in BOTTOM_FIELD_FIRST else "tff") if first.interlaced_frame else ""
            )
        self._describe(first)

    def _index(self, container: av.container.InputContainer, stream: av.VideoStream) -> av.VideoFrame:
        stamps, entries, packets, last_duration = {}, [], 0, 0
        first: av.VideoFrame | None = None
        ends: dict[int, int] = {}
        for packet in container.demux():
            if packet.size and packet.pts is not None:
                end = packet.pts + (packet.duration or 0)
                ends[packet.stream_index] = max(end, ends.get(packet.stream_index, end))
            if packet.stream_index != stream.index:
                continue
            if first is None:
                first = next(iter(stream.decode(packet)), None)
            if not packet.size:
                continue
            packets += 1
            if packet.is_corrupt and container.format.name != "mpegts":
                raise InputError("the video is damaged or cut short")
            if packet.pts is not None and packet.is_keyframe:
                entries.append(packet.pts)
            if packet.pts is not None and not packet.is_discard:
                stamps[packet.pts] = packet.size
                last_duration = packet.duration or last_duration
        if first is None or first.pts is None:
            raise InputError("the video has no frame that can be decoded")
        if container.format.name.startswith("mov") and packets < len(stream.index_entries):
            raise InputError(f"the video is cut short: it has {packets} of its {stream.frames} frames")
        reached = max((float(end * (container.streams[at].time_base or 0)) for at, end in ends.items()), default=0)
        declared = (container.duration or 0) / av.time_base
        if container.format.name.startswith(("matroska", "avi")) and reached < declared - SHORT_SECONDS:
            raise InputError(f"the video is cut short: it has {reached:.1f} s of its {declared:.1f} s")
        self.pts = sorted(pts for pts in stamps if pts >= first.pts)
        self.packet_sizes = [stamps[pts] for pts in self.pts]
        self.last_duration = last_duration or (self.pts[-1] - self.pts[-2] if len(self.pts) > 1 else 1)
        self.times: list[Nanos] = [self.nanos(pts) for pts in self.pts]
        self.span = Span(self.times[0], self.nanos(self.pts[-1] + self.last_duration))
        self._entries = sorted(entries)
        return first

    def _describe(self, frame: av.VideoFrame) -> None:
        self.tags = {
            name: getattr(frame, name) for name in ("colorspace", "color_range", "color_primaries", "color_trc")
        }
        self.coded_size = (frame.width, frame.height)
        self.rotation = frame.rotation
        self._turns = round(frame.rotation / 90) % 4
        self.width, self.height = self.coded_size[:: -1 if self._turns % 2 else 1]
        source = frame.format
        is_yuv = not source.is_rgb and not source.has_palette
        if not is_yuv:
            self.tags |= {"colorspace": 6, "color_range": 1}  # What swscale makes of RGB.
        full_range = self.tags["color_range"] == FULL_RANGE or source.name.startswith("yuvj")
        bits = 10 if source.components[0].bits > 8 else 8
        sampling = next((name for name in ("444", "422") if name in source.name), "420")
        if frame.width % 2 or frame.height % 2:
            sampling = "444"  # H.264 cannot crop subsampled chroma to an odd size.
        jpeg = "j" if source.name.startswith("yuvj") else ""
        self.pixel_format = f"yuv{jpeg}{sampling}p{'10le' if bits == 10 else ''}"
        step = {"420": (2, 2), "422": (1, 2) if self._turns % 2 else (2, 1), "444": (1, 1)}[sampling]
        untagged = BT709 if min(self.coded_size) >= HD_HEIGHT else BT601
        self.colour = ColourSpace(MATRICES.get(self.tags["colorspace"], untagged), full_range, bits, step)

    def nanos(self, pts: int) -> Nanos:
        return pts * self.time_base.numerator * SECOND // self.time_base.denominator

    @property
    def rate(self) -> Fraction:
        """The true mean frame rate, which a container may misstate."""
        return Fraction(len(self.pts) * SECOND, self.span.end - self.span.start).limit_denominator(1001)

    def index_at(self, time: Nanos) -> int:
        """The frame that shows at `time`."""
        return max(0, bisect_right(self.times, time) - 1)

    def time_of(self, index: int) -> Nanos:
        return self.times[index] if index < len(self.times) else self.span.end

    def indices(self, span: Span) -> range:
        return range(bisect_left(self.times, span.start), bisect_left(self.times, span.end))

    def planes(self, frame: av.VideoFrame) -> Planes:
        """Views of a decoded frame. They are the decoder's reference pictures: copy before writing."""
        return [np.ascontiguousarray(view) for view in self._views(frame)] if self._turns else self._views(frame)

    def frame(self, planes: Planes) -> tuple[av.VideoFrame, Planes]:
        """A copy for the encoder, stored the way the source is, and upright views through which to paint it."""
        frame = av.VideoFrame(*self.coded_size, self.pixel_format)
        views = self._views(frame)
        for view, plane in zip(views, planes, strict=True):
            view[:] = plane
        return frame, views

    def _views(self, frame: av.VideoFrame) -> Planes:
        sample = np.uint8 if self.colour.bits == 8 else np.uint16
        views = [np.frombuffer(p, sample).reshape(p.height, -1)[:, : p.width] for p in frame.planes]
        return [np.rot90(view, self._turns) for view in views] if self._turns else views

    def still(self, time: Nanos) -> np.ndarray:
        ((_, planes),) = self.decode([self.index_at(time)])
        return self.colour.rgb(planes)

    def decode(self, indices: Iterable[int]) -> Iterator[tuple[int, Planes]]:
        """The frames with these numbers. It seeks past what lies between them, so rising order is fastest."""
        try:
            with open_media(self.path) as container:
                stream = picture_stream(container)
                stream.codec_context.thread_type = "AUTO"
                frames: Iterator[av.VideoFrame] = iter(())
                frame: av.VideoFrame | None = None
                position = -1
                for index in indices:
                    wanted = self.pts[index]
                    if frame is None or index < position or self._entry_before(index) > position + SEEK_FRAMES:
                        frame, frames = self._seek(container, stream, wanted)
                    while (frame.pts or 0) < wanted:
                        # A frame that does not decode shows as its neighbour, as it does in a player.
                        if (following := next(frames, None)) is None:
                            break
                        frame = following
                    position = index
                    yield index, self.planes(frame.reformat(*self.coded_size, self.pixel_format))
        except av.FFmpegError as error:
            raise InputError(f"the video is damaged: {error.strerror}") from error

    def entry_after(self, index: int) -> int:
        """The next frame at which decoding can start; the number of frames if there is none."""
        at = bisect_right(self._entries, self.pts[index])
        return bisect_left(self.pts, self._entries[at]) if at < len(self._entries) else len(self.pts)

    def _entry_before(self, index: int) -> int:
        at = bisect_right(self._entries, self.pts[index]) - 1
        return bisect_left(self.pts, self._entries[at]) if at >= 0 else 0

    def _seek(
        self, container: av.container.InputContainer, stream: av.VideoStream, wanted: int
    ) -> tuple[av.VideoFrame, Iterator[av.VideoFrame]]:
        at = bisect_right(self._entries, wanted) - 1
        targets = [self._entries[entry] for entry in range(at, max(-1, at - SEEK_TRIES), -1)]
        for target in [*targets, self.pts[0] - int(1 / self.time_base), min(0, self.pts[0])]:
            try:
                container.seek(target, stream=stream)
            except av.FFmpegError:
                continue
            frames = container.decode(stream)
            frame = next(frames, None)
            if frame is not None and (frame.pts or 0) <= wanted:
                return frame, frames
        raise InputError(f"the video is damaged near {self.nanos(wanted) / SECOND:.1f} s")
