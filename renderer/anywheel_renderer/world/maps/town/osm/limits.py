"""How much of a map is read, and the refusal that says how to crop a larger one."""

import contextlib
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from anywheel_protocol.errors import UserError
from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements, Full
from anywheel_renderer.world.maps.town.osm.extent import busiest
from anywheel_renderer.world.maps.town.osm.source import Source

MAX_FILE_MB = {"pbf": 10, "gz": 20, "bz2": 15, "xml": 200}
"""A larger file is read only around a centre."""
MAX_NODES = 1_000_000
MAX_AREA_KM2 = 36
MAX_SIDE_KM = 12
MIN_RADIUS_M, DEFAULT_RADIUS_M, MAX_RADIUS_M = 50, 800, 3000

_SAMPLE_NODES = 20_000
_FRINGE_M = 500
"""Read beyond the radius, for ways that cross the kept part with no node in it."""
_DEGREE_M = 110_500


def crop_option(centre: Degrees, radius_m: float = DEFAULT_RADIUS_M) -> str:
    return f"--centre {centre[0]:.5f},{centre[1]:.5f} --radius {radius_m:.0f}"


def too_large(reason: str, centre: Degrees) -> UserError:
    return UserError(f"{reason} Keep a part of it, for example with: {crop_option(centre)}")


def load(source: Source, centre: Degrees | None, radius_m: float) -> Elements:
    """The whole file if it is within the limits, or else the part around `centre`."""
    limit_mb = MAX_FILE_MB[source.format]
    oversize = source.size_bytes > limit_mb * 1e6
    if not oversize or centre is None:
        elements = Elements(_SAMPLE_NODES if oversize else MAX_NODES)
        with contextlib.suppress(Full):
            source.scan(elements, "n" if oversize else "nwr")
            if not oversize or not elements.nodes:
                return elements
        if centre is None:
            reason = f"has more than the limit of {MAX_NODES:,} points"
            if oversize:
                reason = f"is {math.ceil(source.size_bytes / 1e6)} MB, and the limit is {limit_mb} MB"
            raise too_large(f"{source.name} {reason}.", busiest(np.array(list(elements.nodes.values()))))
        del elements
    try:
        return _load_around(source, centre, radius_m)
    except Full:
        raise UserError(
            f"That part of {source.name} has more than the limit of {MAX_NODES:,} points."
            f" Keep less, for example with: {crop_option(centre, radius_m / 2)}"
        ) from None


def _load_around(source: Source, centre: Degrees, radius_m: float) -> Elements:
    """One kind at a time, so that memory does not grow with the file and its order does not matter."""
    reach = (radius_m + _FRINGE_M) / _DEGREE_M
    part = _Part(MAX_NODES, centre=centre, reach=(reach, reach / math.cos(math.radians(centre[0]))))
    for kind in "nwr":
        source.scan(part, kind)
    part.wanted = {way for members, _ in part.relations.values() for way, _ in members} - part.ways.keys()
    if part.wanted:
        source.scan(part, "w")
    part.wanted = {node for nodes, _ in part.ways.values() for node in nodes} - part.nodes.keys()
    if part.wanted:
        source.scan(part, "n")
    return part


@dataclass
class _Part(Elements):
    centre: Degrees = (0.0, 0.0)
    reach: Degrees = (0.0, 0.0)
    wanted: set[int] | None = None
    """Once set, these ids are kept instead: the far ends of what is near."""

    def add_node(self, node: int, latitude: float, longitude: float) -> None:
        if self.wanted is None:
            keep = (
                abs(latitude - self.centre[0]) < self.reach[0]
                and abs((longitude - self.centre[1] + 180) % 360 - 180) < self.reach[1]
            )
        else:
            keep = node in self.wanted
        if keep:
            super().add_node(node, latitude, longitude)

    def add_way(self, way: int, nodes: list[int], tags: Iterable[tuple[str, str]]) -> None:
        if not self.nodes.keys().isdisjoint(nodes) if self.wanted is None else way in self.wanted:
            super().add_way(way, nodes, tags)

    def add_relation(
        self, relation: int, members: list[tuple[int, str]], tags: Iterable[tuple[str, str]]
    ) -> None:
        if any(way in self.ways for way, _ in members):
            super().add_relation(relation, members, tags)
