"""Runs the main job on a short lecture, with every block sent to the generator."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from lectures.filming import film, frames, write_memory
from lectures.slides import NAVY, RED, YELLOW, Slide, Text

MEMORY = {
    "Shortest paths": "最短路径",
    "Every edge has a weight": "每条边都有权重",
    "Start from the source": "从源点出发",
}


def make_lecture(folder):
    title, first, second = MEMORY
    texts = [
        Text(title, 60, 90, 56, YELLOW, bold=True, outline=RED),
        Text(first, 60, 190, 34, NAVY),
        Text(second, 60, 260, 34, NAVY),
    ]
    write_memory(folder / "memory.tsv", MEMORY, "en", "zh")
    return film(folder / "lecture.mp4", [(Slide(texts, (200, 225, 250), (640, 320)), 15)], audio=False)


def translate(lecture, name, **settings):
    """The output's frames."""
    output = lecture.with_name(f"{name}.mp4")
    command = [Path(sys.executable).with_name("ktrans"), "translate", lecture, "--to", "zh", "-o", output]
    options = ["--memory", lecture.with_name("memory.tsv"), "--translator", "none", "--style", "generator"]
    environment = os.environ | {f"KTRANS_{key.upper()}": value for key, value in settings.items()}
    subprocess.run(command + options, env=environment, check=True)
    return pixels(output)


def pixels(video):
    return np.stack(list(frames(video))).astype(np.int16)
