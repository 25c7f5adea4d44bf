"""Runs the real pipeline on a slide or a video, and measures what comes out."""

from dataclasses import dataclass

import cv2
import numpy as np
import regex
from PIL import Image

from ktrans.contracts.geometry import Box
from ktrans.contracts.ocr import ReadRequest
from ktrans.contracts.orchestrator import JobOptions
from ktrans.contracts.script import Script
from ktrans.contracts.translation import Pair, Wording
from ktrans.script.file import save_script
from lectures.filming import film, frames
from lectures.slides import Slide

VISIBLE = 48
"""Levels. Codec noise stays under this."""


def letters(text):
    return regex.sub(r"\W", "", text.casefold())


def differs(first, second, box=None, levels=VISIBLE):
    """The mask of the pixels that differ in brightness or, by twice as much, in one colour."""
    if box:
        first, second = first[box.slices], second[box.slices]
    difference = cv2.absdiff(first, second)
    return (cv2.cvtColor(difference, cv2.COLOR_RGB2GRAY) > levels) | (difference.max(axis=2) > 2 * levels)


def strength(picture, with_text, without):
    """How strongly a picture shows the strokes by which two others differ: 0 for not at all, 1 for fully."""
    detail = [
        cv2.Laplacian(cv2.GaussianBlur(cv2.cvtColor(p, cv2.COLOR_RGB2GRAY), (0, 0), 1), cv2.CV_32F)
        for p in (picture, with_text, without)
    ]
    strokes = detail[1] - detail[2]
    return float(np.vdot(detail[0] - detail[2], strokes) / np.vdot(strokes, strokes))


@dataclass
class Outcome:
    script: Script
    sources: list
    results: list

    @property
    def before(self):
        return self.sources[-1]

    @property
    def after(self):
        return self.results[-1]

    def tracks(self, words):
        return [track for track in self.script.tracks if letters(words) in letters(track.block.text)]

    def track(self, words):
        (track,) = self.tracks(words)
        return track

    def doubts(self, words):
        return {doubt.kind for doubt in self.track(words).all_doubts}


class Rig:
    def __init__(self, workspace, folder):
        self.workspace, self.folder = workspace, folder

    def still(self, slide, memory, to, **options):
        picture = slide.picture() if isinstance(slide, Slide) else slide
        Image.fromarray(picture).save(source := self.folder / "slide.png", compress_level=1)
        script = self.run(source, output := self.folder / "out.png", memory, to, **options)
        return Outcome(script, [picture], [np.array(Image.open(output))])

    def film(self, shots, memory, to, **options):
        source = film(self.folder / "lecture.mp4", shots, audio=False)
        script = self.run(source, output := self.folder / "out.mp4", memory, to, **options)
        return Outcome(script, list(frames(source)), list(frames(output)))

    def run(self, source, output, memory, to, **options):
        key = self.workspace.add_wording(Wording([Pair(*pair) for pair in memory.items()]))
        with self.workspace.pipeline(source, output, lambda progress: None) as pipeline:
            script = pipeline.read(JobOptions(to, translator="none", **options), key)
            pipeline.write(script, output)
        save_script(script, self.folder / "script.json")
        return script

    def blocks(self, picture, box=None):
        return self.workspace.stages.ocr.read(ReadRequest(picture, [box] if box else [])).blocks

    def read(self, picture, box=None):
        """The letters that OCR finds."""
        return letters("".join(block.text for block in self.blocks(picture, box)))


def ink_box(picture, clean, within=None):
    within = within or Box.of(picture)
    return Box.of_mask(differs(picture, clean, within)).moved(within.left, within.top)


def found_at(picture, piece, scales=(1.0,)):
    """The best match of a piece of the source, and where it stands."""
    pieces = (cv2.resize(piece, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for scale in scales)
    scored = [(cv2.minMaxLoc(cv2.matchTemplate(picture, each, cv2.TM_CCOEFF_NORMED)), each) for each in pieces]
    (_, best, _, (x, y)), each = max(scored, key=lambda pair: pair[0][1])
    return best, Box.of(each).moved(x, y)
