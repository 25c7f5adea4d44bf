"""Single lines as a detector cuts them from a video, at their true size, for the style reader."""

import math
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from ktrans.imaging.rectify import stretched
from ktrans.style.grain import grain
from ktrans.training.synthesis import capture, lettering
from ktrans.training.synthesis.backgrounds import pick_background
from ktrans.training.synthesis.corpus import LANGUAGES, Corpus, Split
from ktrans.training.synthesis.lettering import FontChoice
from ktrans.training.synthesis.text_effects import TextEffects, apply, pick_effects

EM_PIXELS = (10, 100)
LARGEST_DRAWN_EM = 56  # Past this the reader's own shrinking hides any difference, and drawing only costs more.
SMALLEST_EFFECT_EM = 18  # Below this an outline or a shadow is under a pixel wide.
DRAWING_EMS = (32, 56)  # Few sizes, so that opened fonts are used again.
BENT_SHARE = 0.35  # Debian has few felt-pen faces, so this share of handwriting is made by bending a sans.
MARGINS = (0.08, 0.35)


@dataclass(frozen=True)
class Crop:
    image: np.ndarray
    """RGB uint8."""
    em: int
    kind: str
    font: FontChoice
    effects: TextEffects


def make_crop(corpus: Corpus, split: Split, number: int) -> Crop:
    """Even numbers are English and odd ones Chinese. About a third of those that are large enough have effects."""
    random = Random(f"crop {split} {number}")
    part, language = corpus.parts[split], LANGUAGES[number % 2]
    font = lettering.pick_fonts(part, random)[language]
    kind = font.face.kind
    if split == "train" and kind == "hand" and random.random() < BENT_SHARE:
        font = lettering.pick_fonts(part, random, "sans")[language]
    em = round(math.exp(random.triangular(*np.log(EM_PIXELS))))
    words = [lettering.pick_word(part, font.face, random, marks=True) for _ in range(random.choice((1, 2, 2, 3, 3)))]
    text = lettering.join(words, language, random.random())
    ink = _draw(corpus, font, text, min(em, LARGEST_DRAWN_EM), random, bent=kind != font.face.kind)
    coverage = _frame(ink, random)

    height, width = coverage.shape
    background = pick_background(corpus, split, height, width, random)
    decorated = em >= SMALLEST_EFFECT_EM and random.random() < 0.35
    effects = pick_effects(background.mean((0, 1)), random, decorated=decorated)
    texture = grain(height, width, random.getrandbits(32)) if effects.present["texture"] else np.zeros((2, 1, 1))
    image = apply(effects, coverage, len(ink), texture).over(background)
    if not decorated and random.random() < 0.2:
        # A word in a second colour, which must not pass for a gradient.
        second = replace(pick_effects(background.mean((0, 1)), random, decorated=False), blur=effects.blur)
        start = random.randrange(image.shape[1])
        image[:, start:] = apply(second, coverage, len(ink), texture).over(background)[:, start:]
    return Crop(capture.compress(capture.to_bytes(image), random), em, kind, font, effects)


def _draw(corpus: Corpus, font: FontChoice, text: str, em: int, random: Random, *, bent: bool) -> np.ndarray:
    """Hinted at its own size, as a screen recorder sees it, or scaled down, as a resized video has it."""
    drawn_em = em if random.random() < 0.25 and not font.spread_em else next(e for e in DRAWING_EMS if e >= em)
    ink = lettering.draw(corpus.folder, font, text, drawn_em)
    if bent:
        ink = lettering.unsteady(ink, drawn_em, random)
    height, width = (max(round(side * em / drawn_em), 4) for side in ink.shape)
    # Renderers blend edges with different gammas, which makes one face look lighter or heavier.
    return np.clip(stretched(ink, width, height), 0, 1) ** random.uniform(0.8, 1.25)


def _frame(ink: np.ndarray, random: Random) -> np.ndarray:
    """Adds margins, and sometimes what strays into them: an underline, or the next line's tops."""
    height = len(ink)
    top, bottom, left, right = (max(round(random.uniform(*MARGINS) * height), 1) for _ in range(4))
    coverage = np.pad(ink, ((top, bottom), (left, right)))
    stray = random.random()
    if stray < 0.06:
        row = top + height + random.randint(-height // 8, bottom - 1)
        coverage[row : row + max(height // 18, 1), left:-right] = 1
    elif stray < 0.16 and bottom > 2:
        coverage[-(bottom // 2) :, left:-right] = ink[: bottom // 2, ::-1]
    return capture.tilt(coverage, random) if random.random() < 0.15 else coverage
