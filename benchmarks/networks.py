"""The generator in this process and on the CPU Triton, and the pace of training: `make bench-networks`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.services import CALLERS, measure, print_header
from ktrans.settings import Settings
from ktrans.style.generator import Generator
from ktrans.training import loop
from ktrans.training.commands import CORPUS
from ktrans.training.recipe import Network, Recipe
from ktrans.training.runs import TASKS
from ktrans.training.synthesis.corpus import Corpus
from tests.inference.lettering import outlined, typeset
from tests.inference.triton_server import cpu_triton

WARM_STEPS, TIMED_STEPS = 8, 32
"""The discriminator learns in one step of 16, so the timed steps hold two of those."""


def serving(folder: Path) -> None:
    source, line = outlined(), typeset("A short title")
    print_header()
    with cpu_triton(folder, queue_microseconds=None) as triton:
        for title, address in (("in process", ""), ("on Triton", triton.address)):
            paint = Generator(Settings(triton=address)).paint
            cells = (measure(lambda paint=paint: paint(source, line), callers) for callers in CALLERS)
            print(f"| The generator, one line, {title} |", " | ".join(cells), "|", flush=True)


def training(network: Network, run: Path, device: torch.device) -> None:
    """Drawing the samples is included, and saving is not."""
    times = []
    recipe = Recipe(network=network, steps=WARM_STEPS + TIMED_STEPS + 1)
    loop.train(recipe, Corpus(CORPUS), run, device, report=lambda *_: times.append(time.perf_counter()))
    pace = TIMED_STEPS * TASKS[network].batch_size / (times[-2] - times[WARM_STEPS - 1])
    print(f"Training {network} on {device}: {pace:.0f} samples a second")


def main() -> None:
    with TemporaryDirectory() as name:
        serving(Path(name))
        for network in (Network.GENERATOR, Network.FACE_READER):
            training(network, Path(name, network), loop.pick_device(Settings().device))


if __name__ == "__main__":
    main()
