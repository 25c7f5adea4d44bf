"""Text subtitle streams. Only packets' payloads change, so the stream keeps its codec, styles and times."""

import av

from ktrans.contracts.translation import TranslateRequest, TranslationStage
from ktrans.subtitles.cues import Cue, TranslatedCue, translate_cues
from ktrans.subtitles.markup import ASS, NO_MARKUP, SRT, VTT

MARKUPS = {"subrip": SRT, "srt": SRT, "webvtt": VTT, "ass": ASS, "ssa": ASS, "mov_text": NO_MARKUP, "text": NO_MARKUP}
"""By codec. The others are pictures."""
ASS_FIELDS = 8
"""Before the text, in a packet."""
MOV_LENGTH_BYTES = 2


def translate_streams(
    container: av.container.InputContainer, stage: TranslationStage, request: TranslateRequest
) -> dict[int, list[TranslatedCue]]:
    """By stream index. Reads the container to its end, if it has text subtitles."""
    streams = [stream for stream in container.streams.subtitles if _codec(stream) in MARKUPS]
    cues: dict[int, list[Cue]] = {stream.index: [] for stream in streams}
    for packet in container.demux(tuple(streams)) if streams else ():
        # MP4 fills the pauses between cues with empty ones.
        if packet.size and (cue := read_cue(packet)).text:
            cues[packet.stream_index].append(cue)
    return {index: translate_cues(found, stage, request) for index, found in cues.items()}


def read_cue(packet: av.Packet) -> Cue:
    codec, tick, start = _codec(packet.stream), (packet.time_base or 0) * 1_000_000_000, packet.pts or 0
    _, marked = _unpack(bytes(packet), codec)
    return Cue(round(start * tick), round((start + (packet.duration or 0)) * tick), MARKUPS[codec].plain(marked))


def with_text(packet: av.Packet, text: str) -> av.Packet:
    """A copy of a demuxed packet with other words in it."""
    codec = _codec(packet.stream)
    head, marked = _unpack(bytes(packet), codec)
    copy = av.Packet(_pack(head + MARKUPS[codec].rewrite(marked, text), codec))
    copy.stream = packet.stream
    copy.pts, copy.dts, copy.duration = packet.pts, packet.dts, packet.duration
    copy.is_keyframe = packet.is_keyframe
    if packet.time_base:
        copy.time_base = packet.time_base
    return copy


def _codec(stream: av.stream.Stream | None) -> str:
    return stream.codec_context.name if stream and stream.codec_context else ""


def _unpack(payload: bytes, codec: str) -> tuple[str, str]:
    """The fields before the text, and the text with its markup."""
    if codec == "mov_text":
        # The style boxes after the text count its characters, so they go with it.
        payload = payload[MOV_LENGTH_BYTES:][: int.from_bytes(payload[:MOV_LENGTH_BYTES])]
    whole = payload.decode(errors="replace").rstrip("\0")
    text = whole.split(",", ASS_FIELDS)[-1] if MARKUPS[codec] is ASS else whole
    return whole.removesuffix(text), text


def _pack(text: str, codec: str) -> bytes:
    payload = text.encode()
    if codec != "mov_text":
        return payload
    payload = payload[: 256**MOV_LENGTH_BYTES - 1]
    return len(payload).to_bytes(MOV_LENGTH_BYTES) + payload
