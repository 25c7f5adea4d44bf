"""One job: scan, read, compose, render."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from ktrans.contracts.fusion import Placement
from ktrans.contracts.geometry import Box
from ktrans.contracts.keyframes import Keyframe, ScanResponse
from ktrans.contracts.orchestrator import JobOptions, Phase, Progress
from ktrans.contracts.script import FORMAT_VERSION, Script, Slide, Subtitle, Track
from ktrans.contracts.timing import Nanos, Span
from ktrans.contracts.translation import TranslateRequest
from ktrans.errors import InputError
from ktrans.pipeline.compose import Composer, Composition
from ktrans.pipeline.prefetch import prefetch
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.stills import Stills
from ktrans.pipeline.tracking.tracker import Tracker
from ktrans.script.checks import check_fits
from ktrans.script.ignoring import Ignored

SCANS_AHEAD = 4
"""Each may hold a still."""
SLIDES_AHEAD = 2

type Report = Callable[[Progress], None]


class Medium(Protocol):
    """A video or a still image."""

    key: str
    digest: str
    span: Span
    picture: Box
    moving: list[Span]
    """Known once it has been scanned."""
    stills: Stills

    def scan(self) -> Iterator[ScanResponse]: ...

    def last_frame(self) -> Keyframe: ...

    def subtitles(self, request: TranslateRequest) -> list[Subtitle]: ...

    def write(self, placements: list[Placement], script: Script, output: Path, report: Report) -> None: ...


def translate_request(options: JobOptions, wording_key: str) -> TranslateRequest:
    """Without passages, which each caller adds."""
    return TranslateRequest([], options.target_language, options.source_language, options.translator, wording_key)


class Pipeline:
    def __init__(self, stages: Stages, medium: Medium, prefix: str, report: Report = lambda progress: None) -> None:
        self._stages, self.medium, self._prefix, self._report = stages, medium, prefix, report
        self.patch_keys: dict[int, str] = {}

    def read(self, options: JobOptions, wording_key: str = "", *, draw: bool = True) -> Script:
        """Scanning, reading and composing overlap: each runs a few steps ahead of the next."""
        ignored = Ignored.parse(options.ignore, self.medium.span.start)
        tracker = Tracker(self._stages, self.medium.stills, self.medium.key, ignored)
        request = translate_request(options, wording_key)
        composed: dict[int, Track] = {}
        languages: Counter[str] = Counter()
        models: dict[str, None] = {}
        composer = Composer(self._stages, self.medium.stills, self._prefix, options.target_language, options.painter)
        with closing(prefetch(self._slides(tracker), SLIDES_AHEAD)) as slides:  # type: ignore[type-var]
            for slide, tracks in slides:
                composed |= tracks
                translated = composer.translate(slide, composed, request)
                composed |= {track.id: track for track in translated.tracks}
                languages[translated.source_language] += len(tracks) * bool(translated.source_language)
                models[translated.model] = None
                if draw:
                    composed |= self._draw(composer, slide, composed)
        store = tracker.store
        return Script(
            FORMAT_VERSION,
            self.medium.digest,
            options.target_language,
            max(languages, key=languages.__getitem__, default=""),
            ", ".join(filter(None, models)),
            options.painter,
            [
                ignored.clipped(replace(composed[at], appearances=track.appearances))
                for at, track in store.tracks.items()
            ],
            store.slides,
            self.medium.moving,
            self.medium.subtitles(request),
        )

    def redraw(self, script: Script) -> Script:
        """Compose a script's slides again, without reading or translating anything."""
        if script.source_digest != self.medium.digest:
            raise InputError("the script was made from another file")
        check_fits(script, self.medium.picture)
        tracks = {track.id: track for track in script.tracks}
        composer = Composer(self._stages, self.medium.stills, self._prefix, script.target_language, script.painter)
        for done, slide in enumerate(script.slides):
            self._report(Progress(Phase.COMPOSING, done / len(script.slides)))
            tracks |= self._draw(composer, slide, tracks)
        return replace(script, tracks=list(tracks.values()))

    def placements(self, script: Script) -> list[Placement]:
        return [Placement(self.patch_keys[t.id], t.appearances) for t in script.tracks if t.id in self.patch_keys]

    def write(self, script: Script, output: Path) -> None:
        self.medium.write(self.placements(script), script, output, self._report)

    def draw_slide(self, composer: Composer, slide: Slide, tracks: dict[int, Track]) -> Composition:
        """A durable job overrides this, to reuse an earlier drawing."""
        return composer.draw(slide, tracks)

    def _draw(self, composer: Composer, slide: Slide, tracks: dict[int, Track]) -> dict[int, Track]:
        drawn = self.draw_slide(composer, slide, tracks)
        self.patch_keys |= drawn.patch_keys
        return {track.id: track for track in drawn.tracks}

    def _slides(self, tracker: Tracker) -> Iterator[tuple[Slide, dict[int, Track]]]:
        def closed(slide: Slide | None) -> list[tuple[Slide, dict[int, Track]]]:
            return [(slide, {at: tracker.store.tracks[at] for at in slide.track_ids})] if slide else []

        with closing(prefetch(self.medium.scan(), SCANS_AHEAD)) as responses:  # type: ignore[type-var]
            for response in responses:
                tracker.note(response.motions)
                if response.keyframe:
                    yield from closed(tracker.read(response.keyframe))
                self._report(Progress(Phase.READING, self._share(response.scanned_until)))
        yield from closed(
            tracker.finish(self.medium.last_frame() if tracker.is_disturbed() else None, self.medium.span.end)
        )

    def _share(self, time: Nanos) -> float:
        span = self.medium.span
        return (time - span.start) / (span.end - span.start)
