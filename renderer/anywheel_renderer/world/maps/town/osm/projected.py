"""A file's ways as lines in metres."""

from itertools import compress, groupby

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.projection import Projection
from anywheel_renderer.world.maps.town.osm.elements import Elements
from anywheel_renderer.world.maps.town.osm.extent import Box, within

_FAR_DEGREES = 30
_FAR_M = 1e7


class ProjectedMap:
    def __init__(self, elements: Elements, projection: Projection) -> None:
        self.elements = elements
        degrees = np.array(list(elements.nodes.values())).reshape(-1, 2)
        self._metres = projection.to_metres(degrees)
        # The far side of the Earth would land on the town.
        turn = (degrees[:, 1] - projection.longitude + 180) % 360 - 180
        far = (np.abs(degrees[:, 0] - projection.latitude) > _FAR_DEGREES) | (np.abs(turn) > 90)
        self._metres[far] = _FAR_M
        self._rows = {node: row for row, node in enumerate(elements.nodes)}
        self.corners = projection.to_metres(np.array(elements.corners).reshape(-1, 2))

    def move_origin(self, to: Array) -> None:
        self._metres -= to
        self.corners -= to

    def points(self, nodes: list[int]) -> Array:
        """Those that the file has."""
        return self._metres.take([self._rows[node] for node in nodes if node in self._rows], axis=0)

    def inside(self, box: Box) -> set[int]:
        """The nodes in a box."""
        return set(compress(self._rows, within(self._metres, box).tolist()))

    def is_whole(self, nodes: list[int]) -> bool:
        return all(node in self._rows for node in nodes)

    def runs(self, nodes: list[int]) -> list[list[int]]:
        """The pieces that are left where nodes are missing."""
        runs = (list(run) for known, run in groupby(nodes, self._rows.__contains__) if known)
        return [run for run in runs if len(run) > 1]

    def lines(self, nodes: list[int]) -> list[Array]:
        return [self.points(run) for run in self.runs(nodes)]
