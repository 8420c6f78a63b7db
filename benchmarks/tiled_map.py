"""Makes a large map from a small one, to see how the cost of an import grows."""

import itertools
import math
from collections import defaultdict
from pathlib import Path

import osmium
from osmium.osm import mutable

_STREETS = {"primary", "secondary", "tertiary", "unclassified", "residential"}
_GAP_DEGREES = 0.001
_LINK = {"highway": "secondary"}


def tile(source: Path, count: int, out: Path) -> None:
    """Writes a PBF with `count` copies of a map in a grid. Roads join them, so that they are one town."""
    nodes, ways, relations = {}, {}, {}
    for item in osmium.FileProcessor(source):
        if item.is_node():
            nodes[item.id] = (complex(item.lon, item.lat), dict(item.tags))
        elif item.is_way():
            ways[item.id] = ([node.ref for node in item.nodes], dict(item.tags))
        else:
            relations[item.id] = ([(m.type, m.ref, m.role) for m in item.members], dict(item.tags))

    # Places are complex numbers: longitude, and latitude times i.
    streets = sorted(_largest_network(nodes, ways))
    west, east = (pick(streets, key=lambda node: nodes[node][0].real) for pick in (min, max))
    south, north = (pick(streets, key=lambda node: nodes[node][0].imag) for pick in (min, max))
    across = (nodes[east][0] - nodes[west][0]).real + _GAP_DEGREES
    up = ((nodes[north][0] - nodes[south][0]).imag + _GAP_DEGREES) * 1j
    columns = math.ceil(math.sqrt(count))
    shifts = [copy % columns * across + copy // columns * up for copy in range(count)]
    fresh = defaultdict(itertools.count(1).__next__)

    with osmium.SimpleWriter(osmium.io.File(str(out), "pbf,add_metadata=false"), overwrite=True) as writer:

        def add_node(key: tuple, place: complex, tags: dict) -> int:
            writer.add_node(mutable.Node(id=fresh[key], location=(place.real, place.imag), tags=tags))
            return fresh[key]

        for (copy, shift), (node, (place, tags)) in itertools.product(enumerate(shifts), nodes.items()):
            add_node((copy, "n", node), place + shift, tags)
        links = []
        for copy in range(1, count):
            beside = copy % columns > 0
            before, start, end = (copy - 1, east, west) if beside else (copy - columns, north, south)
            half_gap = _GAP_DEGREES / 2 * (1 if beside else 1j)
            bends = (nodes[start][0] + shifts[before] + half_gap, nodes[end][0] + shifts[copy] - half_gap)
            middle = [add_node((copy, "bend", index), place, {}) for index, place in enumerate(bends)]
            links.append([fresh[before, "n", start], *middle, fresh[copy, "n", end]])
        for copy, (way, (refs, tags)) in itertools.product(range(count), ways.items()):
            refs = [fresh[copy, "n", node] for node in refs]
            writer.add_way(mutable.Way(id=fresh[copy, "w", way], nodes=refs, tags=tags))
        for index, refs in enumerate(links):
            writer.add_way(mutable.Way(id=fresh["link", index], nodes=refs, tags=_LINK))
        for copy, (relation, (members, tags)) in itertools.product(range(count), relations.items()):
            members = [(kind, fresh[copy, kind, ref], role) for kind, ref, role in members]
            writer.add_relation(mutable.Relation(id=fresh[copy, "r", relation], members=members, tags=tags))


def _largest_network(nodes: dict, ways: dict) -> set[int]:
    """Its nodes that are on two-way streets, so that a car can both leave and arrive there."""
    neighbours, two_way = defaultdict(set), set()
    for refs, tags in ways.values():
        if tags.get("highway") in _STREETS:
            two_way.update(refs if tags.get("oneway", "no") == "no" else ())
            for a, b in itertools.pairwise(refs):
                if a in nodes and b in nodes:
                    neighbours[a].add(b)
                    neighbours[b].add(a)
    largest: list[int] = []
    while neighbours:
        network = [next(iter(neighbours))]
        for node in network:
            network += neighbours.pop(node, ())
        largest = max(largest, network, key=len)
    return set(largest) & two_way
