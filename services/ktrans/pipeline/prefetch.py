"""Runs one step of the pipeline ahead of the next."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor


def prefetch[T](items: Iterable[T], limit: int) -> Iterator[T]:
    """The same items, made in another thread, at most `limit` before they are taken. None of them may be None."""
    source = iter(items)
    pool = ThreadPoolExecutor(1)
    try:
        coming = deque(pool.submit(next, source, None) for _ in range(limit))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, source, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
        getattr(source, "close", lambda: None)()
