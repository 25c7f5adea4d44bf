"""Measures the style reader on faces and words that it never saw."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ktrans.style.face_reader import EFFECTS, FaceReader
from ktrans.training.evaluation.drawing import Figures
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.crops import make_crop


def measure_reader(corpus: Corpus, reader: FaceReader, numbers: Iterable[int]) -> list[Figures]:
    """The share of lines for which each answer is right."""
    groups: dict[str, list[dict[str, bool]]] = defaultdict(list)
    for number in numbers:
        crop = make_crop(corpus, "test", number)
        (reading,) = reader.read([crop.image])
        right = {
            "kind": reading.kind == crop.kind,
            "bold": (reading.bold > 0.5) == crop.font.bold,
            "italic": (reading.italic > 0.5) == crop.font.italic,
        } | {effect: (reading.effects[effect] > 0.5) == crop.effects.present[effect] for effect in EFFECTS}
        half = "with effects" if any(crop.effects.present.values()) else "plain"
        for subset in ("all", f"language: {crop.font.face.language}", f"kind: {crop.kind}", half):
            groups[subset].append(right)
    return [_shares(subset, group) for subset, group in sorted(groups.items())]


def _shares(subset: str, group: list[dict[str, bool]]) -> Figures:
    shares = {key: float(np.mean([right[key] for right in group])) for key in group[0]}
    return {"subset": subset, "samples": len(group), **shares}
