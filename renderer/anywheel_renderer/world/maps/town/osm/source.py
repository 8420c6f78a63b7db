"""Tells a file's format from its content, and explains a file that cannot be read."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from anywheel_protocol.errors import UserError
from anywheel_protocol.text import printable
from anywheel_renderer.world.maps.town.osm.elements import Elements
from anywheel_renderer.world.maps.town.osm.markup import Unfinished, encoding_of, scan_xml
from anywheel_renderer.world.maps.town.osm.pbf import scan_pbf

EXPORT = "Use Export on openstreetmap.org to save the map"


class Source:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, printable(path.name)
        with self._explained():
            self.size_bytes = path.stat().st_size
            with path.open("rb") as file:
                start = file.read(16)
            packing = "gz" if start.startswith(b"\x1f\x8b") else "bz2" if start.startswith(b"BZh") else "xml"
            self.format = "pbf" if start[6:15] == b"OSMHeader" else packing
            if self.format != "pbf":
                with self._open() as stream:
                    self._check(stream.read(8192))

    def scan(self, into: Elements, kinds: str = "nwr") -> None:
        with self._explained():
            if self.format == "pbf":
                scan_pbf(self.path, into, kinds)
            else:
                with self._open() as stream:
                    scan_xml(stream, into, kinds)

    def _open(self) -> IO[bytes]:
        if self.format == "gz":
            return cast(IO[bytes], gzip.open(self.path))
        return bz2.open(self.path) if self.format == "bz2" else self.path.open("rb")

    def _check(self, start: bytes) -> None:
        text = start.decode(encoding_of(start), "replace").lstrip()
        if re.search(r"<osm[\s>/]", text):
            return
        if not text:
            raise UserError(f"{self.name} is empty. {EXPORT} again.")
        if text.startswith(("{", "[")):
            raise UserError(
                f"{self.name} is JSON, and maps are read as XML or PBF. In Overpass, change [out:json] to"
                " [out:xml] and export the raw data."
            )
        if start.startswith(b"PK"):
            raise UserError(f"{self.name} is a zip archive. Unpack it, and use the .osm file inside.")
        if "too many nodes" in text:
            raise UserError(f"{self.name} holds only the website's refusal. Export a smaller area.")
        kind = "a web page, not" if "<html" in text.lower() else "not"
        raise UserError(f"{self.name} is {kind} an OpenStreetMap file. {EXPORT} as map.osm.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Unfinished as error:
            raise UserError(
                f"Overpass did not finish {self.name} ({printable(str(error), 120)}). Export a smaller area."
            ) from error
        except (OSError, EOFError, ValueError, zlib.error) as error:
            if isinstance(error, OSError) and error.strerror:
                raise UserError(f"Cannot read {self.name}: {error.strerror}. Check its path.") from error
            raise UserError(
                f"{self.name} is cut short or damaged ({printable(str(error), 120)}). Download it again."
            ) from error
