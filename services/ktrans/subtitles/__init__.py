"""Subtitle files and streams, translated with the slides' memory and glossary."""

from ktrans.subtitles.cues import Cue, TranslatedCue, translate_cues
from ktrans.subtitles.sidecars import find_sidecars, translate_file, write_srt
from ktrans.subtitles.streams import TranslatedStream, translate_streams, with_payload

__all__ = [
    "Cue",
    "TranslatedCue",
    "TranslatedStream",
    "find_sidecars",
    "translate_cues",
    "translate_file",
    "translate_streams",
    "with_payload",
    "write_srt",
]
