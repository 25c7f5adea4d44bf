"""Paired samples: two texts in one style on one background. The same split and number give the same sample."""

from dataclasses import dataclass
from random import Random

import numpy as np

from ktrans.imaging.rectify import stretched
from ktrans.style.generator import HEIGHT, INK_HEIGHT
from ktrans.style.grain import grain
from ktrans.training.synthesis import capture, lettering
from ktrans.training.synthesis.backgrounds import pick_background
from ktrans.training.synthesis.corpus import Corpus, Language, Split
from ktrans.training.synthesis.lettering import FontChoice
from ktrans.training.synthesis.text_effects import InkLayers, TextEffects, apply, pick_effects

WIDTH, INK_WIDTH = 256, 232
"""Every test line fills this box in the middle of the frame, so its place tells nothing of its face."""
TRAINING_INK_HEIGHTS = (38, 52)  # Margins from 0.1 to 0.35 of the text's height, as callers cut them.
SAMPLE_COUNTS: dict[Split, int] = {"train": 50_000, "test": 2_000}
DIRECTIONS: tuple[tuple[Language, Language], ...] = (("en", "zh"), ("zh", "en"), ("en", "en"), ("zh", "zh"))
DRAWING_EM = 52
STRETCH_LIMIT = 1.2  # Filling the box may widen or narrow glyphs by this factor, as condensed cuts do.
SMALL_SHARE = 0.25  # Most text in a video is lower than the frame, and reaches the generator enlarged.
OVERRUN_SHARE, SHARPENED_SHARE = 0.12, 0.2
TEXT_TRIES = 12


@dataclass(frozen=True)
class Pair:
    """Pictures are HEIGHT x WIDTH, and float32 from 0 to 1 but for the style crop."""

    direction: tuple[Language, Language]
    source_text: str
    text: str
    font: FontChoice
    """The target's. With `effects` it gives each character's font and colour."""
    effects: TextEffects
    style_crop: np.ndarray
    """The source text as a video shows it: RGB uint8."""
    source: InkLayers
    background: np.ndarray
    coverage: np.ndarray
    """The target's glyphs, before any effect: its mask."""
    grain: np.ndarray
    ink: InkLayers

    @property
    def target(self) -> np.ndarray:
        return self.ink.over(self.background)

    @property
    def has_effects(self) -> bool:
        return any(self.effects.present.values())


def make_pair(corpus: Corpus, split: Split, number: int) -> Pair:
    """Every run of eight numbers holds each direction once with effects and once without."""
    random = Random(f"pair {split} {number}")
    source, target = direction = DIRECTIONS[number // 2 % len(DIRECTIONS)]
    # Flat type needs no generator, so training spends most of its samples on effects.
    decorated = number % 2 == 1 or (split == "train" and random.random() < 0.6)
    fonts = lettering.pick_fonts(corpus.parts[split], random)
    background = pick_background(corpus, split, HEIGHT, WIDTH, random)
    effects = pick_effects(background.mean((0, 1)), random, decorated=decorated)
    ink_height = INK_HEIGHT if split == "test" else random.randint(*TRAINING_INK_HEIGHTS)

    source_text, text = (pick_text(corpus, split, fonts[language], random) for language in direction)
    source_coverage = fill_box(lettering.draw(corpus.folder, fonts[source], source_text, DRAWING_EM), ink_height)
    if split == "train":
        source_coverage = _cut_anywhere(source_coverage, random)
    if random.random() < 0.3:
        source_coverage = capture.tilt(source_coverage, random)
    source_ink = apply(effects, source_coverage, ink_height, grain(HEIGHT, WIDTH, random.getrandbits(32)))
    style_crop = capture.to_bytes(source_ink.over(background))
    style_crop = (
        _film_badly(style_crop, ink_height, random) if split == "train" else capture.compress(style_crop, random)
    )

    coverage = fill_box(lettering.draw(corpus.folder, fonts[target], text, DRAWING_EM))
    noise = grain(HEIGHT, WIDTH, random.getrandbits(32))
    ink = apply(effects, coverage, INK_HEIGHT, noise)
    return Pair(
        direction, source_text, text, fonts[target], effects, style_crop, source_ink, background, coverage, noise, ink
    )


def _cut_anywhere(coverage: np.ndarray, random: Random) -> np.ndarray:
    """A window on a longer line. If text always ended at one column, ink past it would give an outline away."""
    margin = (WIDTH - INK_WIDTH) // 2
    line = coverage[:, random.randint(0, margin) : WIDTH - random.randint(0, margin - 2)]
    start = random.randrange(WIDTH) if random.random() < 0.7 else 0
    return np.roll(line.take(range(start, start + WIDTH), axis=1, mode="wrap"), random.randint(-2, 2), axis=0)


def _film_badly(crop: np.ndarray, ink_height: int, random: Random) -> np.ndarray:
    if random.random() < OVERRUN_SHARE:
        crop = capture.overrun(crop, (HEIGHT - ink_height) // 2, random)
    if random.random() < SHARPENED_SHARE:
        crop = capture.sharpen(crop, random)
    return (capture.film_small if random.random() < SMALL_SHARE else capture.compress)(crop, random)


def training_pair(corpus: Corpus, seed: int, draw: int) -> Pair:
    """Each epoch goes through the training set once, from a place that the seed picks."""
    number = (Random(seed).randrange(SAMPLE_COUNTS["train"]) + draw) % SAMPLE_COUNTS["train"]
    return make_pair(corpus, "train", number)


def neutral_coverage(corpus: Corpus, text: str) -> np.ndarray:
    """The paper's content image: the text in one plain face, whatever the style."""
    return fill_box(lettering.draw(corpus.folder, FontChoice(corpus.neutral), text, DRAWING_EM))


def fill_box(ink: np.ndarray, ink_height: int = INK_HEIGHT) -> np.ndarray:
    """Scales a picture that is cut to its ink into the middle of an empty frame."""
    frame = np.zeros((HEIGHT, WIDTH, *ink.shape[2:]), ink.dtype)
    top, left = (HEIGHT - ink_height) // 2, (WIDTH - INK_WIDTH) // 2
    frame[top : top + ink_height, left : left + INK_WIDTH] = stretched(ink, INK_WIDTH, ink_height)
    return frame


def pick_text(corpus: Corpus, split: Split, font: FontChoice, random: Random) -> str:
    """Words whose natural shape is close to the box's."""
    case, words, tried = random.random(), [], []
    for _ in range(TEXT_TRIES):
        words.append(lettering.pick_word(corpus.parts[split], font.face, random))
        text = lettering.join(words, font.face.language, case)
        width, height = lettering.ink_size(corpus.folder, font.face, text, DRAWING_EM)
        excess = np.log(width / max(height, 1) * INK_HEIGHT / INK_WIDTH)
        tried.append((abs(excess), text))
        if abs(excess) < np.log(STRETCH_LIMIT):
            break
        if excess > 0:
            words = []
    return min(tried)[1]
