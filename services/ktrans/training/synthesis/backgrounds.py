"""What lectures put behind their text: flat colour, gradients, boards and photographs."""

from random import Random

import cv2
import numpy as np

from ktrans.training.synthesis.corpus import Corpus, Split
from ktrans.training.synthesis.text_effects import PALETTE, WHITE

BACKGROUND_SHARES = {"flat": 0.55, "gradient": 0.15, "board": 0.1, "photo": 0.2}
BOARD_COLOURS = np.array([(0.13, 0.24, 0.18), (0.12, 0.13, 0.14), (0.9, 0.9, 0.88), (0.78, 0.8, 0.8)], np.float32)


def pick_background(corpus: Corpus, split: Split, height: int, width: int, random: Random) -> np.ndarray:
    """RGB from 0 to 1."""
    kind = random.choices(list(BACKGROUND_SHARES), list(BACKGROUND_SHARES.values()))[0]
    if kind == "photo":
        return _photo(corpus.photo(random.choice(corpus.parts[split].photos)), height, width, random)
    if kind == "board":
        return _board(height, width, random)
    colour = PALETTE[WHITE if random.random() < 0.3 else random.randrange(len(PALETTE))]
    if kind == "flat":
        return np.tile(colour, (height, width, 1))
    other = PALETTE[random.randrange(len(PALETTE))]
    corners = np.array([[colour + random.uniform(0, 0.3) * (other - colour) for _ in range(2)] for _ in range(2)])
    return cv2.resize(corners, (width, height))


def _board(height: int, width: int, random: Random) -> np.ndarray:
    noise = np.random.default_rng(random.getrandbits(32))
    smears = cv2.resize(noise.standard_normal((4, 8), np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
    dust = noise.standard_normal((height, width), np.float32)
    return np.clip(
        BOARD_COLOURS[random.randrange(len(BOARD_COLOURS))] + (0.02 * smears + 0.008 * dust)[..., None], 0, 1
    )


def _photo(photo: np.ndarray, height: int, width: int, random: Random) -> np.ndarray:
    cut_width = random.randrange(photo.shape[1] // 6, photo.shape[1] // 2)
    cut_height = min(max(cut_width * height // width, 1), photo.shape[0] - 1)
    x, y = random.randrange(photo.shape[1] - cut_width), random.randrange(photo.shape[0] - cut_height)
    cut = cv2.resize(photo[y : y + cut_height, x : x + cut_width], (width, height), interpolation=cv2.INTER_AREA)
    # Authors veil a photograph in black or white before they write on it.
    veil, strength = random.choice((0, 1)), random.uniform(0.1, 0.55)
    return cut[..., random.sample(range(3), 3)].astype(np.float32) * ((1 - strength) / 255) + veil * strength
