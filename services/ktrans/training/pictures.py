"""Sample sheets and loss curves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from ktrans.training.synthesis.capture import to_bytes

SHEET_ROWS = 16
GUTTER_PIXELS = 2
CURVE_POINTS = 100


def write_sheet(path: Path, columns: Sequence[np.ndarray]) -> None:
    """Each column is a batch of RGB pictures from 0 to 1."""
    gutter = ((0, 0), (0, GUTTER_PIXELS), (0, GUTTER_PIXELS), (0, 0))
    sheet = np.hstack([np.vstack(list(np.pad(column[:SHEET_ROWS], gutter, constant_values=1))) for column in columns])
    Image.fromarray(to_bytes(sheet)).save(path, quality=90)


def write_curves(path: Path, history: Sequence[dict[str, float]]) -> None:
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    for name in history[0]:
        points = np.array([(step, losses[name]) for step, losses in enumerate(history, 1) if name in losses])
        spans = np.array_split(points, min(CURVE_POINTS, len(points)))
        axes.plot(*np.transpose([span.mean(0) for span in spans]), label=name)
    axes.set(xlabel="step", ylabel="weighted loss", yscale="log")
    figure.legend(loc="outside right upper")
    figure.savefig(path)
