"""Picks the burned-in captions out of a script's tracks."""

from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Script, Track
from ktrans.contracts.text import Role
from ktrans.contracts.timing import SECOND, Nanos
from ktrans.language.markup import plain
from ktrans.subtitles.cues import Cue

LOW = 0.7
"""Of the picture's height. Captions lie below this."""
OFF_CENTRE = 0.08
"""Of the picture's width."""
LONGEST = 12 * SECOND
"""A footer stays longer than any caption."""


def captions(script: Script, picture: Box, start: Nanos) -> list[Cue]:
    """In the target language, or as they were read where there is no translation. Times count from `start`."""
    shown = sorted(
        (appearance.span.start, track.block.box.top, appearance.span.end, _words(track))
        for track in script.tracks
        if _is_placed_as_caption(track, picture)
        for appearance in track.appearances
    )
    cues: list[Cue] = []
    for begins, _, ends, words in shown:
        last = cues[-1] if cues else None
        if last and last.text == words and begins - start <= last.end:
            cues[-1] = Cue(last.start, ends - start, words)
        elif last and (last.start, last.end) == (begins - start, ends - start):
            cues[-1] = Cue(last.start, last.end, f"{last.text}\n{words}")
        else:
            cues.append(Cue(begins - start, ends - start, words))
    return [cue for cue in cues if cue.end - cue.start <= LONGEST]


def _is_placed_as_caption(track: Track, picture: Box) -> bool:
    centre = track.block.box.centre
    return (
        track.block.role is Role.PROSE
        and centre.y > LOW * picture.height
        and abs(centre.x - picture.centre.x) < OFF_CENTRE * picture.width
    )


def _words(track: Track) -> str:
    return plain(track.translation.text) if track.translation and track.translation.text else track.block.text
