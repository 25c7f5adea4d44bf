"""Spreads a slide's lines or blocks over the cores. OpenCV and ONNX Runtime work without Python's lock."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 4
"""With more, the Python between the libraries' calls sets the pace."""
_POOL = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1), "each")


def each(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In the items' order. `work` must not call this itself, or it would wait for its own thread."""
    return list(_POOL.map(work, items))
