"""The regions and time spans that a job or its course leaves untranslated."""

from dataclasses import dataclass, replace

import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Script, Track
from ktrans.contracts.timing import Appearance, Nanos, Span, parse_clock
from ktrans.errors import UsageError

CLOCK = r"\d+(?::\d\d){0,2}(?:\.\d+)?"
SPEC = regex.compile(
    rf"(?:(?:(?P<side>\d+)\s*,\s*){{3}}(?P<side>\d+))?\s*@?\s*(?:(?P<start>{CLOCK})\s*-\s*(?P<end>{CLOCK})?)?"
)
EVERYWHERE = Box(0, 0, 1 << 20, 1 << 20)
FOREVER = 1 << 61
ALWAYS = Span(-FOREVER, FOREVER)


@dataclass(frozen=True)
class Ignored:
    zones: tuple[tuple[Box, Span], ...] = ()

    @staticmethod
    def parse(specs: list[str], start: Nanos = 0) -> Ignored:
        """Each is `X,Y,WIDTH,HEIGHT`, `FROM-TO` or both, joined by `@`. Times count from `start`."""
        return Ignored(tuple(_zone(spec, start) for spec in specs))

    @staticmethod
    def always(boxes: list[Box]) -> Ignored:
        return Ignored(tuple((box, ALWAYS) for box in boxes))

    def hides(self, box: Box) -> bool:
        """Whether a block in this box is ignored at all times."""
        return any(span == ALWAYS and _mostly_inside(box, zone) for zone, span in self.zones)

    def covers(self, box: Box, time: Nanos) -> bool:
        """Whether OCR may skip the box. Under a zone that ends it may not, as the text can outlast the zone."""
        return any(box == box & zone and span.start <= time and span.end == FOREVER for zone, span in self.zones)

    def clipped(self, track: Track) -> Track:
        """The track without the times at which it is ignored."""
        appearances = [] if self.zones and self.hides(track.block.box) else track.appearances
        for zone, span in self.zones:
            if _mostly_inside(track.block.box, zone):
                appearances = [part for appearance in appearances for part in _outside(appearance, span)]
        return replace(track, appearances=appearances)

    def applied_to(self, script: Script) -> Script:
        return replace(script, tracks=[*map(self.clipped, script.tracks)])


def _mostly_inside(box: Box, zone: Box) -> bool:
    return (zone & box).area > box.area / 2


def _zone(spec: str, origin: Nanos) -> tuple[Box, Span]:
    found = SPEC.fullmatch(spec.strip())
    if not found or not (found["side"] or found["start"]):
        raise UsageError(
            f"cannot ignore {spec!r}: give X,Y,WIDTH,HEIGHT, or FROM-TO such as 1:30-2:05, or both joined by @"
        )
    box = EVERYWHERE
    if found["side"]:
        x, y, width, height = map(int, found.captures("side"))
        box = Box(x, y, x + width, y + height)
    span = Span(
        origin + parse_clock(found["start"]) if found["start"] else -FOREVER,
        origin + parse_clock(found["end"]) if found["end"] else FOREVER,
    )
    if not box.area or span.start >= span.end:
        raise UsageError(f"cannot ignore {spec!r}: it is empty")
    return box, span


def _outside(appearance: Appearance, span: Span) -> list[Appearance]:
    own = appearance.span
    parts = []
    for part in (Span(own.start, min(own.end, span.start)), Span(max(own.start, span.end), own.end)):
        if part.start < part.end:
            first = replace([sample for sample in appearance.samples if sample.time <= part.start][-1], time=part.start)
            parts.append(Appearance(part, [first, *(s for s in appearance.samples if part.start < s.time < part.end)]))
    return parts
