from fractions import Fraction

import av
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.text import DoubtKind
from ktrans.errors import InputError, UsageError
from ktrans.subtitles.cues import Cue, translate_cues
from ktrans.subtitles.embedded import rewriter, translate_embedded
from ktrans.subtitles.lines import share_out
from ktrans.subtitles.sidecars import find_sidecars, translate_file, write_srt
from tests.translation.desk import Desk

SECOND = 1_000_000_000
MEMORY = {
    "Good morning, everyone.": "大家早上好。",
    "If the price falls, people buy more.": "如果价格下降，人们就买得更多。",
    "Why?": "为什么？",
    "Salt & pepper": "盐 & <胡椒>",
}
SRT = """1
00:00:01,000 --> 00:00:02,500
<i>Good morning,
everyone.</i>

2
00:00:03,000 --> 00:00:04,000
If the <b>price</b> falls,

3
00:00:04,000 --> 00:00:06,000
people buy more.

4
00:00:07,000 --> 00:00:08,000
- Why?
- Nobody knows.
"""
TRANSLATED = [
    (1000, 2500, "大家早上好。"),
    (3000, 4000, "如果价格下降，"),
    (4000, 6000, "人们就买得更多。"),
    (7000, 8000, "- 为什么？\n- Nobody knows."),
]


@pytest.fixture
def stage(tmp_path):
    """The stage and the request, as every function here takes them."""
    desk = Desk(tmp_path)
    return desk.service, desk.request("zh", memory=MEMORY, glossary={"inflation": "通货膨胀"})


