"""A video's own subtitle streams, as the script keeps them."""

from collections.abc import Callable
from pathlib import Path

import av

from ktrans.contracts.script import Subtitle
from ktrans.contracts.translation import TranslateRequest, TranslationStage
from ktrans.subtitles.streams import read_cue, translate_streams, with_text
from ktrans.video.source import open_media


def translate_embedded(path: Path, stage: TranslationStage, request: TranslateRequest) -> list[Subtitle]:
    with open_media(path) as container:
        streams = translate_streams(container, stage, request)
    return [
        Subtitle(at, cue.source.start, cue.source.text, cue.text, cue.doubts)
        for at, cues in streams.items()
        for cue in cues
    ]


def rewriter(subtitles: list[Subtitle]) -> Callable[[av.Packet], av.Packet]:
    texts = {(each.stream, each.time, each.source): each.text for each in subtitles if each.text}
    streams = {each.stream for each in subtitles}

    def rewrite(packet: av.Packet) -> av.Packet:
        if packet.stream_index not in streams:
            return packet
        cue = read_cue(packet)
        text = texts.get((packet.stream_index, cue.start, cue.text))
        return with_text(packet, text) if text else packet

    return rewrite
