"""Sets up each evaluation, for the shipped weights or for runs."""

from pathlib import Path

from rich.console import Console
from rich.progress import track

from ktrans.errors import UsageError
from ktrans.inference.protocol import Session
from ktrans.inference.session import open_session
from ktrans.inference.weights import shipped_weights
from ktrans.ocr.segmenter import Segmenter
from ktrans.settings import Settings
from ktrans.style.face_reader import FaceReader
from ktrans.training.evaluation.drawing import Bench, Figures
from ktrans.training.evaluation.measures import Scorer
from ktrans.training.evaluation.methods import shipped_methods, trained_method
from ktrans.training.evaluation.proofreader import Proofreader
from ktrans.training.evaluation.reading import measure_reader
from ktrans.training.evaluation.slides import measure_joiner, measure_segmenter
from ktrans.training.evaluation.stage_outputs import StageRunner
from ktrans.training.export import TorchSession
from ktrans.training.loop import pick_device
from ktrans.training.recipe import Network
from ktrans.training.runs import load_network
from ktrans.training.slides.truth import slide_files
from ktrans.training.synthesis.corpus import Corpus


def drawing_figures(
    corpus: Corpus, runs: list[Path], samples: int, crops: list[Path] | None, sheet: Path, settings: Settings
) -> list[Figures]:
    methods = {f"run {run}": trained_method(run, settings) for run in runs} or shipped_methods(settings)
    bench = Bench(corpus, methods, StageRunner(corpus, settings), Proofreader(), Scorer(pick_device(settings.device)))
    console = Console(stderr=True)
    if crops is not None:
        return bench.on_real_crops(track(crops[:samples], "Reading crops", console=console), sheet)
    return bench.on_test_set(track(range(samples), "Measuring", console=console), sheet)


def reader_figures(corpus: Corpus, runs: list[Path], samples: int, settings: Settings) -> list[Figures]:
    if not runs:
        return measure_reader(corpus, FaceReader(settings), range(samples))
    readers = {run: FaceReader(settings, _session(run, Network.FACE_READER)) for run in runs}
    return [{"run": str(run), **row} for run in runs for row in measure_reader(corpus, readers[run], range(samples))]


def slide_figures(
    network: Network, corpus: Corpus, runs: list[Path], samples: int, settings: Settings
) -> list[Figures]:
    slides = slide_files(corpus.slides("test"))[:samples]

    def measure(session: Session) -> list[Figures]:
        if network is Network.JOINER:
            return measure_joiner(slides, session)
        return measure_segmenter(slides, Segmenter(settings, session))

    if not runs:
        return measure(open_session(network, shipped_weights(network), settings))
    return [{"run": str(run), **row} for run in runs for row in measure(_session(run, network))]


def _session(run: Path, expected: Network) -> TorchSession:
    recipe, network = load_network(run)
    if recipe.network is not expected:
        raise UsageError(f"{run} holds {recipe.network}, not {expected}")
    return TorchSession(network)
