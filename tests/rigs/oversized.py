"""Writes maps that are each past one limit. `size` is about how many bytes one unpacks to."""

import bz2
import gzip
import random
import zlib

import osmium

_NODE = b'<node id="1" lat="1" lon="2"/>'
_ROAD = b'<tag k="highway" v="primary"/></way></osm>'


def _repeated(start, part, end, pack=None):
    def write(path, size):
        block = part * (min(size, 2**22) // len(part))
        packed = [pack(each) if pack else each for each in (start, block, end)]
        with path.open("wb") as file:  # packed streams can follow one another
            file.writelines([packed[0], *[packed[1]] * max(size // len(block), 1), packed[2]])

    return write


def _pbf_way(path, size):
    with osmium.SimpleWriter(path) as writer:
        nodes = random.Random(1).choices(range(1, 100), k=min(size // 20, 2_000_000))
        writer.add_way(osmium.osm.mutable.Way(id=1, nodes=nodes, tags={"highway": "primary"}))


def _pbf_blocks(path, size):
    """A true header, and then blocks of zeros."""

    def varint(value):
        return bytes([value & 127 | 128]) + varint(value >> 7) if value > 127 else bytes([value])

    osmium.SimpleWriter(path).close()
    zeros = zlib.compress(bytes(2**24))
    block = b"\x10" + varint(2**24) + b"\x1a" + varint(len(zeros)) + zeros
    header = b"\x0a\x07OSMData\x18" + varint(len(block))
    with path.open("ab") as file:
        file.write((len(header).to_bytes(4) + header + block) * max(size // 2**24, 1))


OVERSIZED = {  # the file's name: how it is written, and what its refusal says
    "nested.osm.gz": (_repeated(b"<osm>", b"<a>", b"", gzip.compress), "deeper than the limit of 32"),
    "nested.gpx": (_repeated(b"<gpx>", b"<a>", b""), "deeper than the limit of 32|larger than 30 MB"),
    "blanks.osm.gz": (_repeated(b"<osm>", b" ", b"</osm>", gzip.compress), "8 MB between two tags"),
    "blanks.osm.bz2": (
        _repeated(b"<osm>", b"\n", b"</osm>", bz2.compress),
        "100 times its size|8 MB between",
    ),
    "comments.osm": (_repeated(b"<osm>", b"<!-- -->", b"</osm>"), "8 MB between two tags"),
    "nodes.osm.gz": (_repeated(b"<osm>", _NODE + b" " * 200, b"</osm>", gzip.compress), "100 times its size"),
    "attribute.osm": (_repeated(b'<osm><node id="', b"1", b'"/></osm>'), "10,000 characters|8 MB between"),
    "way.osm.gz": (
        _repeated(b'<osm><way id="1">', b'<nd ref="1"/>', _ROAD, gzip.compress),
        "50,000 points|250,000 others",
    ),
    "tags.osm": (_repeated(b'<osm><way id="1">', b'<tag k="a"/>', _ROAD), "250,000 others"),
    "way.osm.pbf": (_pbf_way, "50,000 points"),
    "blocks.osm.pbf": (_pbf_blocks, "100 times its size"),
    "blanks.gpx.gz": (_repeated(b"<gpx>", b" ", b"</gpx>", gzip.compress), "100 times its size"),
    "rows.csv.bz2": (_repeated(b"x,y\n", b"1,2\n", b"", bz2.compress), "100 times its size"),
    "rows.csv": (_repeated(b"x,y\n", b"1,2\n", b""), "larger than 30 MB"),
}
