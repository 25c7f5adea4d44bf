"""A video's own subtitle streams, as the script keeps them."""

from collections.abc import Callable
from pathlib import Path

import av

from ktrans.contracts.script import Subtitle
from ktrans.contracts.translation import TranslateRequest, TranslationStage
from ktrans.subtitles.streams import MARKUPS, TranslatedStream, _cue, _pack, _unpack, translate_streams, with_payload
from ktrans.video.source import open_media


def translate_embedded(path: Path, stage: TranslationStage, request: TranslateRequest) -> list[Subtitle]:
    with open_media(path) as container:
        streams = translate_streams(container, stage, request)
    return [
        Subtitle(at, cue.source.start, cue.source.text, cue.text, cue.doubts)
        for at, stream in streams.items()
        for cue in stream.cues
    ]


def rewriter(subtitles: list[Subtitle]) -> Callable[[av.Packet], av.Packet]:
    texts = {(each.stream, each.time, each.source): each.text for each in subtitles if each.text}
    streams = {each.stream for each in subtitles}

    def rewrite(packet: av.Packet) -> av.Packet:
        if packet.stream_index not in streams:
            return packet
        codec = packet.stream.codec_context.name
        head, marked = _unpack(bytes(packet), codec)
        cue = _cue(packet, MARKUPS[codec].plain(marked))
        if not (text := texts.get((packet.stream_index, cue.start, cue.text))):
            return packet
        payload = _pack(head + MARKUPS[codec].rewrite(marked, text), codec)
        return with_payload(packet, TranslatedStream([], {(packet.pts or 0, bytes(packet)): payload}))

    return rewrite
