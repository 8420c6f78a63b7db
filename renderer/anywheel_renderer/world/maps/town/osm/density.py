"""Finds where a map's streets are densest, without holding the whole map."""

from array import array
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements, Full, Tags, check_way
from anywheel_renderer.world.maps.town.osm.road_tags import is_road

DEGREE_M = 110_500
_CELLS = 8
"""Along each side of the square that is looked for."""
_MOST_SAMPLES = 16
"""Along one segment. What a longer one has beyond these does not make a place dense."""


class StreetDensity(Elements):
    """Keeps only the places of nodes and the segments of roads, in compact arrays."""

    def __init__(self, room: int) -> None:
        super().__init__(room)
        self._ids, self._places, self._segments = array("q"), array("f"), array("q")

    @classmethod
    def of(cls, elements: Elements) -> "StreetDensity":
        density = cls(2**62)
        for node, place in elements.nodes.items():
            density.add_node(node, *place)
        for way, (nodes, tags) in elements.ways.items():
            density.add_way(way, nodes, tags.items())
        return density

    def add_node(self, node: int, latitude: float, longitude: float) -> None:
        if abs(latitude) <= 90 and abs(longitude) <= 180:
            self._ids.append(_short(node))
            self._places.extend((latitude, longitude))
        if len(self._ids) > self.room:
            raise Full

    def add_way(self, way: int, nodes: list[int], tags: Iterable[tuple[str, str]]) -> None:
        check_way(len(nodes))
        given: Tags = {key: value.strip().lower() for key, value in tags}
        if is_road(given):
            ids = [_short(node) for node in nodes]
            self._segments.extend(node for pair in pairwise(ids) for node in pair)
        if len(self._segments) > self.room:
            raise Full

    def add_relation(
        self, relation: int, members: list[tuple[int, str]], tags: Iterable[tuple[str, str]]
    ) -> None:
        """They hold no roads."""

    def densest(self, radius_m: float) -> Degrees | None:
        """The middle of the streets in the square, of that reach, that has the greatest length of them."""
        starts, ends = self._known_segments()
        if not len(starts):
            return None
        cell = 2 * radius_m / _CELLS / DEGREE_M / np.array([1, np.cos(np.radians(np.median(starts[:, 0])))])
        steps = ends - starts
        steps[:, 1] = (steps[:, 1] + 180) % 360 - 180
        lengths = np.hypot(*(steps / cell).T)
        counts = np.clip(np.ceil(lengths), 1, _MOST_SAMPLES).astype(int)
        owners = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners] + 0.5) / counts[owners]
        spots = starts[owners] + steps[owners] * shares[:, None]
        weights = np.minimum(lengths / counts, 1.0)[owners] + 1e-9

        # Each cell is one number, from which its neighbours are a fixed step away.
        row = 1 << 31
        cells, which = np.unique(np.floor(spots / cell).astype(np.int64) @ (row, 1), return_inverse=True)
        running = np.append(0.0, np.cumsum(np.bincount(which, weights)))
        lines = [cells + row * north for north in range(-_CELLS // 2, _CELLS // 2 + 1)]
        spans = [np.searchsorted(cells, (line - _CELLS // 2, line + _CELLS // 2 + 1)) for line in lines]
        best = np.sum([running[after] - running[first] for first, after in spans], axis=0).argmax()
        inside = np.zeros(len(cells), bool)
        for first, after in spans:
            inside[first[best] : after[best]] = True
        spots, weights = spots[inside[which]], weights[inside[which]]
        # A ring road's middle has no road in it, so this is the spot on a road that is nearest to the middle.
        middle = np.average(spots, axis=0, weights=weights)
        latitude, longitude = spots[np.hypot(*((spots - middle) / cell).T).argmin()].tolist()
        return round(latitude, 5), round((longitude + 180) % 360 - 180, 5)

    def _known_segments(self) -> tuple[Array, Array]:
        ids, wanted = np.asarray(self._ids), np.asarray(self._segments).reshape(-1, 2)
        if not len(ids):
            return np.empty((0, 2)), np.empty((0, 2))
        order = np.argsort(ids, kind="stable")
        rows = order[np.minimum(np.searchsorted(ids, wanted, sorter=order), len(ids) - 1)]
        ends = np.asarray(self._places).reshape(-1, 2)[rows[(ids[rows] == wanted).all(axis=1)]].astype(float)
        return ends[:, 0], ends[:, 1]


def _short(node: int) -> int:
    """An id that fits 64 bits, whatever the file gave."""
    return node & (2**63 - 1)
