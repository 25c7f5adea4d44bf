"""Text subtitle streams. Only packets' payloads change, so the stream keeps its codec, styles and times."""

from collections import defaultdict
from dataclasses import dataclass

import av

from ktrans.contracts.translation import TranslateRequest, TranslationStage
from ktrans.subtitles.cues import Cue, TranslatedCue, translate_cues
from ktrans.subtitles.markup import ASS, NO_MARKUP, SRT, VTT

MARKUPS = {"subrip": SRT, "srt": SRT, "webvtt": VTT, "ass": ASS, "ssa": ASS, "mov_text": NO_MARKUP, "text": NO_MARKUP}
"""By codec. The others are pictures."""
ASS_FIELDS = 8
"""Before the text, in a packet."""
MOV_LENGTH_BYTES = 2


@dataclass(frozen=True)
class TranslatedStream:
    cues: list[TranslatedCue]
    payloads: dict[tuple[int, bytes], bytes]
    """The new payload for each translated packet's timestamp and old payload."""


def translate_streams(
    container: av.container.InputContainer, stage: TranslationStage, request: TranslateRequest
) -> dict[int, TranslatedStream]:
    """By stream index. Reads the container to its end, if it has text subtitles."""
    codecs = {
        stream.index: stream.codec_context.name
        for stream in container.streams.subtitles
        if stream.codec_context and stream.codec_context.name in MARKUPS
    }
    packets = defaultdict(list)
    for packet in container.demux([container.streams[index] for index in codecs]) if codecs else ():
        if packet.size and packet.pts is not None:
            packets[packet.stream_index].append(packet)
    return {index: _translate(packets[index], codec, stage, request) for index, codec in codecs.items()}


def with_payload(packet: av.Packet, stream: TranslatedStream) -> av.Packet:
    """The translated packet for one that was demuxed from the same stream; itself if it stays as it was."""
    payload = stream.payloads.get((packet.pts or 0, bytes(packet)))
    if payload is None:
        return packet
    translated = av.Packet(payload)
    translated.stream = packet.stream
    translated.pts, translated.dts, translated.duration = packet.pts, packet.dts, packet.duration
    translated.is_keyframe = packet.is_keyframe
    if packet.time_base:
        translated.time_base = packet.time_base
    return translated


def _translate(
    packets: list[av.Packet], codec: str, stage: TranslationStage, request: TranslateRequest
) -> TranslatedStream:
    markup = MARKUPS[codec]
    unpacked = [(packet, *_unpack(bytes(packet), codec)) for packet in packets]
    # MP4 fills the pauses between cues with empty ones.
    spoken = [(packet, head, marked) for packet, head, marked in unpacked if markup.plain(marked)]
    cues = translate_cues([_cue(packet, markup.plain(marked)) for packet, _, marked in spoken], stage, request)
    payloads = {
        (packet.pts or 0, bytes(packet)): _pack(head + markup.rewrite(marked, cue.text), codec)
        for (packet, head, marked), cue in zip(spoken, cues, strict=True)
        if cue.text
    }
    return TranslatedStream(cues, payloads)


def _cue(packet: av.Packet, text: str) -> Cue:
    tick, start = (packet.time_base or 0) * 1_000_000_000, packet.pts or 0
    return Cue(round(start * tick), round((start + (packet.duration or 0)) * tick), text)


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
