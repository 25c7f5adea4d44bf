"""Keeps each step's result under a hash of its inputs, so that doing a job again repeats none of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

from ktrans import logs
from ktrans.contracts import wire
from ktrans.contracts.checkpoints import DrawnSlide
from ktrans.contracts.script import FORMAT_VERSION, Script, Slide, Track
from ktrans.orchestrator.workflows.metrics import CHECKPOINTS, STAGE_CALLS, STAGE_SECONDS
from ktrans.pipeline.compose import READING_DOUBTS, Composer, Composition
from ktrans.pipeline.job import Medium, Pipeline, Report
from ktrans.pipeline.stages import CONTRACTS, Stages
from ktrans.rpc.methods import Method, methods
from ktrans.storage.blobs import BlobStore
from ktrans.storage.files import short_digest

KEPT_CALLS = {"read", "segment", "follow", "read_styles", "translate", "erase"}
"""The read step's calls, and erasing, which no edit changes. Scanning, drawing and rendering are kept whole."""


@dataclass(frozen=True)
class Checkpoints:
    blobs: BlobStore
    prefix: str
    """Of the job's blobs."""

    def result[T](self, step: str, inputs: object, kind: type[T], work: Callable[[], T]) -> T:
        """What a release with another script format kept is not used: its blocks would lack what this one needs."""
        key = f"{self.prefix}/checkpoints/{step}/{FORMAT_VERSION}-{short_digest(wire.dumps(inputs))}"
        if self.holds(step, key):
            return wire.loads(kind, self.blobs.get(key))
        result = work()
        self.blobs.put(key, wire.dumps(result))
        return result

    def holds(self, step: str, key: str) -> bool:
        found = self.blobs.has(key)
        CHECKPOINTS.labels(step, "hit" if found else "miss").inc()
        return found


class JobStages(Stages):
    """One job's use of the shared stages. Its calls are timed and carry its id, whichever thread makes them."""

    def __init__(self, shared: Stages, blobs: BlobStore, job_id: str, checkpoints: Checkpoints | None = None) -> None:
        super().__init__(shared.settings, blobs)
        self._shared, self._job_id, self._checkpoints = shared, job_id, checkpoints

    def _build(self, name: str) -> Any:
        return SimpleNamespace(**{each.attribute: self._caller(name, each) for each in methods(name, CONTRACTS[name])})

    @contextmanager
    def _calling(self, name: str) -> Iterator[None]:
        with (
            logs.about_job(self._job_id),
            STAGE_SECONDS.labels(name).time(),
            STAGE_CALLS.labels(name).track_inprogress(),
        ):
            yield

    def _caller(self, name: str, method: Method) -> Callable[[Any], Any]:
        def call(request: Any) -> Any:
            with self._calling(name):
                return getattr(getattr(self._shared, name), method.attribute)(request)

        def stream(request: Any) -> Iterator[Any]:
            with self._calling(name):
                yield from getattr(getattr(self._shared, name), method.attribute)(request)

        def kept(request: Any) -> Any:
            assert self._checkpoints
            return self._checkpoints.result(method.attribute, request, method.response, lambda: call(request))

        return stream if method.gives_stream else kept if self._checkpoints and method.attribute in KEPT_CALLS else call


class CheckpointedPipeline(Pipeline):
    """After an edit, `redraw` draws only the slides that it changed."""

    def __init__(self, stages: Stages, medium: Medium, checkpoints: Checkpoints, report: Report) -> None:
        super().__init__(stages, medium, checkpoints.prefix, report)
        self._checkpoints = checkpoints

    def draw_slide(self, composer: Composer, slide: Slide, tracks: dict[int, Track]) -> Composition:
        return draw_once(self._checkpoints, composer, slide, tracks)


def draw_once(checkpoints: Checkpoints, composer: Composer, slide: Slide, tracks: dict[int, Track]) -> Composition:
    involved = sorted({*slide.track_ids, *(at for scene in slide.scenes for at in scene.track_ids)})
    bare = {at: _bare(tracks[at]) for at in involved}
    inputs = Script(
        FORMAT_VERSION, "", composer.language, painter=composer.painter, tracks=list(bare.values()), slides=[slide]
    )

    def draw() -> DrawnSlide:
        made = composer.draw(slide, tracks)
        drawn = [replace(track, appearances=[]) for track in made.tracks]
        return DrawnSlide(drawn, [made.patch_keys.get(track.id, "") for track in drawn])

    drawn = checkpoints.result("draw", inputs, DrawnSlide, draw)
    return Composition(
        [replace(track, appearances=tracks[track.id].appearances) for track in drawn.tracks],
        {track.id: key for track, key in zip(drawn.tracks, drawn.patch_keys, strict=True) if key},
    )


def _bare(track: Track) -> Track:
    """Without the fields that drawing ignores or writes, so that they do not change the checkpoint's key."""
    doubts = [doubt for doubt in track.doubts if doubt.kind in READING_DOUBTS]
    return replace(track, appearances=[], painter=None, doubts=doubts)
