"""What a camera and a codec do to a picture on its way into a video."""

from fractions import Fraction
from random import Random

import av
import cv2
import numpy as np

QUANTISERS = (18, 36)  # H.264, from a careful upload to a starved stream.
SMALL_SCALES = (0.45, 0.9)  # Text from 20 to 40 pixels high.
TILT_DEGREES = 1.2  # What is left after a detector has set a line upright; one standard deviation.


def to_bytes(image: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(np.maximum(image, 0), alpha=255)


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    shrinks = height < image.shape[0]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def tilt(coverage: np.ndarray, random: Random) -> np.ndarray:
    height, width = coverage.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.gauss(0, TILT_DEGREES), 1)
    return cv2.warpAffine(coverage, turn, (width, height))


def film_small(image: np.ndarray, random: Random) -> np.ndarray:
    """The picture at its own size, with only what a video keeps of a smaller copy."""
    height, width = image.shape[:2]
    scale = random.uniform(*SMALL_SCALES)
    return resize(compress(resize(image, round(width * scale), round(height * scale)), random), width, height)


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
