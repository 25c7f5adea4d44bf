"""Measures the segmenter and the joiner on synthetic slides in faces and words that they never saw."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from ktrans.contracts.text import Label
from ktrans.inference.protocol import Session
from ktrans.ocr import segmenter
from ktrans.ocr.segmenter import COLUMN, Segmenter
from ktrans.training.evaluation.drawing import Figures
from ktrans.training.slides import truth
from ktrans.training.slides.pairs import true_pairs
from ktrans.training.slides.strips import UNKNOWN, cut_true_strip

STRIPS_TO_A_SLIDE, WIDTH = 10, 512


def measure_segmenter(slides: list[Path], network: Segmenter) -> list[Figures]:
    """A label counts as found if it lies within a pixel of the truth, since a stroke's edge is never exact."""
    tallies, columns = np.zeros((len(Label), 4)), []
    for path in slides:
        slide, random = truth.load(path), Random(path.name)
        for strip in (cut_true_strip(slide, WIDTH, random) for _ in range(STRIPS_TO_A_SLIDE)):
            answer = network.segment(strip.pixels)
            for label in Label:
                true, found = strip.labels == label.value, answer.labels == label.value
                tallies[label.value] += (
                    found.sum(),
                    (found & _near(true)).sum(),
                    true.sum(),
                    (true & _near(found)).sum(),
                )
            wanted, at = strip.columns[:, strip.columns[-1] != UNKNOWN], np.flatnonzero(strip.columns[-1] != UNKNOWN)
            at = at * COLUMN + COLUMN // 2
            em = segmenter.EM * np.exp(segmenter.SCALE_UNIT * wanted[segmenter.LOG_EM])
            bold, italic = answer.bold[at] > 0.5, answer.italic[at] > 0.5
            right = (
                bold == wanted[segmenter.BOLD],
                italic == wanted[segmenter.ITALIC],
                answer.kinds[:, at].argmax(0) == wanted[-1],
            )
            columns.append(np.array([np.abs(answer.em[at] / em - 1) < 0.1, *right]))
    shares = np.hstack(columns).mean(axis=1)
    of_columns: list[Figures] = [
        {"answer": name, "precision": float(share)}
        for name, share in zip(("size within 10%", "bold", "italic", "kind"), shares, strict=True)
    ]
    of_pixels: list[Figures] = [
        {"answer": label.name.lower(), "precision": right / max(found, 1), "recall": recalled / max(true, 1)}
        for label, (found, right, true, recalled) in zip(Label, tallies.tolist(), strict=True)
        if label is not Label.BACKGROUND
    ]
    return of_columns + of_pixels


def _near(mask: np.ndarray) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((3, 3), np.uint8)) > 0


def measure_joiner(slides: list[Path], session: Session) -> list[Figures]:
    pairs = [true_pairs(truth.load(path), Random(path.name)) for path in slides]
    features, true = (np.concatenate([part for part in parts if len(part)]) for parts in zip(*pairs, strict=True))
    found = session.run({"features": features})[0][:, 0] > 0
    right = float(true[found].sum())
    return [
        {
            "pairs": len(true),
            "right": float(np.mean(found == true)),
            "precision": right / max(1, int(found.sum())),
            "recall": right / max(1, int(true.sum())),
        }
    ]
