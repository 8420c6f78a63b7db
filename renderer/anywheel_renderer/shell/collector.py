"""Keeps Python's garbage collector from costing a frame."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_COLLECT_EVERY = 20_000  # new objects, at most


@contextmanager
def short_collections() -> Iterator[None]:
    """Enter it once a scene has loaded. Its world lives to the end, so the collector need not search it."""
    usual, *older = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(min(usual, _COLLECT_EVERY), *older)
    try:
        yield
    finally:
        gc.set_threshold(usual, *older)
        gc.unfreeze()
