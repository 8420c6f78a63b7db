"""Threads for work on shapes, during which shapely and numpy let go of the GIL."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

_MOST = 3  # more would only queue for the GIL

Result = TypeVar("Result")


@contextmanager
def shape_workers(*, beside_work: bool = False) -> Iterator[Executor]:
    """A task must change nothing that it shares, so that its result does not depend on timing.

    That includes `shapely.prepare`: only one thread at a time may ask about a prepared shape.
    With `beside_work`, they leave a core to the caller.
    """
    workers = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - beside_work, 1), _MOST), "shapes")
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)  # an error or Ctrl+C does not wait for the rest


def meanwhile(task: Callable[[], Result]) -> Future[Result]:
    """Starts one task, under the same rules, on a thread that ends with it."""
    worker = ThreadPoolExecutor(1, "shapes")
    result = worker.submit(task)
    worker.shutdown(wait=False)
    return result
