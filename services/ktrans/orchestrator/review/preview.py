"""The stages, as a review uses them: on one slide at a time, and never on the video."""

from dataclasses import replace

import numpy as np

from ktrans.contracts import wire
from ktrans.contracts.fusion import Patch
from ktrans.contracts.geometry import Box
from ktrans.contracts.script import Slide, Track
from ktrans.contracts.timing import Nanos
from ktrans.contracts.translation import TranslateRequest, Wording
from ktrans.orchestrator.database.tables import JobRow
from ktrans.orchestrator.review.editable_script import EditableScript
from ktrans.orchestrator.workflows.checkpoints import Checkpoints, JobStages, draw_once
from ktrans.pipeline.compose import Composer, Composition
from ktrans.pipeline.image_source import patched
from ktrans.pipeline.stages import Stages
from ktrans.pipeline.stills import Stills


class PreviewRenderer:
    """It shares the job's checkpoints, so a render finds every slide that was drawn here."""

    def __init__(self, shared: Stages, row: JobRow) -> None:
        self._checkpoints = Checkpoints(shared.blobs, row.prefix)
        self.stages = JobStages(shared, shared.blobs, row.id, self._checkpoints)
        self.stills = Stills(shared.blobs, row.prefix, self.stages.keyframes, row.upload.key)
        self.picture = Box(0, 0, row.upload.width, row.upload.height)

    def draw(self, script: EditableScript, time: Nanos) -> Composition:
        """Every slide that has a track in this keyframe."""
        drawn = [
            draw_once(self._checkpoints, self._composer(script), slide, script.tracks)
            for slide in script.slides_of(script.track_ids_at(time))
        ]
        keys = {at: key for each in drawn for at, key in each.patch_keys.items()}
        return Composition([track for each in drawn for track in each.tracks], keys)

    def translated(self, script: EditableScript, time: Nanos) -> np.ndarray:
        keys = self.draw(script, time).patch_keys
        patches = [wire.loads(Patch, self.stages.blobs.get(keys[at])) for at in script.keyframes[time] if at in keys]
        return patched(self.stills.get(time), patches)

    def styled(self, script: EditableScript, track: Track) -> Track:
        return track if track.style else replace(track, style=self._composed(script, track, "none", "").style)

    def retranslated(self, script: EditableScript, track: Track, wording: Wording) -> Track:
        key = self.stages.blobs.keep(f"{script.row.prefix}/wording", wire.dumps(wording))
        return self._composed(script, track, script.options.translator, key)

    def _composed(self, script: EditableScript, track: Track, translator: str, wording_key: str) -> Track:
        request = TranslateRequest([], script.options.target_language, script.source_language, translator, wording_key)
        scenes = [scene for slide in script.slides_of([track.id]) for scene in slide.scenes]
        slide = Slide([scene for scene in scenes if scene.time == track.read_at], [track.id])
        return self._composer(script).translate(slide, script.tracks | {track.id: track}, request).tracks[0]

    def _composer(self, script: EditableScript) -> Composer:
        language = script.options.target_language
        return Composer(self.stages, self.stills, script.row.prefix, language, script.painter)
