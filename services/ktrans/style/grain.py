"""The noise from which the generator makes chalk and marker texture."""

import cv2
import numpy as np

SPECK_PIXELS = (0.7, 0.7)  # The blur, across and down, that gives chalk's specks at the generator's line height.
STREAK_PIXELS = (5.0, 0.9)  # The same for a marker's streaks.


def grain(height: int, width: int, seed: int) -> np.ndarray:
    """Two float32 planes of unit variance: specks, then streaks."""
    noise = np.random.default_rng(seed).standard_normal((height, width), np.float32)
    planes = [cv2.GaussianBlur(noise, (0, 0), x, sigmaY=y) for x, y in (SPECK_PIXELS, STREAK_PIXELS)]
    return np.stack([plane / plane.std() for plane in planes])