def shown(path):
    return [(event.start, event.end, event.plaintext) for event in pysubs2.load(str(path))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_srt_file_is_translated_at_its_own_times(stage, tmp_path, encoding):
    careless = SRT.replace("\n\n3\n", "\n3\n")  # Players forgive a forgotten empty line.
    (tmp_path / "in.srt").write_text(careless, encoding, newline="\r\n")
    cues = translate_file(tmp_path / "in.srt", tmp_path / "out.srt", *stage)
    assert played(tmp_path / "out.srt") == TRANSLATED
    assert "<i>大家早上好。</i>" in (tmp_path / "out.srt").read_text("utf-8")
    assert [[doubt.kind for doubt in cue.doubts] for cue in cues] == [[], [], [], [DoubtKind.NO_TRANSLATION]]


def test_a_vtt_file_keeps_everything_but_its_words(stage, tmp_path):
    frame = "WEBVTT\n\nNOTE Why?\n\nintro\n00:01.000 --> 00:02.000 line:10%\n<v Teacher>{}\n\n"
    frame += "01:00:00.000 --> 01:00:01.000\n{}\n"
    (tmp_path / "in.vtt").write_text(frame.format("Salt &amp; pepper", "Inflation"))
    cues = translate_file(tmp_path / "in.vtt", tmp_path / "out.vtt", *stage)
    assert (tmp_path / "out.vtt").read_text("utf-8") == frame.format("盐 &amp; &lt;胡椒&gt;", "通货膨胀")
    assert cues[1].source == Cue(3600 * SECOND, 3601 * SECOND, "Inflation")


@pytest.mark.parametrize(
    ("text", "cause"), [("Just some notes\n", "no subtitle cues"), ("1\n00:00:01,000 --> soon\nWhy?\n", "line 2")]
)
def test_a_broken_file_is_refused_and_nothing_is_written(stage, tmp_path, text, cause):
    (tmp_path / "in.srt").write_text(text)
    with pytest.raises(InputError, match=cause):
        translate_file(tmp_path / "in.srt", tmp_path / "out.srt", *stage)
    assert not (tmp_path / "out.srt").exists()


def test_the_input_is_never_overwritten(stage, tmp_path):
    (tmp_path / "in.srt").write_text(SRT)
    with pytest.raises(UsageError, match="is the input"):
        translate_file(tmp_path / "in.srt", tmp_path / "in.srt", *stage)


def test_cues_with_a_long_pause_between_them_are_not_one_sentence(stage):
    cues = [Cue(0, SECOND, "If the price falls,"), Cue(9 * SECOND, 10 * SECOND, "people buy more.")]
    assert [cue.text for cue in translate_cues(cues, *stage)] == ["", ""]


def test_sidecars_are_the_videos_own_and_not_in_the_target_language(tmp_path):
    for name in ["[1] a.srt", "[1] a.en.VTT", "[1] a.zh-CN.srt", "[1] a.2.srt", "[1] ab.srt", "[1] a.txt"]:
        (tmp_path / name).touch()
    assert [path.name for path in find_sidecars(tmp_path / "[1] a.mp4", "zh")] == ["[1] a.en.VTT", "[1] a.srt"]


def test_captions_are_written_as_srt_in_order_and_their_text_stays_text(tmp_path):
    long = "A sentence that is too long for one line is cut in two"
    write_srt(tmp_path / "out.srt", [Cue(3661 * SECOND, 3662 * SECOND, long), Cue(0, SECOND // 2, "a --> <b>\n\nc")])
    assert shown(tmp_path / "out.srt") == [
        (0, 500, "a → ＜b＞\nc"),
        (3661000, 3662000, "A sentence that is too long\nfor one line is cut in two"),
    ]


def remux(source, output, stage=None):
    rewrite = rewriter(translate_embedded(source, *stage) if stage else [])
    with av.open(source) as container, av.open(output, "w") as target:
        copy = target.add_stream_from_template(container.streams[0], opaque=True)
        for packet in container.demux():
            if packet.size:
                packet = rewrite(packet)
                packet.stream = copy
                target.mux(packet)


def played(path):
    """As FFmpeg's own decoder reads it."""
    with av.open(path) as container:
        return [
            (
                round(packet.pts * packet.time_base * 1000),
                round((packet.pts + packet.duration) * packet.time_base * 1000),
                text,
            )
            for packet in container.demux()
            if packet.size
            for subtitle in packet.decode()
            if (text := subtitle.dialogue.decode())
        ]


@pytest.mark.parametrize("suffix", [".srt", ".ass", ".vtt"])
def test_a_matroska_stream_is_translated_at_its_own_times(stage, tmp_path, suffix):
    pysubs2.SSAFile.from_string(SRT).save(str(tmp_path / f"in{suffix}"))
    remux(tmp_path / f"in{suffix}", tmp_path / "in.mkv")
    remux(tmp_path / "in.mkv", tmp_path / "out.mkv", stage)
    assert played(tmp_path / "out.mkv") == TRANSLATED


def test_an_mp4_stream_is_translated_at_its_own_times(stage, tmp_path):
    with av.open(tmp_path / "in.mp4", "w") as target:
        stream = target.add_mux_stream("mov_text")
        stream.time_base = Fraction(1, 1000)
        for event in pysubs2.SSAFile.from_string(SRT):
            packet = av.Packet(len(event.plaintext).to_bytes(2) + event.plaintext.encode())
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts, packet.dts, packet.duration = event.start, event.start, event.duration
            target.mux(packet)
    remux(tmp_path / "in.mp4", tmp_path / "out.mp4", stage)
    assert played(tmp_path / "out.mp4") == TRANSLATED


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["a", "word,", "价格", "上涨。"]), min_size=4),
    st.lists(st.integers(1, 80), min_size=1, max_size=4),
)
def test_sharing_a_sentence_out_loses_nothing_and_leaves_no_cue_empty(words, weights):
    shares = share_out(" ".join(words), weights)
    assert (len(shares), all(shares)) == (len(weights), True)
    assert "".join(shares).replace(" ", "") == "".join(words)


def test_a_memory_s_markup_stays_out_of_a_cue(tmp_path):
    desk = Desk(tmp_path)
    request = desk.request("zh", memory={"Prices fall.": "<1>价格</1>下降。"})
    assert [cue.text for cue in translate_cues([Cue(0, SECOND, "Prices fall.")], desk.service, request)] == [
        "价格下降。"
    ]
