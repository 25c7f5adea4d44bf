"""Runs a network of a few fixed widths over a picture of any width."""

from collections.abc import Mapping

import numpy as np

from ktrans.inference.networks import Signature
from ktrans.inference.protocol import Session

OVERLAP_PIXELS = 128  # Wider than a glyph, so that a fade from one tile to the next cannot be seen.
GAP_PIXELS = 12  # Between the repeats of a short picture: more than an effect reaches.


def run_tiled(
    session: Session, network: Signature, planes: Mapping[str, np.ndarray], fixed: Mapping[str, np.ndarray]
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The first output, as wide as `planes`, and the other outputs of the first tile. Arrays have no batch axis.

    `fixed` goes to every tile. A short picture is repeated, since blank padding would shift instance norm.
    """
    width = next(iter(planes.values())).shape[-1]
    tile = next((size for size in network.widths if size >= width), network.widths[-1])
    count = 1 + max(-(-(width - tile) // (tile - OVERLAP_PIXELS)), 0)
    starts = np.arange(count) * (tile - OVERLAP_PIXELS)
    spaced = {name: np.pad(picture, ((0, 0), (0, 0), (0, GAP_PIXELS))) for name, picture in planes.items()}
    columns = starts[:, None] + np.arange(tile)
    inputs = {
        name: picture.take(columns, axis=2, mode="wrap").transpose(2, 0, 1, 3) for name, picture in spaced.items()
    }
    tiles, *others = session.run(inputs | {name: np.stack([value] * count) for name, value in fixed.items()})

    fade = np.minimum(np.arange(1, tile + 1), np.arange(tile, 0, -1)).clip(max=OVERLAP_PIXELS).astype(np.float32) ** 2
    total = np.zeros((*tiles.shape[1:3], starts[-1] + tile), np.float32)
    weights = np.zeros(total.shape[-1], np.float32)
    for start, output in zip(starts, tiles, strict=True):
        total[..., start : start + tile] += output * fade
        weights[start : start + tile] += fade
    return (total / weights)[..., :width], [output[0] for output in others]
