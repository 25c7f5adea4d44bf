"""A corpus of the fonts that the project's own dependencies carry, so that no test needs Debian's."""

import shutil
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from ktrans.training import commands
from ktrans.training.slides import draw
from ktrans.training.synthesis import gather
from ktrans.training.synthesis.corpus import Corpus

CHINESE = {kind: ["Noto Sans CJK SC"] for kind in ("sans", "serif", "hand")}
CATALOGUE = {
    "common": [],
    "extras": [],
    "train": {
        "photos": ["first"],
        "en": {
            "sans": ["DejaVu Sans"],
            "serif": ["DejaVu Serif"],
            "hand": ["DejaVu Sans"],
            "mono": ["DejaVu Sans Mono"],
        },
        "zh": CHINESE,
    },
    "test": {
        "photos": ["second"],
        "en": {kind: ["STIXGeneral"] for kind in ("sans", "serif", "hand", "mono")},
        "zh": CHINESE,
    },
}


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    packages, folder = tmp_path_factory.mktemp("packages"), tmp_path_factory.mktemp("corpus")
    shutil.copytree(Path(files("matplotlib") / "mpl-data/fonts/ttf"), packages / "latin")
    shutil.copy(files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc", packages)
    for seed, name in enumerate(("first", "second")):
        blobs = np.random.default_rng(seed).integers(0, 256, (24, 32, 3), np.uint8)
        Image.fromarray(blobs).resize((640, 480), Image.Resampling.BICUBIC).save(packages / f"{name}.jpg")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gather, "CATALOGUE", CATALOGUE)
        gather.gather(packages, folder, small=True)
    shutil.rmtree(packages)
    return Corpus(folder)


@pytest.fixture(scope="module")
def drawn(corpus, tmp_path_factory):
    """The corpus with a few slides, which need Chromium and KaTeX."""
    folder = shutil.copytree(corpus.folder, tmp_path_factory.mktemp("slides") / "corpus")
    for path in Path("/usr/share/javascript/katex").glob("katex.[cj]*"):
        shutil.copy(path, folder)
    shutil.copytree(
        "/usr/share/javascript/katex/fonts", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.woff*")
    )
    draw.main(folder, train=6, test=3)
    return Corpus(folder)


@pytest.fixture(scope="session")
def ktrans():
    """Runs a command, and gives what it printed."""
    app = typer.Typer()
    for command in (commands.train, commands.evaluate, commands.export):
        app.command()(command)

    def run(*arguments):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
