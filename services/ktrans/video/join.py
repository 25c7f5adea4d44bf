"""Joins encoded segments with the source's other streams, at the source's timestamps."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import av

from ktrans.errors import UsageError
from ktrans.video.source import Video, open_media, picture_stream

FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}
"""The containers that can be written, by suffix."""
CARRIED = ("audio", "subtitle", "attachment")
"""Data streams are left behind: they are timecodes and chapter tracks, which the muxer writes anew."""


def output_suffix(source: Path) -> str:
    """The source's own container if it can hold H.264 at any timestamps; otherwise one that holds any sound."""
    suffix = source.suffix.lower()
    return suffix if suffix in FORMATS else ".mkv"


def check_container(video: Video, output: Path) -> None:
    """Refuse, before any work is done, an output that could not hold the source's streams."""
    if output.suffix.lower() not in FORMATS:
        raise UsageError(f"cannot write {output.name}: the output must end in one of {', '.join(FORMATS)}")
    with open_media(video.path) as source, av.open("", "w", format=FORMATS[output.suffix.lower()]) as target:
        for stream in source.streams:
            codec = stream.codec_context
            if stream.type in ("audio", "subtitle") and codec and codec.name not in target.supported_codecs:
                remedy = ".mp4" if codec.name == "mov_text" else ".mkv"
                raise UsageError(
                    f"{output.suffix} cannot hold the {codec.name} {stream.type} stream; write a {remedy} file"
                )


def join(video: Video, segments: list[Path], output: Path, rewrite: Callable[[av.Packet], av.Packet]) -> None:
    """`rewrite` is given each copied packet, and may give another in its place."""
    container_format = FORMATS[output.suffix.lower()]
    options = {"avoid_negative_ts": "disabled"}
    if container_format != "matroska":
        # The movie's clock must be as fine as the video's, or a late first frame is moved to a whole millisecond.
        options |= {"movflags": "+faststart", "movie_timescale": str(video.time_base.denominator)}
    with (
        open_media(video.path) as source,
        av.open(f"file:{output.absolute()}", "w", format=container_format, container_options=options) as target,
    ):
        target.metadata.update(source.metadata)
        target.set_chapters(source.chapters())
        picture = _add_picture(target, video, segments[0], picture_stream(source))
        copies = {stream.index: _add_copy(target, stream) for stream in source.streams if _is_carried(stream, target)}
        packets = (_picture_packets(video, segments, picture), _copied_packets(source, copies, rewrite))
        for packet in heapq.merge(*packets, key=_decode_time):
            target.mux(packet)


def _is_carried(stream: av.stream.Stream, target: av.container.OutputContainer) -> bool:
    if stream.type == "attachment":
        return target.format.name == "matroska"
    return stream.type in CARRIED and stream.codec_context is not None


def _add_picture(
    target: av.container.OutputContainer, video: Video, segment: Path, original: av.VideoStream
) -> av.VideoStream:
    with open_media(segment) as first:
        picture = target.add_stream_from_template(first.streams.video[0])
    picture.time_base = video.time_base
    picture.metadata.update(original.metadata)
    if video.rotation:
        picture.set_display_rotation(video.rotation)
    return picture


def _add_copy(target: av.container.OutputContainer, stream: av.stream.Stream) -> av.stream.Stream:
    copy = target.add_stream_from_template(stream, opaque=True)
    copy.metadata.update(stream.metadata)
    copy.disposition = stream.disposition
    return copy


def _picture_packets(video: Video, segments: Iterable[Path], picture: av.VideoStream) -> Iterator[av.Packet]:
    stamps = zip(video.pts, [*video.pts[1:], video.pts[-1] + video.last_duration], strict=True)
    for segment in segments:
        with open_media(segment) as container:
            for packet in container.demux(video=0):
                if packet.size:
                    start, end = next(stamps)
                    packet.stream, packet.time_base = picture, video.time_base
                    packet.pts, packet.dts, packet.duration = start, start, end - start
                    yield packet
    if next(stamps, None):
        raise RuntimeError("the segments hold fewer frames than the video")


def _copied_packets(
    source: av.container.InputContainer, copies: dict[int, av.stream.Stream], rewrite: Callable[[av.Packet], av.Packet]
) -> Iterator[av.Packet]:
    for packet in source.demux():
        if packet.size and packet.stream_index in copies:
            copy, packet = copies[packet.stream_index], rewrite(packet)
            packet.stream = copy
            yield packet


def _decode_time(packet: av.Packet) -> float:
    return (packet.dts or packet.pts or 0) * float(packet.time_base or 0)
