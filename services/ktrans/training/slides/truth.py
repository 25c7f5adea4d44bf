"""What is known of a synthetic slide, and its files."""

from compression import zstd
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel, TypeAdapter

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.errors import ModelError
from ktrans.imaging.labels import among
from ktrans.storage.files import replacing
from ktrans.training.slides.slide import HEIGHT, WIDTH

LINE_CODES, LABEL_STEP = 8, 20
"""As in `truth.js`."""
DECODABLE = 56
"""Coverage, of 255, from which a pixel's colour gives its label and line exactly."""
REACH = 1.7
"""In ems from the baseline: as far as a fraction goes."""


class Atom(BaseModel):
    text: str
    label: Label
    kind: str
    left: float
    right: float
    bold: bool
    italic: bool
    colour: list[int]


class TrueLine(BaseModel):
    paragraph: int
    em: float
    baseline: float
    atoms: list[Atom]

    @property
    def body(self) -> list[Atom]:
        return [atom for atom in self.atoms if atom.label is not Label.MARKER] or self.atoms


LINES = TypeAdapter(list[TrueLine])


@dataclass(frozen=True)
class TrueSlide:
    picture: np.ndarray
    coverage: np.ndarray
    """Of whatever strokes are in front, 0 to 255."""
    labels: np.ndarray
    """Of those strokes, carried a little beyond them so that they can be resampled."""
    behind: np.ndarray
    """The label where there is no stroke: background, a band, or a text effect."""
    owners: np.ndarray
    """The line that each pixel belongs to, counted from 1."""
    lines: list[TrueLine]


def decode(picture: np.ndarray, glyphs: np.ndarray, rest: np.ndarray, lines: list[TrueLine]) -> TrueSlide:
    """From the layers that `slide.css` describes."""
    inked = glyphs[..., 0] >= DECODABLE
    ratios = glyphs[inked][:, 1:] * (255 / glyphs[inked][:, :1])
    labels, codes, owners = np.zeros((3, HEIGHT, WIDTH), np.uint8)
    labels[inked] = np.rint(ratios[:, 0] / LABEL_STEP).clip(Label.PROSE.value, Label.LEADER.value)
    codes[inked] = np.rint(ratios[:, 1] * LINE_CODES / 256) + 1
    red, green, blue = cv2.split(rest)
    band = cv2.min(red, green)
    line_strokes, effect = cv2.subtract(red, band), cv2.subtract(green, band)
    decorated = (line_strokes >= DECODABLE) | (effect >= DECODABLE) | (band > 127)
    nearest = np.full((HEIGHT, WIDTH), np.inf, np.float32)
    for number, line in enumerate(lines[:255], 1):
        left, right, middle = line.atoms[0].left, line.atoms[-1].right, line.baseline - 0.3 * line.em
        box = Box.around(np.array([[left, middle], [right, middle]])).grown(0.3 * line.em, REACH * line.em)
        box &= Box.of(picture)
        wide = Box(box.left, box.top, WIDTH, box.bottom).slices
        distance = np.abs(np.arange(box.top, box.top + box.height, dtype=np.float32) - middle)[:, None] / line.em
        closer = decorated[box.slices] & ~inked[box.slices] & (distance < nearest[box.slices])
        nearest[box.slices] = np.minimum(nearest[box.slices], distance)
        # Where two lines touch, their colours mix into a code and a label that neither has.
        possible = among(labels[wide], Label.LEADER, *(atom.label for atom in line.atoms))
        own = (codes[wide] == number % LINE_CODES + 1) & possible
        own[:, box.width :] &= labels[wide][:, box.width :] == Label.LEADER.value
        own[:, : box.width] |= closer
        owners[wide][own] = number
    coverage = glyphs[..., 0] * inked
    for label, layer in ((Label.DECORATION, line_strokes), (Label.OTHER, blue)):
        shows = (layer >= DECODABLE) & (coverage < 128)
        labels[shows], coverage[shows] = label.value, layer[shows]
    behind = np.where(band > 127, Label.BAND.value, Label.EFFECT.value * (effect >= DECODABLE)).astype(np.uint8)
    return TrueSlide(picture, coverage, _spread(labels), behind, np.where(inked, owners, _spread(owners)), lines)


def _spread(plane: np.ndarray) -> np.ndarray:
    return np.where(plane, plane, cv2.dilate(plane, np.ones((3, 3), np.uint8)))


def save(slide: TrueSlide, path: Path) -> None:
    planes = np.stack([*cv2.split(slide.picture), slide.coverage, slide.labels, slide.behind, slide.owners])
    with replacing(path) as draft:
        draft.write_bytes(zstd.compress(planes.tobytes() + LINES.dump_json(slide.lines), 1))


def load(path: Path) -> TrueSlide:
    data, size = zstd.decompress(path.read_bytes()), 7 * HEIGHT * WIDTH
    planes = np.frombuffer(data, np.uint8, size).reshape(7, HEIGHT, WIDTH)
    *colours, coverage, labels, behind, owners = planes
    return TrueSlide(cv2.merge(colours), coverage, labels, behind, owners, LINES.validate_json(data[size:]))


def slide_files(folder: Path) -> list[Path]:
    if not (files := sorted(folder.glob("[0-9]*.slide"))):
        raise ModelError(f"{folder} holds no synthetic slides; `make slides` draws them")
    return files
