"""Repaints a typeset line in the finish of a source crop: its outline, shadow, gradient, texture and blur."""

from typing import TYPE_CHECKING

import cv2
import numpy as np

from ktrans.imaging.rectify import stretched
from ktrans.inference.networks import GENERATOR
from ktrans.inference.session import Session, open_session
from ktrans.inference.tiles import run_tiled
from ktrans.inference.weights import shipped_weights
from ktrans.settings import Settings
from ktrans.style.face_reader import ink_planes
from ktrans.style.grain import grain

if TYPE_CHECKING:
    from torch import Tensor


HEIGHT, STYLE_WIDTH = 64, 256
INK_HEIGHT = 44
STYLE_PLANES, CONTENT_PLANES = 5, 3
LAYERS = 3
"""Fill, outline and shadow, from front to back."""
FAINTEST_ALPHA = 0.03  # Below this a layer is the decoder's ripple, which would show as a box on a flat slide.
STEEPEST_EDGE = 3.0  # An outline's edge made steeper than this shows the grid on which it was painted.
OTHER_COLOUR = 40  # In levels of 255: a word this far from the line's main colour was coloured on purpose.


class Generator:
    def __init__(self, settings: Settings, session: Session | None = None) -> None:
        self._session = session or open_session(GENERATOR.name, shipped_weights(GENERATOR.name), settings)

    def paint(self, style_crop: np.ndarray, typeset: np.ndarray) -> np.ndarray:
        """Straight RGBA uint8, of the same size as `typeset`.

        `style_crop` is RGB uint8 of one upright source line, with a margin of 0.1 to 0.35 of the text's height.
        `typeset` is straight RGBA uint8 of one level line in flat type. Effects reach up to 0.23 of its ink's height
        past the ink, and are cut off where the picture ends.
        """
        coverage = typeset[..., 3].astype(np.float32) / 255
        _, top, _, ink_height = cv2.boundingRect((coverage > 0.1).astype(np.uint8))
        if not ink_height:
            return typeset.copy()
        margin = round(ink_height * (HEIGHT - INK_HEIGHT) / 2 / INK_HEIGHT)
        rows = slice(top, top + ink_height + 2 * margin)
        padded = np.pad(coverage, ((margin, margin), (0, 0)))
        layers, colours = self._layers(style_crop, padded[rows])
        framed = np.zeros((LAYERS, *padded.shape), np.float32)
        framed[:, rows] = layers
        depth = np.clip((np.arange(len(typeset), dtype=np.float32) - top) / ink_height, 0, 1)
        return _finish(framed[:, margin : margin + len(typeset)], colours, depth, typeset)

    def _layers(self, style_crop: np.ndarray, coverage: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        small = stretched(coverage, max(round(coverage.shape[1] * HEIGHT / len(coverage)), 1), HEIGHT)
        style = style_planes(style_window(style_crop))
        # The same line must get the same grain, or a second run would not give the same video.
        content = content_planes(small, grain(HEIGHT, small.shape[1], seed=0))
        layers, (colours,) = run_tiled(self._session, GENERATOR, {"content": content}, {"style": style})
        layers = np.clip((layers - FAINTEST_ALPHA) / (1 - FAINTEST_ALPHA), 0, 1)
        return _enlarge(layers, small, coverage), np.clip(colours, 0, 1)


def style_window(crop: np.ndarray) -> np.ndarray:
    """The middle of a line at the network's size. A short line is repeated."""
    scaled = stretched(crop, max(round(crop.shape[1] * HEIGHT / len(crop)), 1), HEIGHT)
    left = max(scaled.shape[1] - STYLE_WIDTH, 0) // 2
    return scaled.take(np.arange(left, left + STYLE_WIDTH), axis=1, mode="wrap")


def style_planes(window: np.ndarray) -> np.ndarray:
    """Red, green and blue, and two planes that show the strokes whatever their colours."""
    return np.concatenate([window.transpose(2, 0, 1).astype(np.float32) / 255, ink_planes(window, HEIGHT)])


def content_planes(coverage: np.ndarray, noise: np.ndarray) -> np.ndarray:
    return np.concatenate([coverage[None], noise * (coverage > 0)])


def depths(height: int) -> np.ndarray:
    """For each row of the network's frame: 0 at the top of the ink, and 1 at its bottom."""
    return np.clip((np.arange(height, dtype=np.float32) - height / 2) / INK_HEIGHT + 0.5, 0, 1)


def compose[Array: (np.ndarray, Tensor)](layers: Array, colours: Array, depth: Array) -> tuple[Array, list[Array]]:
    """Premultiplied RGB, and how much of each pixel shows each layer. Arrays are batches, with channels first.

    The colours are the fill's top and bottom, the outline's and the shadow's.
    """
    fill = layers[:, :1]
    outline = layers[:, 1:2] * (1 - fill)
    shadow = layers[:, 2:] * (1 - fill - outline)
    top, bottom, outline_colour, shadow_colour = (colours[:, number, :, None, None] for number in range(LAYERS + 1))
    fill_colour = top + (bottom - top) * depth[:, None]
    return fill * fill_colour + outline * outline_colour + shadow * shadow_colour, [fill, outline, shadow]


def _enlarge(layers: np.ndarray, small: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """The layers at the size of `coverage`, whose edges give back the detail that `small` lost."""
    height, width = coverage.shape
    fill, outline, shadow = (stretched(layer, width, height) for layer in layers)
    if height > HEIGHT:
        strength = cv2.blur(layers[0] * small, (5, 5)) / (cv2.blur(small * small, (5, 5)) + 1e-3)
        fill = fill + (coverage - stretched(small, width, height)) * stretched(strength, width, height)
        outline = (outline - 0.5) * min(height / HEIGHT, STEEPEST_EDGE) + 0.5
    return np.clip([fill, outline, shadow], 0, 1)


def _finish(layers: np.ndarray, colours: np.ndarray, depth: np.ndarray, typeset: np.ndarray) -> np.ndarray:
    """Straight RGBA. Words that were typeset in a second colour keep it."""
    rgb, parts = compose(layers[None], colours[None], depth)
    own = typeset[..., :3].astype(np.float32)
    solid = typeset[..., 3] >= typeset[..., 3].max() / 2
    stressed = (np.linalg.norm(own - np.median(own[solid], axis=0), axis=2) > OTHER_COLOUR) & (typeset[..., 3] > 0)
    painted_fill = colours[0] + (colours[1] - colours[0]) * depth[:, None, None]
    premultiplied = rgb[0].transpose(1, 2, 0) + (layers[0] * stressed)[..., None] * (own / 255 - painted_fill)
    alpha = np.sum(parts, axis=0)[0, 0, ..., None]
    return np.rint(np.clip(np.dstack([premultiplied / np.maximum(alpha, 1e-4), alpha]), 0, 1) * 255).astype(np.uint8)
