"""The nodes, ways and relations of a file, gathered in whatever order they come."""

from collections.abc import Iterable
from dataclasses import dataclass, field

Tags = dict[str, str]
Degrees = tuple[float, float]
"""Latitude and longitude."""


class Full(Exception):
    """There are more nodes than there is room for."""


@dataclass
class Elements:
    """Keeps all that it is offered. Subclasses keep a part."""

    room: int
    nodes: dict[int, Degrees] = field(default_factory=dict)
    trees: set[int] = field(default_factory=set)
    crossings: set[int] = field(default_factory=set)
    ways: dict[int, tuple[list[int], Tags]] = field(default_factory=dict)
    relations: dict[int, tuple[list[tuple[int, str]], Tags]] = field(default_factory=dict)
    """Multipolygons only, with each member way's role."""
    corners: list[Degrees] = field(default_factory=list)
    """Of the boxes that the file says were exported."""

    def add_node(self, node: int, latitude: float, longitude: float) -> None:
        if abs(latitude) <= 90 and abs(longitude) <= 180:
            self.nodes[node] = (latitude, longitude)
            if len(self.nodes) > self.room:
                raise Full

    def tag_node(self, node: int, tags: Tags) -> None:
        if node not in self.nodes:
            return
        if tags.get("natural") == "tree":
            self.trees.add(node)
        unmarked = tags.get("crossing") in ("unmarked", "informal", "no")
        if tags.get("highway") == "crossing" and not unmarked and tags.get("crossing:markings") != "no":
            self.crossings.add(node)

    def add_way(self, way: int, nodes: list[int], tags: Iterable[tuple[str, str]]) -> None:
        # Overpass lists a way again, without its tags, as a relation's member.
        if way not in self.ways or not self.ways[way][1]:
            self.ways[way] = (nodes, _tidy(tags))

    def add_relation(
        self, relation: int, members: list[tuple[int, str]], tags: Iterable[tuple[str, str]]
    ) -> None:
        self.relations[relation] = (members, _tidy(tags))


def _tidy(tags: Iterable[tuple[str, str]]) -> Tags:
    return {key: value if key in ("name", "ref") else value.strip().lower() for key, value in tags}
