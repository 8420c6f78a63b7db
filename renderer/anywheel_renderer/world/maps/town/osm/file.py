"""An OpenStreetMap file, in any of its forms."""

from pathlib import Path

from anywheel_plumbing.text import printable
from anywheel_protocol.errors import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.formats import format_of
from anywheel_renderer.world.maps.town.osm.elements import Elements
from anywheel_renderer.world.maps.town.osm.osm_xml import scan_xml
from anywheel_renderer.world.maps.town.osm.pbf import scan_pbf
from anywheel_renderer.world.maps.unpacking import blocks_of, explained, unpacker_of


class OsmFile:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, printable(path.name)
        if (kind := format_of(path)) not in ("osm", "pbf"):
            raise UserError(say("map_error.not_osm", name=self.name))
        self.size_bytes = path.stat().st_size
        self.format = "pbf" if kind == "pbf" else "packed" if unpacker_of(path) else "xml"

    def scan(self, into: Elements, kinds: str = "nwr") -> None:
        with explained(self.path):
            if self.format == "pbf":
                scan_pbf(self.path, into, kinds)
            else:
                scan_xml(blocks_of(self.path), into, kinds)
