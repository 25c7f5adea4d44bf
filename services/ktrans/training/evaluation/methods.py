"""The ways of drawing a text that evaluation compares. Each sees a draft, and so nothing of the truth."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ktrans.errors import UsageError
from ktrans.settings import Settings
from ktrans.style.generator import Generator
from ktrans.training import runs
from ktrans.training.evaluation.draft import Draft
from ktrans.training.evaluation.measures import Picture
from ktrans.training.export import TorchSession
from ktrans.training.recipe import Network
from ktrans.training.synthesis.capture import to_bytes
from ktrans.training.tasks.task import channels_first

Method = Callable[[Draft], Picture]
TYPESET, GENERATOR, NEUTRAL, AUTO = "typeset", "generator", "generator, neutral content", "auto"


def shipped_methods(settings: Settings) -> dict[str, Method]:
    return {
        TYPESET: lambda draft: draft.lay(draft.typeset, draft.matched),
        GENERATOR: lambda draft: draft.lay(draft.painted, draft.matched),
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

    def redraw(draft: Draft) -> Picture:
        coverage = draft.neutral if recipe.neutral else draft.matched
        (output,) = session.run(
            {"crop": channels_first(draft.style_crop / 255)[None], "coverage": coverage[None, None]}
        )
        return Picture(to_bytes(np.moveaxis(output[0], 0, -1)), coverage)

    return redraw


def _painter(generator: Generator, *, neutral: bool) -> Method:
    def paint(draft: Draft) -> Picture:
        coverage = draft.neutral if neutral else draft.matched
        return draft.lay(generator.paint(draft.style_crop, draft.flat(coverage)), coverage)

    return paint
