"""Reads the binary format, with osmium."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import osmium
from osmium.filter import TagFilter
from osmium.io import File, FileBuffer
from osmium.osm import NODE, RELATION, WAY, Node, Relation, Way

from anywheel_renderer.world.maps.town.osm.elements import Elements, check_way
from anywheel_renderer.world.maps.town.osm.rule_tags import SIGNALS
from anywheel_renderer.world.maps.unpacking import check_growth

_LENGTH = re.compile(rb"\x18([\x80-\xff]{0,4}[\0-\x7f])\Z")


def scan_pbf(path: Path, into: Elements, kinds: str) -> None:
    """Offers the `kinds` asked for: any of n, w and r."""
    check_growth(path.stat().st_size, _unpacked_bytes(path))
    with _reachable(path) as file:
        try:
            _scan(file, into, kinds)
        except (RuntimeError, IndexError) as error:
            raise ValueError(str(error)) from error


def _unpacked_bytes(path: Path) -> int:
    """Each block's header ends with the block's length, and a packed block begins with its unpacked size."""
    total = 0
    with path.open("rb") as file:
        while length := _LENGTH.search(file.read(int.from_bytes(file.read(4)) % 2**16)):
            start = file.tell()
            if size := re.match(rb"\x10([\x80-\xff]*[\0-\x7f])", file.read(6)):
                total += _varint(size[1])
            file.seek(start + _varint(length[1]))
    return total


def _varint(data: bytes) -> int:
    return sum((byte & 127) << 7 * place for place, byte in enumerate(data))


def _scan(file: File | FileBuffer, into: Elements, kinds: str) -> None:
    if "n" in kinds:
        nodes = osmium.FileProcessor(file, NODE)
        box = nodes.header.box()
        if box.valid():
            into.corners += [(corner.lat, corner.lon) for corner in (box.bottom_left, box.top_right)]
        for node in nodes:
            assert isinstance(node, Node)
            place = node.location
            into.add_node(node.id, place.lat_without_check(), place.lon_without_check())
        wanted = TagFilter(("natural", "tree"), *(("highway", kind) for kind in ("crossing", *SIGNALS)))
        for node in osmium.FileProcessor(file, NODE).with_filter(wanted):
            assert isinstance(node, Node)
            into.tag_node(node.id, dict(_tags(node)))
    if "w" in kinds:
        for way in osmium.FileProcessor(file, WAY):
            assert isinstance(way, Way)
            check_way(len(way.nodes))
            into.add_way(way.id, [node.ref for node in way.nodes], _tags(way))
    if "r" in kinds:
        wanted = TagFilter(("type", "multipolygon"), ("type", "restriction"))
        for group in osmium.FileProcessor(file, RELATION).with_filter(wanted):
            assert isinstance(group, Relation)
            if group.tags["type"] == "restriction":
                into.add_restriction([(m.type, m.ref, m.role) for m in group.members], dict(group.tags))
            else:
                into.add_relation(
                    group.id, [(m.ref, m.role) for m in group.members if m.type == "w"], group.tags
                )


def _tags(element: Node | Way | Relation) -> Iterator[tuple[str, str]]:
    """It stops at the last one: osmium marks the end with a C++ exception, which is slow."""
    return islice(element.tags, len(element.tags))


@contextmanager
def _reachable(path: Path) -> Iterator[File | FileBuffer]:
    """On Windows osmium cannot be relied on to open a path that is not ASCII."""
    if str(path.resolve()).isascii():
        yield File(str(path.resolve()), "pbf")
    elif tempfile.gettempdir().isascii():
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield File(str(shutil.copyfile(path, Path(folder, "map.pbf"))), "pbf")
    else:
        content = path.read_bytes()
        yield FileBuffer(content, "pbf")
