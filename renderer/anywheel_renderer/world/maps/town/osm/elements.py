"""The nodes, ways and relations of a file, gathered in whatever order they come."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass, field

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.town.osm import rule_tags
from anywheel_renderer.world.maps.town.town_map import MappedRestriction, MappedSignal

MAX_WAY_NODES = 50_000
"""OpenStreetMap itself allows 2,000, but other programs join ways."""
_ITEMS_A_NODE = 4

Tags = dict[str, str]
Degrees = tuple[float, float]
"""Latitude and longitude."""


class Full(Exception):
    """There are more nodes than there is room for, or more tags and references than go with so many."""


def check_way(count: int) -> None:
    if count > MAX_WAY_NODES:
        raise UserError(say("map_error.long_way", limit=MAX_WAY_NODES))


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
    signals: dict[int, MappedSignal] = field(default_factory=dict)
    restrictions: list[MappedRestriction] = field(default_factory=list)
    corners: list[Degrees] = field(default_factory=list)
    """Of the boxes that the file says were exported."""
    _items: int = 0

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
        if signal := rule_tags.signal(tags):
            self.signals[node] = signal

    def add_way(self, way: int, nodes: list[int], tags: Iterable[tuple[str, str]]) -> None:
        check_way(len(nodes))
        # Overpass lists a way again, without its tags, as a relation's member.
        if way not in self.ways or not self.ways[way][1]:
            self.ways[way] = (nodes, self._counted(nodes, tags))

    def add_relation(
        self, relation: int, members: list[tuple[int, str]], tags: Iterable[tuple[str, str]]
    ) -> None:
        self.relations[relation] = (members, self._counted(members, tags))

    def add_restriction(self, members: list[rule_tags.Member], tags: Tags) -> None:
        rules = list(rule_tags.restrictions(members, tags))
        self._counted(rules, ())
        self.restrictions += rules

    def _counted(self, parts: Sized, tags: Iterable[tuple[str, str]]) -> Tags:
        tidy = {key: value if key in ("name", "ref") else value.strip().lower() for key, value in tags}
        self._items += 1 + len(parts) + len(tidy)
        if self._items > _ITEMS_A_NODE * self.room:
            raise Full
        return tidy
