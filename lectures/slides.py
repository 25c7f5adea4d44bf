"""Draws slides with Pillow alone, so that nothing here shares a fault with the product's typesetter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import FaceKind
from ktrans.settings import Settings
from ktrans.style.fonts import Fonts

RGB = tuple[int, int, int]
BLACK, WHITE, NAVY, YELLOW, RED, BLUE = (
    (20, 20, 20),
    (255, 255, 255),
    (16, 36, 92),
    (255, 210, 50),
    (220, 30, 30),
    (30, 80, 170),
)
ZOOM = 2
PITCH = 1.3

FONTS = Fonts(Settings().cache)


@dataclass(frozen=True)
class Text:
    """`x` is the left edge or the middle, and `y` the first baseline. A newline starts a line; `*` marks stress."""

    words: str
    x: float
    y: float
    size: float = 32
    colour: RGB = BLACK
    bold: bool = False
    italic: bool = False
    centred: bool = False
    kind: FaceKind = FaceKind.SANS
    family: str = ""
    bullet: str = ""
    stress: RGB | str = "bold"
    """A colour, `bold` or `underline`."""
    outline: RGB | None = None
    shadow: RGB | None = None
    fade_to: RGB | None = None
    """The colour at the foot of the glyphs, for a gradient fill."""
    degrees: float = 0.0
    """Clockwise, round (`x`, `y`)."""

    @property
    def plain(self) -> str:
        return self.words.replace("*", "").replace("\n", " " if self.words.isascii() else "")

    def saying(self, words: str) -> Text:
        return replace(self, words=words)

    def layer(self, size: tuple[int, int]) -> Image.Image:
        """RGBA, of the slide's size."""
        image = Image.new("RGBA", (size[0] * ZOOM, size[1] * ZOOM), (*self.colour, 0))
        draw = ImageDraw.Draw(image)
        if self.bullet:
            draw.text(
                (ZOOM * (self.x - 0.5 * self.size), ZOOM * self.y),
                self.bullet,
                self.colour,
                self._font(self.bullet[0], False),
                "rs",
            )
        if self.shadow:
            self._write(draw, 0.06 * self.size, self.shadow)
        if self.outline:
            self._write(draw, 0, self.outline, round(0.05 * self.size * ZOOM))
        if self.fade_to:
            self._fill(image, self.fade_to)
        else:
            self._write(draw, 0)
        if self.degrees:
            image = (
                image.convert("RGBa")
                .rotate(-self.degrees, Image.Resampling.BICUBIC, center=(ZOOM * self.x, ZOOM * self.y))
                .convert("RGBA")
            )
        return image.reduce(ZOOM)

    def box(self, size: tuple[int, int]) -> Box:
        """Of its ink, without the bullet."""
        return Box.of_mask(np.asarray(replace(self, bullet="").layer(size))[..., 3] > 100)

    def _fill(self, image: Image.Image, foot: RGB) -> None:
        glyphs = Image.new("RGBA", image.size)
        self._write(ImageDraw.Draw(glyphs), 0)
        depth = np.clip((np.arange(image.height) / ZOOM - self.y) / (0.8 * self.size) + 1, 0, 1)[:, None, None]
        pixels = np.array(glyphs)
        pixels[..., :3] = np.multiply(self.colour, 1 - depth) + np.multiply(foot, depth)
        image.alpha_composite(Image.fromarray(pixels))

    def _write(self, draw: ImageDraw.ImageDraw, offset: float, colour: RGB | None = None, spread: int = 0) -> None:
        for row, line in enumerate(self.words.split("\n")):
            glyphs = [
                (c, self._font(c, at % 2 == 1), at % 2 == 1) for at, part in enumerate(line.split("*")) for c in part
            ]
            x = ZOOM * (self.x + offset) - self.centred * sum(font.getlength(c) for c, font, _ in glyphs) / 2
            y, em = ZOOM * (self.y + offset + row * PITCH * self.size), ZOOM * self.size
            for character, font, stressed in glyphs:
                fill = colour or (self.stress if stressed and isinstance(self.stress, tuple) else self.colour)
                draw.text((x, y), character, fill, font, "ls", stroke_width=spread)
                if stressed and self.stress == "underline":
                    draw.rectangle((x, y + 0.14 * em, x + font.getlength(character), y + 0.19 * em), fill)
                x += font.getlength(character)

    def _font(self, character: str, stressed: bool) -> ImageFont.FreeTypeFont:
        weight = 700 if self.bold or (stressed and self.stress == "bold") else 400
        face = FONTS.choose(
            character,
            self.family,
            self.kind,
            weight,
            self.italic,
            "zh" if not self.words.isascii() and character > "\u2fff" else "en",
        )
        assert face, f"no font has {character}"
        return face.at(ZOOM * self.size)


@dataclass(frozen=True)
class Slide:
    texts: Sequence[Text] = ()
    background: RGB | np.ndarray = WHITE
    size: tuple[int, int] = (960, 540)
    shapes: Sequence[Callable[[np.ndarray], object]] = field(default=())
    """Each draws on the RGB background."""

    def clean(self) -> np.ndarray:
        picture = np.empty((self.size[1], self.size[0], 3), np.uint8)
        picture[:] = self.background
        for shape in self.shapes:
            shape(picture)
        return picture

    def picture(self) -> np.ndarray:
        image = Image.fromarray(self.clean()).convert("RGBA")
        for text in self.texts:
            image.alpha_composite(text.layer(self.size))
        return np.array(image.convert("RGB"))


def rectangle(
    box: Box, fill: RGB | None = None, border: RGB | None = None, width: int = 1
) -> Callable[[np.ndarray], None]:
    def draw(picture: np.ndarray) -> None:
        if fill:
            picture[box.slices] = fill
        if border:
            cv2.rectangle(picture, (box.left, box.top), (box.right, box.bottom), border, width)

    return draw


def arrow(start: tuple[int, int], end: tuple[int, int], colour: RGB = BLACK) -> Callable[[np.ndarray], object]:
    return lambda picture: cv2.arrowedLine(picture, start, end, colour, 2, cv2.LINE_AA, tipLength=0.25)


def gradient(size: tuple[int, int], start: RGB, end: RGB) -> np.ndarray:
    share = (np.linspace(0, 0.6, size[0])[None] + np.linspace(0, 0.4, size[1])[:, None])[..., None]
    return (np.multiply(start, 1 - share) + np.multiply(end, share)).astype(np.uint8)


def texture(size: tuple[int, int], colour: RGB, strength: float = 12, scale: float = 9, seed: int = 0) -> np.ndarray:
    """Clouds of about `scale` pixels: a wiped board, or footage out of focus."""
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(size[1], size[0])), (0, 0), scale)
    return np.clip(np.add(colour, (noise / noise.std() * strength)[..., None]), 0, 255).astype(np.uint8)


def pointer(picture: np.ndarray, x: int, y: int, size: int = 18, colour: RGB = RED) -> np.ndarray:
    outline = np.array([[0, 0], [0, 1], [0.3, 0.75], [0.72, 0.75]]) * size + (x, y)
    return cv2.fillPoly(picture.copy(), [outline.astype(np.int32)], colour)
