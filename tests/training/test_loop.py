from types import SimpleNamespace

import pytest
import torch

from ktrans.errors import UsageError
from ktrans.training import loop, runs
from ktrans.training.recipe import Ablation, Network, Recipe

CPU = torch.device("cpu")
PAPER_LOSSES = {"adversarial", "content", "font", "colour", "text"}


def one_batch(task):
    return torch.utils.data.default_collate([task.sample(draw) for draw in range(2)])


def test_a_run_that_is_stopped_and_resumed_ends_as_an_unbroken_one(corpus, tmp_path):
    def stop(step, losses):
        if step == 2:
            raise KeyboardInterrupt

    recipe, steps = Recipe(network=Network.GENERATOR, steps=3), []
    loop.train(recipe, corpus, tmp_path / "unbroken", CPU)
    with pytest.raises(KeyboardInterrupt):
        loop.train(recipe, corpus, tmp_path / "broken", CPU, save_period=2, report=stop)
    loop.train(recipe, corpus, tmp_path / "broken", CPU, report=lambda step, losses: steps.append(step))
    assert steps == [3]
    torch.testing.assert_close(*(runs.read_checkpoint(tmp_path / name)["lesson"] for name in ("broken", "unbroken")))
    with pytest.raises(UsageError, match="other options"):
        loop.train(recipe.model_copy(update={"neutral": True}), corpus, tmp_path / "broken", CPU)


def test_a_task_that_repeats_its_samples_sees_the_same_batches_when_resumed():
    task = SimpleNamespace(batch_size=16, repeats=3, sample=lambda draw: {"draw": draw})
    unbroken, resumed = (
        [batch["draw"].tolist() for batch in loop._batches(task, range(at, 12), CPU, 0)] for at in (0, 7)
    )
    assert unbroken[7:] == resumed and {len(batch) for batch in unbroken} == {16}
    assert 48 <= max(map(max, unbroken)) < 64 and len({draw // 16 for draw in unbroken[-1]}) > 1


@pytest.mark.parametrize(
    ("ablation", "dropped"),
    [
        (None, set()),
        (Ablation.NO_ATTENTION, {"text"}),
        (Ablation.NO_COLOUR, {"colour"}),
        (Ablation.NO_STYLE, {"font"}),
        (Ablation.NO_TEXT, {"content"}),
    ],
)
def test_an_ablation_drops_its_own_loss_and_no_other(corpus, ablation, dropped):
    task = runs.build_task(Recipe(network=Network.GENERATOR, steps=1, neutral=True, ablation=ablation), corpus)
    assert PAPER_LOSSES - set(task.learn(one_batch(task))) == dropped


@pytest.mark.parametrize(
    ("network", "loss"),
    [
        (Network.GENERATOR, "source parts"),
        (Network.FACE_READER, "kind"),
        (Network.SRNET, "paired"),
    ],
)
def test_each_network_learns_a_batch(corpus, network, loss):
    task = runs.build_task(Recipe(network=network, steps=12), corpus)
    batch = one_batch(task)
    losses = [task.learn(batch)[loss].item() for _ in range(12)]
    assert losses[-1] < 0.95 * losses[0]
