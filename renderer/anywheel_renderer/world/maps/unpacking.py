"""Gives the bytes of a map's file, unpacked if it is packed."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.phrases import say

MAX_GROWTH = 100
"""How many times its own size a file may unpack to. Real maps stay under 20."""
_FREE_BYTES = 8 * 2**20
_BLOCK_BYTES = 2**20
_CHARACTER_END = re.compile(rb"[\0 -~]{2}")


def unpacker_of(path: Path) -> Callable[[BufferedIOBase], BufferedIOBase] | None:
    with path.open("rb") as file:
        start = file.read(3)
    return gzip.open if start.startswith(b"\x1f\x8b") else bz2.open if start == b"BZh" else None


def blocks_of(path: Path) -> Iterator[bytes]:
    """Each ends between two characters, so that it can be decoded alone. Use it within `explained`."""
    with path.open("rb") as file:
        stream = unpack(file) if (unpack := unpacker_of(path)) else file
        while block := bytearray(stream.read(_BLOCK_BYTES)):
            for _ in range(4096):
                if _CHARACTER_END.match(block[-2:]) or not (more := stream.read(2)):
                    break
                block += more
            check_growth(file.tell(), stream.tell())
            yield bytes(block)


def check_growth(packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > _FREE_BYTES + MAX_GROWTH * packed_bytes:
        raise UserError(say("map_error.growth", times=MAX_GROWTH))


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Whatever goes wrong in reading becomes a UserError that names the file."""
    name = printable(path.name)
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    except (OSError, EOFError, ValueError, zlib.error) as error:
        if isinstance(error, OSError) and error.strerror:
            raise UserError(say("map_error.unreadable", name=name, reason=error.strerror)) from None
        raise UserError(say("map_error.damaged", name=name, reason=printable(str(error), 120))) from None
