"""Compares translations with the same lecture as its author would have made it: `make bench-quality`."""

from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from rapidfuzz import fuzz

from ktrans.command.workspace import Workspace
from ktrans.contracts.geometry import Box
from ktrans.imaging.pixels import grow
from ktrans.settings import Settings
from lectures import course
from lectures.filming import film, frames
from lectures.slides import Slide, Text
from tests.pipeline.rig import Rig, differs, ink_box, letters, strength

HOLD, RATE = 20, 30
HEIGHTS = (720, 480)
LEAK = 0.33
"""The share of the source's stroke contrast from which a frame still shows it."""


def main() -> None:
    with Workspace(Settings()) as workspace, TemporaryDirectory() as name:
        rig = Rig(workspace, Path(name))
        rows = {
            f"{source}→{target}, {height}p": _score(rig, source, target, height)
            for source, target in (("en", "zh"), ("zh", "en"))
            for height in HEIGHTS
        }
    print("| Figure |", " | ".join(rows), "|\n| --- |", " --- |" * len(rows))
    for figure in next(iter(rows.values())):
        print(f"| {figure} |", " | ".join(row[figure] for row in rows.values()), "|")


def _score(rig: Rig, source: str, target: str, height: int) -> dict[str, str]:
    shots = list(course.shots(source, HOLD))
    size = (round(height * 16 / 9 / 2) * 2, height)
    video = film(
        rig.folder / "lecture.mp4",
        ((cv2.resize(picture, size, interpolation=cv2.INTER_AREA), count) for picture, count in shots),
        RATE,
    )
    rig.run(video, rig.folder / "out.mp4", course.memory(source), target)
    results = [
        cv2.resize(frame, course.SIZE, interpolation=cv2.INTER_CUBIC) for frame in frames(rig.folder / "out.mp4")
    ]
    starts = np.cumsum([0, *(count for _, count in shots)])
    holds = [range(start, start + HOLD) for start, (_, count) in zip(starts, shots, strict=False) if count == HOLD]
    values: dict[str, list[float]] = defaultdict(list)
    for hold, before, ideal in zip(holds, course.slides(source), course.slides(target), strict=True):
        for was, wanted in zip(before.texts, ideal.texts, strict=True):
            _score_block(rig, values, [results[at] for at in hold], before, ideal, was, wanted)
    shares = {
        name: f"{sum(values[name]):.0f} of {len(values[name])}"
        for name in ("Read back", "Aligned within 0.4 em", "Ink within 20%", "Formulas and numbers untouched")
    }
    return shares | {
        "Frames of a block that show its source": f"{sum(values['leak']):.0f} of {len(values['leak'])}",
        "Erased strokes against the true background": f"{mean(values['erase']):.1f} dB",
    }


def _score_block(
    rig: Rig,
    values: dict[str, list[float]],
    shown: list[np.ndarray],
    before: Slide,
    ideal: Slide,
    was: Text,
    wanted: Text,
) -> None:
    result, clean = shown[-1], before.clean()
    old, new = was.box(before.size), wanted.box(before.size)
    room = Box.union([old, new]).grown(0.3 * was.size, 0.2 * was.size)
    source, authored = (Slide([text], clean, before.size).picture() for text in (was, wanted))
    if was == wanted:
        values["Formulas and numbers untouched"].append(differs(result, source, room, 90).sum() < 10)
        return
    ink, authored_ink = (differs(picture, clean, room, 60) for picture in (result, authored))
    drawn = ink_box(result, clean, room)
    values["Read back"].append(
        fuzz.ratio(rig.read(result, room.grown(0, -0.3 * was.size)), letters(wanted.plain)) >= 90
    )
    offset = drawn.centre.x - new.centre.x if was.centred else drawn.left - new.left
    values["Aligned within 0.4 em"].append(abs(offset) < 0.4 * was.size)
    values["Ink within 20%"].append(0.8 <= np.sqrt(ink.sum() / authored_ink.sum()) <= 1.2)
    values["leak"] += [strength(frame[old.slices], source[old.slices], clean[old.slices]) > LEAK for frame in shown]
    if (erased := differs(source, clean, room) & ~grow(ink, 5)).sum() > 50:
        values["erase"].append(min(60, cv2.PSNR(result[room.slices][erased], clean[room.slices][erased])))


if __name__ == "__main__":
    main()
