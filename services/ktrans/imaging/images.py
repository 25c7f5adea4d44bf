"""Reads and writes still images."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ktrans.errors import InputError, UsageError
from ktrans.limits import MAX_PIXELS

FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".bmp": "BMP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
}
QUALITY, PREVIEW_QUALITY = 95, 92
PNG_EFFORT = 2
"""Of 9. The usual 6 takes twice as long on a slide, and saves little."""
MID_GREY = 128

# An image that Pillow would warn of is past MAX_PIXELS, and gets an error of its own.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


@dataclass(frozen=True)
class Still:
    rgb: np.ndarray
    """Upright, and flattened onto `matte`."""
    rgba: np.ndarray | None
    """Set if any pixel is not opaque."""
    matte: int
    """Black or white: whichever the image's own pixels stand out from."""
    icc_profile: bytes | None


def is_image(path: Path) -> bool:
    """By its content, whatever it is called."""
    try:
        with Image.open(path, formats=sorted(set(FORMATS.values()))):
            return True
    except Image.DecompressionBombError:
        return True
    except OSError:
        return False


def check_image_output(output: Path) -> None:
    if output.suffix.lower() not in FORMATS:
        raise UsageError(f"cannot write {output.name}: an image's output must end in one of {', '.join(FORMATS)}")


def read_image(path: Path) -> Still:
    try:
        with Image.open(path, formats=sorted(set(FORMATS.values()))) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image = ImageOps.exif_transpose(opened)
            profile = opened.info.get("icc_profile") if opened.mode.startswith("RGB") else None
    except Image.DecompressionBombError:
        raise InputError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
    except (UnidentifiedImageError, OSError, SyntaxError) as error:
        raise InputError(f"the image is damaged: {error}") from error
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return Still(np.array(image.convert("RGB")), None, 255, profile)
    rgba = np.asarray(image.convert("RGBA"))
    if rgba[..., 3].min() == 255:
        return Still(np.ascontiguousarray(rgba[..., :3]), None, 255, profile)
    alpha = rgba[..., 3:] / np.float32(255)
    matte = 0 if (rgba[..., :3] * alpha).sum() > 1.5 * MID_GREY * 3 * alpha.sum() else 255
    return Still((rgba[..., :3] * alpha + matte * (1 - alpha) + 0.5).astype(np.uint8), rgba, matte, profile)


def write_image(source: Still, rgb: np.ndarray, path: Path) -> None:
    """Write `rgb`, which is the source with some pixels changed. Transparency is kept where the format can."""
    kind = FORMATS[path.suffix.lower()]
    pixels = rgb if source.rgba is None or kind in ("JPEG", "BMP") else _unflattened(source, source.rgba, rgb)
    options = {
        "JPEG": {"quality": QUALITY, "subsampling": 0},
        "WEBP": {"quality": QUALITY},
        "PNG": {"compress_level": PNG_EFFORT},
    }.get(kind, {})
    Image.fromarray(pixels).save(path, kind, icc_profile=source.icc_profile, **options)


def as_jpeg(rgb: np.ndarray, width: int, quality: int = PREVIEW_QUALITY) -> bytes:
    """At most this wide, unless the width is 0. Colour keeps its resolution, or thin red text would look smudged."""
    if 0 < width < rgb.shape[1]:
        rgb = cv2.resize(rgb, (width, max(1, len(rgb) * width // rgb.shape[1])), interpolation=cv2.INTER_AREA)
    options = cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()


def _unflattened(source: Still, rgba: np.ndarray, rgb: np.ndarray) -> np.ndarray:
    """Changed pixels on an opaque ground stay so. On a clear one, they are as opaque as they differ from the matte."""
    changed = (rgb != source.rgb).any(axis=2)
    size = max(15, min(rgb.shape[:2]) // 20) | 1
    ground = cv2.morphologyEx(np.ascontiguousarray(rgba[..., 3]), cv2.MORPH_OPEN, np.ones((size, size), np.uint8))[
        changed
    ]
    offsets = rgb[changed].astype(np.float32) - source.matte
    alpha = np.maximum(np.abs(offsets).max(axis=1), ground)[:, None]
    result = rgba.copy()
    result[changed] = np.hstack([source.matte + offsets * 255 / np.maximum(alpha, 1), alpha]).round().clip(0, 255)
    return result
