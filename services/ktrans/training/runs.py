"""A run's folder: its checkpoint, and the training task that the checkpoint belongs to."""

import pickle
from pathlib import Path
from typing import TypedDict

import torch
from torch import nn

from ktrans.errors import ModelError
from ktrans.training.recipe import Network, Recipe
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.tasks.baseline import Baseline
from ktrans.training.tasks.joining import Joining
from ktrans.training.tasks.painting import Repainting
from ktrans.training.tasks.reading import Reading
from ktrans.training.tasks.segmenting import Segmenting
from ktrans.training.tasks.task import Task

CHECKPOINT = "checkpoint.pt"
TASKS: dict[Network, type[Task]] = {
    Network.GENERATOR: Repainting,
    Network.FACE_READER: Reading,
    Network.SEGMENTER: Segmenting,
    Network.JOINER: Joining,
    Network.SRNET: Baseline,
}


class Checkpoint(TypedDict):
    recipe: str
    lesson: dict[str, torch.Tensor]
    """The task's state. Stored runs have it under this key."""
    optimisers: list[dict]
    random: torch.Tensor
    history: list[dict[str, float]]
    """Each step's losses, so its length is the number of steps taken."""


def build_task(recipe: Recipe, corpus: Corpus) -> Task:
    torch.manual_seed(recipe.seed)
    return TASKS[recipe.network](recipe, corpus)


def read_checkpoint(run: Path) -> Checkpoint:
    try:
        return torch.load(run / CHECKPOINT, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise ModelError(f"{run} holds no checkpoint that can be read; `ktrans train` writes one") from error


def write_checkpoint(run: Path, recipe: Recipe, task: Task, history: list[dict[str, float]]) -> None:
    checkpoint = Checkpoint(
        recipe=recipe.model_dump_json(),
        lesson=task.state_dict(),
        optimisers=[optimiser.state_dict() for optimiser in task.optimisers],
        random=torch.get_rng_state(),
        history=history,
    )
    # A run that is killed while it saves must keep its last checkpoint.
    partial = run / f"{CHECKPOINT}.partial"
    torch.save(checkpoint, partial)
    partial.replace(run / CHECKPOINT)


def load_network(run: Path) -> tuple[Recipe, nn.Module]:
    """The run's own network, ready to be used. It needs no corpus."""
    checkpoint = read_checkpoint(run)
    recipe = Recipe.model_validate_json(checkpoint["recipe"])
    network = TASKS[recipe.network].build_network(recipe)
    prefix = "network."
    network.load_state_dict(
        {k.removeprefix(prefix): v for k, v in checkpoint["lesson"].items() if k.startswith(prefix)}
    )
    return recipe, network.eval()
