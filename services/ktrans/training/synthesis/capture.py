"""What a camera and a codec do to a picture on its way into a video."""

from fractions import Fraction
from random import Random

import av
import cv2
import numpy as np

from ktrans.imaging.rectify import stretched

QUANTISERS = (18, 36)  # H.264, from a careful upload to a starved stream.
SMALL_SCALES = (0.45, 0.9)  # Text from 20 to 40 pixels high.
SHARPENING = (0.2, 0.9)  # The amount of an unsharp mask.
TILT_DEGREES = 1.2  # What is left after a detector has set a line upright; one standard deviation.


def to_bytes(image: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(np.maximum(image, 0), alpha=255)


def tilt(coverage: np.ndarray, random: Random) -> np.ndarray:
    height, width = coverage.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.gauss(0, TILT_DEGREES), 1)
    return cv2.warpAffine(coverage, turn, (width, height))


def sharpen(image: np.ndarray, random: Random) -> np.ndarray:
    """Cameras and scalers leave a rim round each stroke, which is no outline."""
    amount = random.uniform(*SHARPENING)
    return cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), random.uniform(1, 2.5)), -amount, 0)


def overrun(image: np.ndarray, margin: int, random: Random) -> np.ndarray:
    """The crop runs past the band on which its text stands, by up to `margin` rows at the top or the bottom."""
    rows = np.arange(len(image))[:: random.choice((1, -1)), None]
    edge = np.linspace(random.uniform(0, margin), random.uniform(0, margin), image.shape[1])
    return np.where((rows < edge)[..., None], np.array([random.randrange(256) for _ in range(3)], np.uint8), image)


def film_small(image: np.ndarray, random: Random) -> np.ndarray:
    """The picture at its own size, with only what a video keeps of a smaller copy."""
    height, width = image.shape[:2]
    scale = random.uniform(*SMALL_SCALES)
    return stretched(compress(stretched(image, round(width * scale), round(height * scale)), random), width, height)


def compress(image: np.ndarray, random: Random) -> np.ndarray:
    """An RGB uint8 picture, after a trip through H.264 at 4:2:0."""
    height, width = image.shape[:2]
    even = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    encoder = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width = even.shape[:2]
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 30), 1
    encoder.options = {"preset": "superfast", "tune": "zerolatency", "qp": str(random.randint(*QUANTISERS))}
    planes = av.VideoFrame.from_ndarray(cv2.cvtColor(even, cv2.COLOR_RGB2YUV_I420), "yuv420p")
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    (frame,) = (frame for packet in [*encoder.encode(planes), None] for frame in decoder.decode(packet))
    return cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2RGB_I420)[:height, :width]
