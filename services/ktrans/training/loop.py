"""Trains a network, from its start or from where its run stopped."""

import math
import sys
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from ktrans.errors import ModelError, UsageError
from ktrans.training import runs
from ktrans.training.pictures import write_curves, write_sheet
from ktrans.training.recipe import Recipe
from ktrans.training.synthesis.corpus import Corpus
from ktrans.training.tasks.task import Batch, Task

SAVE_PERIOD_STEPS = 250
WARM_UP_SHARE = 0.03
RECENT_BATCHES, MIXED_BATCHES = 400, 8
"""For a task that repeats its samples: how many batches stay on the device, and how many go into one step."""


class _Draws(Dataset):
    def __init__(self, task: Task) -> None:
        self._sample = task.sample

    def __getitem__(self, draw: int) -> dict[str, np.ndarray]:
        return self._sample(draw)


def pick_device(setting: str) -> torch.device:
    if setting == "cuda" and not torch.cuda.is_available():
        raise ModelError("KTRANS_DEVICE is cuda, but torch finds no CUDA; install its CUDA build, or use cpu")
    return torch.device("cuda" if setting != "cpu" and torch.cuda.is_available() else "cpu")


def train(
    recipe: Recipe,
    corpus: Corpus,
    run: Path,
    device: torch.device,
    *,
    workers: int = 0,
    save_period: int = SAVE_PERIOD_STEPS,
    report: Callable[[int, dict[str, float]], None] = lambda step, losses: None,
) -> None:
    """`workers` processes draw the samples; with none, this one does. `report` is called after every step."""
    task = runs.build_task(recipe, corpus).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    peaks = [optimiser.defaults["lr"] for optimiser in task.optimisers]
    history = _resume(run, recipe, task)
    batches = _batches(task, range(len(history), recipe.steps), device, workers)
    for step, batch in enumerate(batches, len(history) + 1):
        for optimiser, peak in zip(task.optimisers, peaks, strict=True):
            optimiser.param_groups[0]["lr"] = peak * (_anneal(step / (recipe.steps + 1)) if task.anneals else 1)
        losses = task.learn(batch)
        history.append(dict(zip(losses, torch.stack([loss.float() for loss in losses.values()]).tolist(), strict=True)))
        if not all(map(math.isfinite, history[-1].values())):
            raise ModelError(f"training diverged at step {step}; {run} keeps its last good checkpoint")
        if step % save_period == 0 or step == recipe.steps:
            _save(run, recipe, task, history, batch)
        report(step, history[-1])


def _batches(task: Task, steps: range, device: torch.device, workers: int) -> Iterator[Batch]:
    """One step in `task.repeats` draws new samples. If that is not every step, each batch mixes recent ones."""
    recent: deque[Batch] = deque(maxlen=RECENT_BATCHES if task.repeats > 1 else 1)
    drawn = max(0, steps.start // task.repeats + 1 - (recent.maxlen or 0))
    # Forked workers share the corpus. Any other kind is sent a copy of the whole task, its networks included.
    start = "fork" if workers and sys.platform == "linux" else None
    # A loader with no generator of its own takes a number from torch's, and a resumed run would then drift.
    loader = DataLoader(
        _Draws(task),
        task.batch_size,
        sampler=range(drawn * task.batch_size, math.ceil(steps.stop / task.repeats) * task.batch_size),
        num_workers=workers,
        multiprocessing_context=start,
        generator=torch.Generator(),
        pin_memory=device.type == "cuda",
    )
    fresh = iter(loader)
    for step in steps:
        while drawn <= step // task.repeats:
            recent.append(_place(next(fresh), device))
            drawn += 1
        yield _mixed(Random(step).choices(recent, k=MIXED_BATCHES)) if task.repeats > 1 else recent[0]


def _mixed(batches: list[Batch]) -> Batch:
    return {
        name: torch.cat([batch[name][at :: len(batches)] for at, batch in enumerate(batches)]) for name in batches[0]
    }


def _resume(run: Path, recipe: Recipe, task: Task) -> list[dict[str, float]]:
    if not (run / runs.CHECKPOINT).exists():
        run.mkdir(parents=True, exist_ok=True)
        return []
    checkpoint = runs.read_checkpoint(run)
    if Recipe.model_validate_json(checkpoint["recipe"]).model_copy(update={"steps": recipe.steps}) != recipe:
        raise UsageError(f"{run} holds a run with other options ({checkpoint['recipe']}); name another with --run")
    task.load_state_dict(checkpoint["lesson"])
    for optimiser, state in zip(task.optimisers, checkpoint["optimisers"], strict=True):
        optimiser.load_state_dict(state)
    torch.set_rng_state(checkpoint["random"])
    return checkpoint["history"]


def _anneal(progress: float) -> float:
    return min(progress / WARM_UP_SHARE, 1) * (1 + math.cos(math.pi * progress)) / 2


def _place(samples: Batch, device: torch.device) -> Batch:
    return {
        name: tensor.to(
            device, non_blocking=True, memory_format=torch.channels_last if tensor.dim() == 4 else torch.preserve_format
        )
        for name, tensor in samples.items()
    }


def _save(run: Path, recipe: Recipe, task: Task, history: list[dict[str, float]], batch: Batch) -> None:
    runs.write_checkpoint(run, recipe, task, history)
    task.eval()
    with torch.no_grad():
        columns = [column.float().permute(0, 2, 3, 1).cpu().numpy() for column in task.show(batch)]
    task.train()
    write_sheet(run / "sheet.png", columns)
    write_curves(run / "losses.png", history)
