"""The folder of fonts, words and photographs from which every sample is drawn."""

from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict

from ktrans.errors import ModelError

type Split = Literal["train", "test"]
type Language = Literal["en", "zh"]
SPLITS: tuple[Split, ...] = ("train", "test")
LANGUAGES: tuple[Language, ...] = ("en", "zh")
INDEX = "corpus.json"
BOLD_WEIGHT = 600
BULLETS = "•••••●●○○◦■□□❑❒▪◆◇❖►▶➢➤→→⇒✓✔☐★––——--*·»※▸▸‣♦"
CIRCLED = "①②③④⑤⑥⑦⑧⑨"
"""What synthetic slides mark their lists with, so a small corpus keeps these glyphs."""


class Face(BaseModel):
    model_config = ConfigDict(frozen=True)

    file: str
    index: int = 0
    """Its place in a font collection."""
    family: str
    language: Language
    kind: str
    weight: int
    italic: bool
    share: float = 1
    """How often it is drawn, against the other faces of its language and kind."""
    lacks: str = ""
    """The corpus's characters that it cannot draw."""

    @property
    def bold(self) -> bool:
        return self.weight >= BOLD_WEIGHT


class Part(BaseModel):
    """What one split may draw with."""

    faces: list[Face]
    words: dict[Language, list[str]]
    photos: list[str]


class Index(BaseModel):
    train: Part
    test: Part
    neutral: Face
    """The paper's content face. It draws both languages."""
    alphabet: str


class Corpus:
    def __init__(self, folder: Path) -> None:
        try:
            index = Index.model_validate_json((folder / INDEX).read_bytes())
        except (OSError, ValueError) as error:
            raise ModelError(f"{folder} holds no training corpus; `make corpus` builds one") from error
        self.folder = folder
        self.parts: dict[Split, Part] = {"train": index.train, "test": index.test}
        self.neutral = index.neutral
        self.alphabet = index.alphabet
        self.face_numbers = {face: number for number, face in enumerate(index.train.faces)}

    def slides(self, split: Split) -> Path:
        return self.folder / "slides" / split

    def photo(self, name: str) -> np.ndarray:
        return _read_photo(self.folder / name)


@cache
def _read_photo(path: Path) -> np.ndarray:
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
