"""How much of a map is read, and which part of a larger one."""

import contextlib
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from anywheel_protocol.errors import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.osm.density import DEGREE_M, StreetDensity
from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements, Full, Tags
from anywheel_renderer.world.maps.town.osm.extent import Box, busiest
from anywheel_renderer.world.maps.town.osm.file import OsmFile
from anywheel_renderer.world.maps.town.osm.rule_tags import Member

MAX_FILE_MB = {"pbf": 50, "packed": 100, "xml": 1000}
"""A larger file is read only around a given centre, since finding one would take many minutes."""
MAX_NODES = 1_000_000
MAX_SEARCHED_NODES = 10_000_000
MAX_AREA_KM2 = 36
MAX_SIDE_KM = 12
MIN_RADIUS_M, DEFAULT_RADIUS_M, MAX_RADIUS_M = 50, 800, 3000

_SAMPLE_NODES = 20_000
_FRINGE_M = 500
"""Read beyond the radius, for ways that cross the kept part with no node in it."""


def crop_option(centre: Degrees, radius_m: float = DEFAULT_RADIUS_M) -> str:
    return f"--centre {centre[0]:.5f},{centre[1]:.5f} --radius {radius_m:.0f}"


def is_too_wide(box: Box) -> bool:
    width_km, height_km = max(box[2] - box[0], 0) / 1000, max(box[3] - box[1], 0) / 1000
    return width_km * height_km > MAX_AREA_KM2 or max(width_km, height_km) > MAX_SIDE_KM


def load(job: Job, source: OsmFile, radius_m: float) -> tuple[Elements, Degrees | None]:
    """The whole file if it is within the limits. Or else the part around a centre, and that centre."""
    size_mb, limit_mb = math.ceil(source.size_bytes / 1e6), MAX_FILE_MB[source.format]
    if size_mb <= limit_mb:
        with contextlib.suppress(Full):
            return _whole(source), None
    elif job.centre is None:
        raise _too_large(source, say("map_error.megabytes", size=size_mb, limit=limit_mb))
    job.progress("maps.cropping", 0.03)
    centre = job.centre or _densest(source, radius_m)
    job.progress("maps.cropping", 0.07)
    try:
        return _load_around(job, source, centre, radius_m), centre
    except Full:
        raise UserError(
            say(
                "map_error.part_too_large",
                name=source.name,
                limit=MAX_NODES,
                option=crop_option(centre, radius_m / 2),
            )
        ) from None


def _whole(source: OsmFile) -> Elements:
    source.scan(elements := Elements(MAX_NODES))
    return elements


def _densest(source: OsmFile, radius_m: float) -> Degrees:
    try:
        source.scan(density := StreetDensity(MAX_SEARCHED_NODES))
    except Full:
        raise _too_large(source, say("map_error.points", limit=MAX_SEARCHED_NODES)) from None
    if centre := density.densest(radius_m):
        return centre
    raise UserError(say("map_error.no_roads", name=source.name, only=""))


def _too_large(source: OsmFile, reason: str) -> UserError:
    """It offers a centre from the start of the file, so that the refusal does not wait for the rest."""
    sample = Elements(_SAMPLE_NODES)
    with contextlib.suppress(Full):
        source.scan(sample, "n")
    option = crop_option(busiest(np.array(list(sample.nodes.values())))) if sample.nodes else "--centre"
    return UserError(say("map_error.too_large", name=source.name, reason=reason, option=option))


def _load_around(job: Job, source: OsmFile, centre: Degrees, radius_m: float) -> Elements:
    """In several passes, so that memory does not grow with the file and its order does not matter."""
    reach = (radius_m + _FRINGE_M) / DEGREE_M
    part = _Part(MAX_NODES, centre=centre, reach=(reach, reach / math.cos(math.radians(centre[0]))))
    source.scan(part)
    for kind in "" if part.in_order else "wr":
        source.scan(part, kind)
    job.progress("maps.cropping", 0.12)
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
    in_order: bool = True
    """Whether all the nodes came first, then the ways and then the relations."""
    _stage: int = 0

    def _enter(self, stage: int) -> None:
        self.in_order, self._stage = self.in_order and stage >= self._stage, stage

    def add_node(self, node: int, latitude: float, longitude: float) -> None:
        self._enter(0)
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
        self._enter(1)
        if not self.nodes.keys().isdisjoint(nodes) if self.wanted is None else way in self.wanted:
            super().add_way(way, nodes, tags)

    def add_relation(
        self, relation: int, members: list[tuple[int, str]], tags: Iterable[tuple[str, str]]
    ) -> None:
        self._enter(2)
        if any(way in self.ways for way, _ in members):
            super().add_relation(relation, members, tags)

    def add_restriction(self, members: list[Member], tags: Tags) -> None:
        self._enter(2)
        if any(kind == "w" and way in self.ways for kind, way, _ in members):
            super().add_restriction(members, tags)
