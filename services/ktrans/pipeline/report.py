"""One HTML file with each keyframe before and after, the doubts first."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

import numpy as np

from ktrans.contracts.fusion import Patch
from ktrans.contracts.script import Scene, Script, Track
from ktrans.contracts.timing import Nanos, clock
from ktrans.imaging.images import as_jpeg
from ktrans.language.markup import plain
from ktrans.pipeline.image_source import patched
from ktrans.pipeline.stills import Stills
from ktrans.storage.files import replacing

WIDTH = 960
QUALITY = 80
HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><title>{title}</title><style>
body {{ font: 15px/1.45 system-ui, sans-serif; max-width: 1500px; margin: 2em auto; padding: 0 1em; color: #1f2328 }}
section {{ border-top: 1px solid #d0d7de; margin-top: 2em }}
.pair {{ display: grid; grid-template-columns: 1fr 1fr; gap: 1em }}
figure {{ position: relative; margin: 0; outline: 1px solid #d0d7de }}
img {{ display: block; width: 100% }}
mark {{ position: absolute; background: none; outline: 2px solid #d4380d }}
table {{ border-collapse: collapse; width: 100%; margin-top: 1em; table-layout: fixed }}
th, td {{ text-align: left; vertical-align: top; padding: .3em .6em; border-bottom: 1px solid #eaeef2 }}
th:first-child {{ width: 4em }} .doubt {{ color: #d4380d }}
</style><h1>{title}</h1><p>{count} keyframes; {flagged} with doubts, which come first.</p>"""


def write_report(
    path: Path, title: str, script: Script, start: Nanos, stills: Stills, patch: Callable[[Track], Patch | None]
) -> None:
    scenes = sorted(_scenes(script), key=lambda each: not any(track.all_doubts for track in each[2]))
    flagged = sum(any(track.all_doubts for track in fresh) for _, _, fresh in scenes)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", errors="replace") as file:
        file.write(HEAD.format(title=escape(title), count=len(scenes), flagged=flagged))
        for scene, visible, fresh in scenes:
            before = stills.get(scene.time)
            after = patched(before, [found for track in visible if (found := patch(track))])
            doubted = [track for track in fresh if track.all_doubts]
            file.write(
                f"<section><h2>{clock(scene.time - start)}</h2>"
                f'<div class="pair">{_figure(before, "Before", doubted)}{_figure(after, "After", [])}</div>'
                f"<table><tr><th>Track<th>Source<th>Translation<th>Doubts"
                f"{''.join(map(_row, sorted(fresh, key=lambda track: not track.all_doubts)))}</table></section>"
            )


def _scenes(script: Script) -> Iterator[tuple[Scene, list[Track], list[Track]]]:
    """Each keyframe in which text was read, with the tracks that are visible in it and those that are new."""
    tracks = {track.id: track for track in script.tracks if track.appearances}
    for scene in (scene for slide in script.slides for scene in slide.scenes):
        visible = [tracks[track_id] for track_id in scene.track_ids if track_id in tracks]
        if fresh := [track for track in visible if track.read_at == scene.time]:
            yield scene, visible, fresh


def _figure(still: np.ndarray, label: str, marked: list[Track]) -> str:
    height, width = still.shape[:2]
    data = b64encode(as_jpeg(still, WIDTH, QUALITY)).decode()
    marks = "".join(
        f'<mark style="left:{box.left / width:.2%};top:{box.top / height:.2%};'
        f'width:{box.width / width:.2%};height:{box.height / height:.2%}"></mark>'
        for box in (track.block.box for track in marked)
    )
    return f'<figure><img alt="{label}" loading="lazy" src="data:image/jpeg;base64,{data}">{marks}</figure>'


def _row(track: Track) -> str:
    translation = escape(plain(track.translation.text)) if track.translation and track.painter else "<i>kept</i>"
    doubts = "<br>".join(escape(doubt.detail) for doubt in track.all_doubts)
    return f'<tr><td>{track.id}<td>{escape(track.block.text)}<td>{translation}<td class="doubt">{doubts}'
