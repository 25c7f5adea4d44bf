"""The one interface behind which every image network runs."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np


class Session(Protocol):
    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """The network's outputs, in their declared order. The first axis of every array is the batch."""
