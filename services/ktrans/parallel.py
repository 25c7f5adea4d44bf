"""How a process uses its cores. OpenCV and ONNX Runtime work without Python's lock."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

MOST_THREADS = 4
"""With more, the Python between the libraries' calls sets the pace."""
THREADS = min(MOST_THREADS, os.cpu_count() or 1)
M_ARENA_MAX = -8
"""glibc's number for the setting."""
_POOL = ThreadPoolExecutor(THREADS, "each")


def restrain_libraries() -> None:
    """For the start of a process, before NumPy and OpenCV are imported."""
    # Stages, lines and segments already run side by side. These libraries' threads would spin between small calls.
    for threads in ("OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    # With a heap for each thread, rendering cannot use the memory that reading has freed.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, THREADS)


def each[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Spreads a slide's lines or blocks over the cores, and keeps their order.

    `work` must not call this itself, or it would wait for its own thread.
    """
    return list(_POOL.map(work, items))
