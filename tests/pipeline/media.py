"""One small lecture, in the forms in which users bring theirs. FFmpeg's own command writes them."""

import json
import shlex
import struct
import subprocess
import zlib

import av
import numpy as np

from ktrans.contracts.geometry import Box
from lectures.filming import film
from lectures.slides import BLUE, Slide, Text, rectangle

MEMORY = {"The first topic": "第一个话题", "The second topic": "第二个话题"}
CHAPTER = "[CHAPTER]\nTIMEBASE=1/1000\nSTART={}\nEND={}\ntitle={}\n"
CHAPTERS = ";FFMETADATA1\n" + CHAPTER.format(0, 600, "One") + CHAPTER.format(600, 1200, "Two")
SUBTITLES = "1\n00:00:00,200 --> 00:00:00,900\nThe first topic\n"
H264 = "-c:v libx264 -preset ultrafast -crf 14 -c:a copy"


def lecture(folder):
    swatch = rectangle(Box(20, 180, 200, 250), (200, 90, 40))
    return film(
        folder / "master.mp4",
        [
            (Slide([Text(words, 40, 100, 40, BLUE, bold=True)], size=(480, 270), shapes=[swatch]), 10)
            for words in MEMORY
        ],
    )


def ffmpeg(source, output, options):
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", "-i", source, *shlex.split(options), output], check=True, cwd=output.parent
    )
    return output


def probe(path):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_chapters", path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def frame_times(path):
    with av.open(str(path)) as container:
        return np.array([frame.time for frame in container.decode(video=0)])


def packets(path, kind):
    """For each stream of a kind, its packets' times and bytes."""
    with av.open(str(path)) as container:
        found = {stream.index: [] for stream in container.streams if stream.type == kind}
        for packet in container.demux():
            if packet.size and packet.stream_index in found:
                found[packet.stream_index].append((float(packet.pts * packet.time_base), bytes(packet)))
    return list(found.values())


def _as(name, options):
    return lambda master, folder: ffmpeg(master, folder / name, options)


def _coloured(matrix, tag, levels):
    tags = f"-colorspace {tag} -color_primaries {tag} -color_trc {tag} -color_range {levels}"
    return _as("in.mp4", f"-vf scale=out_color_matrix={matrix}:out_range={levels} {H264} {tags}")


def _rich(master, folder):
    (folder / "chapters.txt").write_text(CHAPTERS)
    (folder / "cues.srt").write_text(SUBTITLES)
    streams = "-map 0:v -map 0:a -map 0:a -map 1 -map_chapters 2 -c:v copy -c:a:0 copy -c:a:1 flac"
    return ffmpeg(master, folder / "in.mkv", f"-i cues.srt -i chapters.txt {streams}")


def _turned(master, folder):
    stored = ffmpeg(master, folder / "stored.mp4", f"-vf transpose=1 {H264}")
    with av.open(str(stored)) as source, av.open(str(folder / "in.mp4"), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(90)
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    return folder / "in.mp4"


def _named(master, folder):
    (folder / "课程 一").mkdir()
    return ffmpeg(master, folder / "课程 一" / "第1讲 .mp4", "-c copy")


VARIANTS = {
    "variable rate": _as("in.mp4", f"-vf \"select='not(between(n,2,7))*not(between(n,13,15))'\" -fps_mode vfr {H264}"),
    "false declared rate": _as("in.mkv", "-c copy -r 90"),
    "late start": _as("in.mp4", "-c copy -output_ts_offset 3.21"),
    "avi with pcm": _as("in.avi", "-c:v mpeg4 -q:v 2 -c:a pcm_s16le"),
    "mkv with two sounds, subtitles and chapters": _rich,
    "vp9 webm": _as("in.webm", "-c:v libvpx-vp9 -deadline realtime -crf 15 -b:v 0 -c:a libopus"),
    "av1": _as("in.mkv", "-c:v libaom-av1 -cpu-used 8 -usage realtime -crf 15 -c:a copy"),
    "hevc mov": _as("in.mov", "-c:v libx265 -preset ultrafast -x265-params log-level=none -crf 15 -c:a copy"),
    "mpeg-ts": _as("in.ts", "-c copy"),
    "interlaced": _as("in.mp4", f"{H264} -flags +ildct+ilme -vf pad=480:272,setfield=tff"),
    "no sound": _as("in.mp4", "-c copy -an"),
    "bt601 full": _coloured("bt601", "smpte170m", "pc"),
    "bt709 limited": _coloured("bt709", "bt709", "tv"),
    "bt709 full": _coloured("bt709", "bt709", "pc"),
    "10-bit": _as("in.mp4", f"{H264} -pix_fmt yuv420p10le"),
    "4:4:4": _as("in.mp4", f"{H264} -pix_fmt yuv444p"),
    "turned": _turned,
    "non-square pixels": _as("in.mp4", f"-vf scale=360:270,setsar=4/3 {H264}"),
    "odd width": _as("in.mp4", f"-vf format=yuv444p,crop=479:269:0:0 {H264}"),
    "chinese path": _named,
}


def _huge_png():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(b"\0" * 64))
    )


def broken_files(master, folder):
    """Each with the words that its error must hold."""
    whole = ffmpeg(master, folder / "fast.mp4", "-c copy -movflags +faststart").read_bytes()
    matroska = ffmpeg(master, folder / "whole.mkv", "-c copy").read_bytes()
    contents = {
        "empty.mp4": (b"", "empty"),
        "cut.mp4": (whole[: len(whole) * 3 // 4], "cut short"),
        "cut.mkv": (matroska[: len(matroska) // 2], "cut short"),
        "headless.mp4": (master.read_bytes()[:3000], "cut short"),
        "notes.mp4": (b"These are my notes.\n" * 50, "not a video"),
        "playlist.mp4": (
            f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{master}\n#EXT-X-ENDLIST\n".encode(),
            "not a video",
        ),
        "concat.mp4": (b"ffconcat version 1.0\nfile fast.mp4\n", "not a video"),
        "huge.png": (_huge_png(), "past the limit"),
    }
    for name, (data, _) in contents.items():
        (folder / name).write_bytes(data)
    return {
        **{folder / name: cause for name, (_, cause) in contents.items()},
        ffmpeg(master, folder / "sound.mp4", "-vn -c copy"): "no video stream",
        ffmpeg(
            master, folder / "long.mkv", f"-an -vf setpts=PTS*100000 -fps_mode passthrough {H264}"
        ): "limit of 24 hours",
    }
