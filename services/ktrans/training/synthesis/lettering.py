"""Picks faces and words, and draws them as coverage: float32, 0 on paper and 1 in a stroke."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ktrans.training.synthesis.corpus import Face, Language, Part

KIND_SHARES = {"sans": 0.4, "serif": 0.28, "hand": 0.2, "mono": 0.12}
BOLD_SHARE = 0.4
ITALIC_SHARE = 0.15
FAUX_BOLD_EM = (0.018, 0.028)  # How far office suites push out the strokes of a face that has no bold.
FAUX_SLANT = (0.18, 0.3)  # The tangent of the angle by which they shear a face that has no italic.
BENDS_IN_EM = (2.0, 4.0)  # A written stroke changes course about this often.
BEND_SLOPE = (0.06, 0.11)  # Enough to see at 16 pixels, and too little to harm a character.
FAINT_COVERAGE = 0.1  # A line is cut to the pixels that are covered more.
MARKS = ("{}.", "{},", "{}:", "({})", "{}()", "{} = ", "{}_", "{}-", "{}/", "{};")


@dataclass(frozen=True)
class FontChoice:
    """A face, with the emboldening and shearing that stand in for a cut that its family lacks."""

    face: Face
    spread_em: float = 0
    slant: float = 0

    @property
    def bold(self) -> bool:
        return self.face.bold or self.spread_em > 0

    @property
    def italic(self) -> bool:
        return self.face.italic or self.slant > 0


def pick_fonts(part: Part, random: Random, kind: str | None = None) -> dict[Language, FontChoice]:
    """A Latin and a Chinese font of one kind, weight and slant. Chinese is always monospaced: mono pairs with sans."""
    kind = kind or random.choices(list(KIND_SHARES), list(KIND_SHARES.values()))[0]
    bold, italic = random.random() < BOLD_SHARE, random.random() < ITALIC_SHARE
    return {
        "en": _pick_font(part, "en", kind, bold, italic, random),
        "zh": _pick_font(part, "zh", "sans" if kind == "mono" else kind, bold, italic, random),
    }


def _pick_font(part: Part, language: Language, kind: str, bold: bool, italic: bool, random: Random) -> FontChoice:
    faces = [face for face in part.faces if face.language == language and face.kind == kind]
    family = random.choices(faces, [face.share for face in faces])[0].family
    cuts = [face for face in faces if face.family == family]
    cuts = [face for face in cuts if face.bold == bold] or cuts
    face = random.choice([face for face in cuts if face.italic == italic] or cuts)
    return FontChoice(
        face,
        spread_em=random.uniform(*FAUX_BOLD_EM) if bold and not face.bold else 0,
        slant=random.uniform(*FAUX_SLANT) if italic and not face.italic else 0,
    )


def pick_word(part: Part, face: Face, random: Random, *, marks: bool = False) -> str:
    """A word that the face can draw. With `marks`, sometimes a number or a word with punctuation."""
    while True:
        word = random.choice(part.words[face.language])
        if marks and random.random() < 0.2:
            word = random.choice(MARKS).format(word) if random.random() < 0.7 else str(random.randrange(2100))
        if not any(character in face.lacks for character in word):
            return word


def join(words: list[str], language: Language, case: float) -> str:
    """The words as a line. `case`, from 0 to 1, picks upper, title, sentence or lower case."""
    if language == "zh":
        return "".join(words)
    text = " ".join(words)
    return text.upper() if case < 0.12 else text.title() if case < 0.35 else text.capitalize() if case < 0.6 else text


def ink_size(folder: Path, face: Face, text: str, em: int) -> tuple[float, float]:
    left, top, right, bottom = _font(folder / face.file, face.index, em).getbbox(text)
    return right - left, bottom - top


def draw(folder: Path, font: FontChoice, text: str, em: int) -> np.ndarray:
    """The text at `em` pixels, cut to its ink."""
    opened = _font(folder / font.face.file, font.face.index, em)
    width, height = round(opened.getlength(text)) + 2 * em, 2 * em
    canvas = Image.new("L", (width, height))
    ImageDraw.Draw(canvas).text((em, 1.4 * em), text, 255, opened, anchor="ls")
    coverage = np.asarray(canvas, np.float32) / 255
    if font.spread_em:
        coverage = spread(coverage, font.spread_em * em)
    if font.slant:
        shear = np.array([[1, -font.slant, font.slant * em], [0, 1, 0]], np.float32)
        coverage = cv2.warpAffine(coverage, shear, (width, height))
    x, y, ink_width, ink_height = cv2.boundingRect((coverage > FAINT_COVERAGE).astype(np.uint8))
    return coverage[y : y + max(ink_height, 1), x : x + max(ink_width, 1)]


def unsteady(coverage: np.ndarray, em: int, random: Random) -> np.ndarray:
    """Bends strokes and rounds their ends, as a hand does."""
    coverage = np.pad(coverage, em // 16)
    height, width = coverage.shape
    noise, bends = np.random.default_rng(random.getrandbits(32)), random.uniform(*BENDS_IN_EM) / em
    knots = noise.standard_normal((round(height * bends) + 2, round(width * bends) + 2, 2), np.float32)
    shift = cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC) * (random.uniform(*BEND_SLOPE) / bends)
    bent = cv2.remap(
        coverage,
        np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32) + shift,
        None,
        cv2.INTER_LINEAR,
    )
    return np.clip((cv2.GaussianBlur(bent, (0, 0), em / 60) - 0.45) * 1.5 + 0.5, 0, 1)


def spread(coverage: np.ndarray, pixels: float) -> np.ndarray:
    """Pushes every edge outward by a distance that need not be whole."""
    whole, fraction = divmod(pixels, 1)
    inner, outer = (cv2.dilate(coverage, _disc(int(whole) + step)) for step in (0, 1))
    return cv2.addWeighted(inner, 1 - fraction, outer, fraction, 0)


def _disc(radius: int) -> np.ndarray:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x * x + y * y <= (radius + 0.3) ** 2).astype(np.uint8)


@lru_cache(maxsize=512)
def _font(path: Path, index: int, em: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, em, index, layout_engine=ImageFont.Layout.BASIC)
