"""The ways of drawing a text that evaluation compares. Each sees only the stages' outputs, never the target."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ktrans.errors import UsageError
from ktrans.settings import Settings
from ktrans.style.generator import Generator
from ktrans.training import runs
from ktrans.training.evaluation.measures import Picture
from ktrans.training.evaluation.stage_outputs import StageOutputs
from ktrans.training.export import TorchSession
from ktrans.training.recipe import Network
from ktrans.training.synthesis.capture import to_bytes
from ktrans.training.tasks.task import channels_first

type Method = Callable[[StageOutputs], Picture]
TYPESET, GENERATOR, NEUTRAL, AUTO = "typeset", "generator", "generator, neutral content", "auto"


def shipped_methods(settings: Settings) -> dict[str, Method]:
    return {
        TYPESET: lambda outputs: outputs.lay(outputs.typeset, outputs.matched),
        GENERATOR: lambda outputs: outputs.lay(outputs.painted, outputs.matched),
        NEUTRAL: _painter(Generator(settings), neutral=True),
    }


def trained_method(run: Path, settings: Settings) -> Method:
    """A run's network, given the kind of content image that it was trained on."""
    recipe, network = runs.load_network(run)
    session = TorchSession(network)
    if recipe.network is Network.GENERATOR:
        return _painter(Generator(settings, session), neutral=recipe.neutral)
    if recipe.network is not Network.SRNET:
        raise UsageError(f"{run} holds {recipe.network}, which draws no text")

    def redraw(outputs: StageOutputs) -> Picture:
        coverage = outputs.neutral if recipe.neutral else outputs.matched
        (output,) = session.run(
            {"crop": channels_first(outputs.style_crop / 255)[None], "coverage": coverage[None, None]}
        )
        return Picture(to_bytes(np.moveaxis(output[0], 0, -1)), coverage)

    return redraw


def _painter(generator: Generator, *, neutral: bool) -> Method:
    def paint(outputs: StageOutputs) -> Picture:
        coverage = outputs.neutral if neutral else outputs.matched
        return outputs.lay(generator.paint(outputs.style_crop, outputs.flat(coverage)), coverage)

    return paint
