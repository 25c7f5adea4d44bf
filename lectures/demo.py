"""`make demo`: films a short English lecture, and translates it twice."""

import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

from ktrans.contracts.timing import SECOND
from ktrans.video.source import open_video
from lectures import course
from lectures.filming import film, write_memory

RATE, HOLD = 30, 45
SHOWN_SECONDS = (6.0, 7.5, 11.5)
PANEL = (560, 315)
GLOSSARY = {"water cycle": "Wasserkreislauf", "Share": "Anteil", "Earth science": "Geowissenschaft"}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lecture = film(folder / "lecture.mp4", course.shots("en", HOLD), RATE)
    write_memory(folder / "memory.tsv", course.memory("en"), "en", "zh")
    write_memory(folder / "glossary.tsv", GLOSSARY, "en", "de")
    _run(
        folder,
        "Into German, with a real model (downloaded at the first run):",
        "--to de --glossary glossary.tsv --report report.de.html",
    )
    _run(
        folder,
        "Into Chinese, from a memory file, with no model:",
        "--to zh --memory memory.tsv --translator none --script script.zh.json",
    )
    videos = [open_video(path) for path in (lecture, folder / "lecture.zh.mp4", folder / "lecture.de.mp4")]
    rows = [np.hstack([_panel(video.still(round(at * SECOND))) for video in videos]) for at in SHOWN_SECONDS]
    cv2.imwrite(str(sheet := folder / "before-and-after.png"), np.vstack(rows)[..., ::-1])
    print(f"\nThe source, the Chinese and the German side by side: {sheet}")


def _run(folder: Path, heading: str, options: str) -> None:
    print(f"\n{heading}\n$ ktrans translate lecture.mp4 {options}", flush=True)
    command = [Path(sys.executable).absolute().with_name("ktrans"), "translate", "lecture.mp4", *options.split()]
    if code := subprocess.run(command, cwd=folder).returncode:
        sys.exit(code)


def _panel(still: np.ndarray) -> np.ndarray:
    return np.pad(cv2.resize(still, PANEL, interpolation=cv2.INTER_AREA), ((2, 2), (2, 2), (0, 0)), constant_values=200)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
