"""Finds where LPIPS is lost, by giving the drawing one truth at a time. Run it with `python -m`."""

from pathlib import Path

import numpy as np
import torch
import typer

from ktrans.settings import Settings
from ktrans.style.generator import INK_HEIGHT, Generator
from ktrans.training.evaluation.lpips import Lpips
from ktrans.training.evaluation.stage_outputs import StageRunner
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.synthesis.pairs import make_pair
from ktrans.training.synthesis.text_effects import apply


def floors(corpus: Path = Path("runs/corpus"), samples: int = 200) -> None:
    """Prints the mean LPIPS of each drawing, on the first test samples that have effects."""
    material, settings, lpips = Corpus(corpus), Settings(), Lpips(torch.device("cpu"))
    runner, generator, distances = StageRunner(material, settings), Generator(settings), []
    for number in range(1, 2 * samples, 2):
        pair = make_pair(material, "test", number)
        outputs = runner.run(pair.style_crop, pair.text, pair.direction[1])
        pictures = {"target": pair.target}
        for face, coverage in (("matched face", outputs.matched), ("true face", pair.coverage)):
            flat = outputs.flat(coverage)
            pictures |= {
                f"{face}, flat type": outputs.lay(flat, coverage).image / 255,
                f"{face}, generator": outputs.lay(generator.paint(pair.style_crop, flat), coverage).image / 255,
                f"{face}, true effects": apply(pair.effects, coverage, INK_HEIGHT, pair.grain).over(
                    outputs.background / 255
                ),
            }
        with torch.inference_mode():
            distances.append(lpips(torch.tensor(np.stack(list(pictures.values()))).float().permute(0, 3, 1, 2)))
    for name, distance in zip(pictures, torch.stack(distances).mean(0), strict=True):
        print(f"{distance:.3f}  {name}")


if __name__ == "__main__":
    typer.run(floors)
