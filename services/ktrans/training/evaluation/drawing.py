"""Compares ways of drawing a text: on the paired test set, or on real crops, which have no target."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from ktrans.errors import InputError
from ktrans.style.face_reader import EFFECTS
from ktrans.style.generator import style_window
from ktrans.training.evaluation.measures import Picture, Score, Scorer, frechet_distance, inception_score
from ktrans.training.evaluation.methods import AUTO, GENERATOR, TYPESET, Method
from ktrans.training.evaluation.proofreader import Proofreader
from ktrans.training.evaluation.stage_outputs import StageOutputs, StageRunner
from ktrans.training.pictures import SHEET_ROWS, write_sheet
from ktrans.training.synthesis.capture import to_bytes
from ktrans.training.synthesis.corpus import Corpus, Language
from ktrans.training.synthesis.lettering import FontChoice
from ktrans.training.synthesis.pairs import DIRECTIONS, make_pair, pick_text

type Figures = dict[str, str | int | float]
TARGET = "target"
WORST_ROWS = 5  # A sheet ends with the samples on which the last method is farthest from the target.


@dataclass(frozen=True)
class _Sample:
    subsets: list[str]
    scores: dict[str, Score]
    read_back: dict[str, bool]
    pictures: list[np.ndarray]


@dataclass(frozen=True)
class Bench:
    corpus: Corpus
    methods: Mapping[str, Method]
    runner: StageRunner
    proofreader: Proofreader
    scorer: Scorer

    def on_test_set(self, numbers: Iterable[int], sheet: Path) -> list[Figures]:
        samples = [self._measure(number) for number in numbers]
        shown = GENERATOR if GENERATOR in self.methods else list(self.methods)[-1]
        worst = sorted(samples, key=lambda sample: sample.scores[shown].lpips)[-WORST_ROWS:]
        first = [sample for sample in samples if "with effects" in sample.subsets][: SHEET_ROWS - WORST_ROWS]
        _write(sheet, [sample.pictures for sample in first + worst])
        subsets = ["all", "across languages", "within a language", *(f"{a} to {b}" for a, b in DIRECTIONS)]
        subsets += ["plain", "with effects", *EFFECTS, "auto asks the generator"]
        groups = {subset: [sample for sample in samples if subset in sample.subsets] for subset in subsets}
        return [
            _summarise(subset, method, group)
            for subset, group in groups.items()
            if len(group) > 1
            for method in group[0].scores
        ]

    def on_real_crops(self, files: Iterable[Path], sheet: Path) -> list[Figures]:
        """As the paper's Table 4: FID against the style crops (S-r) and against the content images (C-r)."""
        cases = [self._real_case(file) for file in files]
        if len(cases) < 2:
            raise InputError("FID needs a folder of two or more crops, in PNG or JPEG")
        crops = [outputs.style_crop for outputs, _ in cases]
        contents = [to_bytes(np.dstack([1 - outputs.neutral] * 3)) for outputs, _ in cases]
        drawn = {name: [method(outputs).image for outputs, _ in cases] for name, method in self.methods.items()}
        _write(sheet, list(zip(crops, *drawn.values(), strict=True)))
        style_features, content_features = self._describe(crops)[0], self._describe(contents)[0]
        rows: list[Figures] = []
        for name, images in drawn.items():
            features, classes = self._describe(images)
            read = [self.proofreader.confirms(image, text) for image, (_, text) in zip(images, cases, strict=True)]
            rows.append({
                "method": name, "samples": len(cases), "FID (S-r)": frechet_distance(features, style_features),
                "FID (C-r)": frechet_distance(features, content_features), "IS": inception_score(classes),
                "read-back": float(np.mean(read)),
            })  # fmt: skip
        return rows

    def _measure(self, number: int) -> _Sample:
        pair = make_pair(self.corpus, "test", number)
        source, target = pair.direction
        outputs = self.runner.run(pair.style_crop, pair.text, target)
        pictures = {TARGET: Picture(to_bytes(pair.target), pair.coverage)}
        pictures |= {name: method(outputs) for name, method in self.methods.items()}
        scores = dict(zip(pictures, self.scorer.score(list(pictures.values())), strict=True))
        read_back = {name: self.proofreader.confirms(picture.image, pair.text) for name, picture in pictures.items()}
        subsets = ["all", "within a language" if source == target else "across languages", f"{source} to {target}"]
        subsets += ["with effects" if pair.has_effects else "plain"]
        subsets += [effect for effect, present in pair.effects.present.items() if present]
        if GENERATOR in scores:
            subsets += ["auto asks the generator"] * outputs.textured
            chosen = GENERATOR if outputs.textured and read_back[GENERATOR] else TYPESET
            scores[AUTO], read_back[AUTO] = scores[chosen], read_back[chosen]
        target_image, *images = (picture.image for picture in pictures.values())
        return _Sample(subsets, scores, read_back, [pair.style_crop, *images, target_image])

    def _real_case(self, file: Path) -> tuple[StageOutputs, str]:
        """A crop, with test words in the language that it is not in."""
        crop = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)
        if crop is None:
            raise InputError(f"{file} is not a picture that can be read")
        language: Language = "zh" if self.proofreader.read(crop).isascii() else "en"
        font = FontChoice(self.corpus.neutral.model_copy(update={"language": language}))
        text = pick_text(self.corpus, "test", font, Random(file.name))
        return self.runner.run(style_window(crop), text, language), text

    def _describe(self, images: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [np.stack(column) for column in zip(*map(self.scorer.describe, images), strict=True)]


def _summarise(subset: str, method: str, samples: list[_Sample]) -> Figures:
    def column(value: Callable[[Score], np.ndarray | float], name: str = method) -> np.ndarray:
        return np.array([value(sample.scores[name]) for sample in samples])

    row: Figures = {"subset": subset, "method": method, "samples": len(samples)}
    if method != TARGET:
        row |= {
            "FID": frechet_distance(column(lambda score: score.features), column(lambda score: score.features, TARGET)),
            "LPIPS": float(column(lambda score: score.lpips).mean()),
            "SSIM": float(column(lambda score: score.ssim).mean()),
            "PSNR": float(column(lambda score: score.psnr).mean()),
            "colour error": float(column(lambda score: score.colour_error).mean()),
        }
    read_back = float(np.mean([sample.read_back[method] for sample in samples]))
    return row | {"IS": inception_score(column(lambda score: score.classes)), "read-back": read_back}


def _write(sheet: Path, rows: Sequence[Sequence[np.ndarray]]) -> None:
    write_sheet(sheet, [np.stack(column[:SHEET_ROWS]) / 255 for column in zip(*rows, strict=True)])
