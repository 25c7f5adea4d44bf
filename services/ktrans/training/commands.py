"""`ktrans train`, `evaluate` and `export`. Each imports torch only when it runs."""

import json
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ktrans.errors import InputError, ModelError, OutputError, UsageError
from ktrans.training.choices import Ablation, Network, Preset

CorpusOption = Annotated[Path, Option("--corpus", help="The fonts, words and photographs that `make corpus` gathers.")]
CORPUS = Path("runs/corpus")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
EXTRA_MODULES = ("torch", "torchmetrics", "onnxscript", "matplotlib", "safetensors")


def train(
    network: Annotated[Network, Argument(help="What to train.")] = Network.GENERATOR,
    run: Annotated[
        Path | None, Option(help="The run's folder. One that exists is resumed.", show_default="runs/NETWORK")
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="The run's whole length.", show_default="the preset's")] = None,
    preset: Annotated[Preset, Option(help="paper has the full widths, and needs a GPU.")] = Preset.COMPACT,
    neutral: Annotated[
        bool, Option("--neutral", help="Train on the paper's content image, in one plain face.")
    ] = False,
    ablation: Annotated[Ablation | None, Option(help="Leave out one part, as in the paper's Table 5.")] = None,
    seed: int = 256,
    workers: Annotated[int, Option(min=0, help="Processes that synthesise samples; a GPU needs many.")] = 0,
    corpus: CorpusOption = CORPUS,
) -> None:
    """Train a network on synthetic text, and write its checkpoint, sample sheet and loss curves."""
    _require_extra()
    from rich.progress import MofNCompleteColumn, Progress

    from ktrans.settings import Settings
    from ktrans.training import loop
    from ktrans.training.synthesis.corpus import Corpus

    if ablation and network is not Network.GENERATOR:
        raise UsageError("--ablation applies only to the generator")
    from ktrans.training.recipe import DEFAULT_STEPS, SCALES, Recipe

    steps = steps or DEFAULT_STEPS.get(network, SCALES[preset].steps)
    recipe = Recipe(network=network, steps=steps, preset=preset, neutral=neutral, ablation=ablation, seed=seed)
    run, device, material = run or Path("runs", network), loop.pick_device(Settings().device), Corpus(corpus)
    _make_folder(run)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as progress:
        task = progress.add_task(network, total=steps)

        def report(step: int, losses: dict[str, float]) -> None:
            name, loss = next(iter(losses.items()))
            progress.update(task, completed=step, description=f"{network} on {device}, {name} loss {loss:.3f}")

        loop.train(recipe, material, run, device, workers=workers, report=report)
    print(f"{run} holds the checkpoint, sheet.png and losses.png")


def evaluate(
    network: Annotated[Network, Argument(help="What to measure.")] = Network.GENERATOR,
    run: Annotated[list[Path] | None, Option(help="Measure these runs, and not the shipped weights.")] = None,
    samples: Annotated[int, Option(min=2, max=2000, help="Use the first so many of the test set.")] = 2000,
    real: Annotated[Path | None, Option(help="A folder of real line crops, in place of the test set.")] = None,
    output: Annotated[Path, Option("--output", "-o", help="The folder for figures and sheets.")] = Path(
        "runs/evaluation"
    ),
    corpus: CorpusOption = CORPUS,
) -> None:
    """Measure the shipped networks, or runs of your own, on faces and words that training never saw."""
    _require_extra()
    from ktrans.settings import Settings
    from ktrans.training.evaluation import suites
    from ktrans.training.synthesis.corpus import Corpus

    settings, material, runs = Settings(), Corpus(corpus), run or []
    if real and network not in (Network.GENERATOR, Network.SRNET):
        raise UsageError("--real applies only to networks that draw text")
    if real and not real.is_dir():
        raise InputError(f"{real} is not a folder of crops")
    if not runs and network is Network.SRNET:
        raise UsageError(f"no weights of {network} are shipped; name a run with --run")
    _make_folder(output)
    name = "real" if real else network.value
    if network is Network.FACE_READER:
        rows = suites.reader_figures(material, runs, samples, settings)
    elif network in (Network.SEGMENTER, Network.JOINER):
        rows = suites.slide_figures(network, material, runs, samples, settings)
    else:
        crops = sorted(file for file in real.iterdir() if file.suffix.lower() in PICTURE_SUFFIXES) if real else None
        rows = suites.drawing_figures(material, runs, samples, crops, output / f"{name}.png", settings)
    (output / f"{name}.json").write_text(json.dumps(rows, indent=1))
    print(_markdown(rows))


def export(
    runs: Annotated[list[Path], Argument(help="Folders that `ktrans train` wrote.")],
    repository: Annotated[Path, Option(help="Triton's model repository.")] = Path("model_repository"),
) -> None:
    """Write trained networks into the model repository as ONNX, checked against torch."""
    _require_extra()
    from ktrans.training import export as exporting

    _make_folder(repository)
    for run in runs:
        weights, difference = exporting.export(run, repository)
        print(f"{weights}: {weights.stat().st_size / 1e6:.1f} MB, within {difference:.1e} of torch")


def _require_extra() -> None:
    if missing := [module for module in EXTRA_MODULES if not find_spec(module)]:
        raise ModelError(f"this command needs {', '.join(missing)}; install 'knowledge-translator[train]'")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {folder}: {error.strerror}") from error


def _markdown(rows: Sequence[Mapping[str, str | int | float]]) -> str:
    columns = list(rows[-1])
    cells = [[row.get(column, "") for column in columns] for row in rows]
    texts = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in line] for line in cells]
    lines = [columns, ["---"] * len(columns), *texts]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines)
