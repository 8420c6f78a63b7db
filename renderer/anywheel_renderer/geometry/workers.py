"""Threads for work on shapes, during which shapely and numpy let go of the GIL."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

_MOST = 3  # more would only queue for the GIL


@contextmanager
def shape_workers() -> Iterator[Executor]:
    """A task must change nothing that it shares, so that its result does not depend on timing.

    That includes `shapely.prepare`: only one thread at a time may ask about a prepared shape.
    """
    workers = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST), "shapes")
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)  # an error or Ctrl+C does not wait for the rest
