"""Has Chromium draw slides into a corpus: `python -m ktrans.training.slides.draw`. It goes on where it stopped."""

import base64
import os
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from xml.sax.saxutils import escape

import cv2
import numpy as np
import typer
from playwright.sync_api import sync_playwright

from ktrans.errors import ModelError
from ktrans.training.slides import truth
from ktrans.training.slides.slide import HEIGHT, WIDTH, make_slide
from ktrans.training.synthesis import capture
from ktrans.training.synthesis.corpus import Corpus, Split

ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--disable-lcd-text",
    "--font-render-hinting=none",
    "--force-color-profile=srgb",
]
SLIDES_TO_A_BROWSER = 100
"""Chromium keeps every glyph that it has drawn."""


class Renderer:
    def __init__(self, page: Any, corpus: Corpus) -> None:
        self._page, self._corpus = page, corpus
        self._devtools = page.context.new_cdp_session(page)

    def draw(self, split: Split, number: int) -> truth.TrueSlide:
        random = Random(f"{split} {number}")
        lines = self._page.evaluate("html => JSON.stringify(showSlide(html))", make_slide(self._corpus, split, random))
        picture, glyphs, rest = map(self._layer, ("", "glyphs", "rest"))
        return truth.decode(_filmed(picture, random), glyphs, rest, truth.LINES.validate_json(lines))

    def _layer(self, name: str) -> np.ndarray:
        self._page.evaluate("name => { document.body.className = name }", name)
        png = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
        return cv2.imdecode(np.frombuffer(base64.b64decode(png), np.uint8), cv2.IMREAD_COLOR_RGB)


@contextmanager
def open_renderer(corpus: Corpus) -> Iterator[Renderer]:
    """Chromium sees the corpus's fonts and no others, so every machine draws the same slides."""
    if not (program := shutil.which(os.environ.get("CHROMIUM", "chromium"))):
        raise ModelError("drawing slides needs Chromium; install it, or name a browser in CHROMIUM")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        fonts, page_file = Path(folder, "fonts.conf"), Path(folder, "slide.html")
        place = escape(str(corpus.folder.resolve()))
        fonts.write_text(f"<fontconfig><dir>{place}</dir><cachedir>{place}/cache</cachedir></fontconfig>")
        page_file.write_text(_empty_page(corpus), "utf-8")
        environment = {**os.environ, "FONTCONFIG_FILE": str(fonts)}
        browser = playwright.chromium.launch(executable_path=program, args=ARGUMENTS, env=dict(environment))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(page_file.as_uri())
        yield Renderer(page, corpus)


def _empty_page(corpus: Corpus) -> str:
    """It loads every photograph ahead, so that none is missing from a slide."""
    own = files(__package__)
    katex = re.sub(r"@font-face\s*{[^}]*}", "", (corpus.folder / "katex.css").read_text("utf-8"))
    alpha = np.random.default_rng(0).normal(215, 60, (128, 128, 1)).clip(0, 255).astype(np.uint8)
    grain = base64.b64encode(cv2.imencode(".png", alpha.repeat(4, axis=2))[1].tobytes()).decode()
    photos = [(corpus.folder / name).resolve().as_uri() for part in corpus.parts.values() for name in part.photos]
    return (
        f"<!doctype html><meta charset=utf-8><style>{katex}{own.joinpath('slide.css').read_text()}"
        f":root {{ --grain: url(data:image/png;base64,{grain}) }}</style>"
        f'<script src="{(corpus.folder / "katex.js").resolve().as_uri()}"></script>'
        f"<script>{own.joinpath('truth.js').read_text()}</script>"
        f"<script>const photos = {photos}.map(src => Object.assign(new Image(), {{ src }}))</script><body>"
    )


def _filmed(picture: np.ndarray, random: Random) -> np.ndarray:
    if (roll := random.random()) < 0.15:
        return capture.film_small(picture, random)
    if roll < 0.25:
        picture = capture.sharpen(cv2.GaussianBlur(picture, (0, 0), random.uniform(0.4, 1.1)), random)
    return picture if roll > 0.92 else capture.compress(picture, random)


def _draw_into(folder: Path, split: Split, paths: dict[int, Path]) -> None:
    with open_renderer(Corpus(folder)) as renderer:
        for number, path in paths.items():
            truth.save(renderer.draw(split, number), path)


def main(folder: Path, train: int = 4800, test: int = 100, workers: int = os.cpu_count() or 1) -> None:
    """Draws so many slides of each split into the corpus in FOLDER."""
    splits: dict[Split, int] = {"test": test, "train": train}
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        jobs = []
        for split, count in splits.items():
            (place := Corpus(folder).slides(split)).mkdir(parents=True, exist_ok=True)
            paths = ((number, place / f"{number:05}.slide") for number in range(count))
            missing = [(number, path) for number, path in paths if not path.exists()]
            for start in range(0, len(missing), SLIDES_TO_A_BROWSER):
                jobs.append(pool.submit(_draw_into, folder, split, dict(missing[start : start + SLIDES_TO_A_BROWSER])))
        for job in jobs:
            job.result()


if __name__ == "__main__":
    typer.run(main)
