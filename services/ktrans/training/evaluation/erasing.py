"""Measures a trained eraser against OpenCV's inpainting, and against the fusion service's own."""

from collections.abc import Sequence

import cv2
import numpy as np

from ktrans.fusion.inpaint import inpaint as follow_edges
from ktrans.inference.session import Session
from ktrans.training.evaluation.drawing import Row
from ktrans.training.networks.eraser import eraser_planes, inpaint
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.pairs import make_pair

TEXTURED = ("photo", "board")


def measure_eraser(corpus: Corpus, eraser: Session, numbers: Sequence[int]) -> list[Row]:
    """Mean PSNR against the true background, under the true mask of the strokes."""
    rows: list[Row] = []
    for kind in TEXTURED:
        decibels = []
        for number in numbers:
            pair = make_pair(corpus, "test", number, kind)
            crop, mask = pair.style_crop, pair.source_mask
            erased = eraser.run({"inpainted": eraser_planes(crop, mask)[None]})[0][0].transpose(1, 2, 0)
            fused = follow_edges(crop, mask, np.zeros_like(mask))[0]
            results = (inpaint(crop, mask, cv2.INPAINT_TELEA) / 255, inpaint(crop, mask) / 255, fused / 255, erased)
            decibels.append([-10 * np.log10(np.square(result - pair.background)[mask].mean()) for result in results])
        means = dict(zip(("Telea", "Navier-Stokes", "fusion", "eraser"), np.mean(decibels, 0).tolist(), strict=True))
        rows.append({"background": kind, "samples": len(numbers), **means})
    return rows
