"""How much of a map is read, and the refusal that says how to crop a larger one."""

import contextlib
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from anywheel_protocol.errors import UserError
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.projection import Projection
from anywheel_renderer.world.maps.town.osm.elements import Degrees, Elements, Full
from anywheel_renderer.world.maps.town.osm.extent import Box, around, busiest
from anywheel_renderer.world.maps.town.osm.source import Source

MAX_FILE_MB = {"pbf": 10, "gz": 20, "bz2": 15, "xml": 200}
"""A larger file is read only around a centre."""
MAX_NODES = 1_000_000
MAX_AREA_KM2 = 36
MAX_SIDE_KM = 12
MIN_RADIUS_M, DEFAULT_RADIUS_M, MAX_RADIUS_M = 50, 800, 3000

_SLOW_SHARE = 0.15
"""A file of this share of the limit takes seconds to read."""
_SAMPLE_NODES = 20_000
_FRINGE_M = 500
"""Read beyond the radius, for ways that cross the kept part with no node in it."""
_DEGREE_M = 110_500


def crop_option(centre: Degrees, radius_m: float = DEFAULT_RADIUS_M) -> str:
    return f"--centre {centre[0]:.5f},{centre[1]:.5f} --radius {radius_m:.0f}"


def check_area(source: Source, box: Box, centre: Degrees) -> None:
    width_km, height_km = max(box[2] - box[0], 0) / 1000, max(box[3] - box[1], 0) / 1000
    if width_km * height_km > MAX_AREA_KM2 or max(width_km, height_km) > MAX_SIDE_KM:
        raise _too_large(
            f"{source.name} covers {width_km:.1f} by {height_km:.1f} km, and the limit is"
            f" {MAX_AREA_KM2} square km, or {MAX_SIDE_KM} km on a side.",
            centre,
        )


def is_oversize(source: Source, share: float = 1.0) -> bool:
    return source.size_bytes > share * MAX_FILE_MB[source.format] * 1e6


def load(job: Job, source: Source, radius_m: float) -> Elements:
    """The whole file if it is within the limits, or else the part around the job's centre."""
    if job.centre is None and is_oversize(source, _SLOW_SHARE):
        _check_by_its_start(source, cropping=job.radius_m is not None)
    if job.centre is None or not is_oversize(source):
        elements = Elements(MAX_NODES)
        with contextlib.suppress(Full):
            source.scan(elements)
            return elements
        if job.centre is None:
            raise _too_large(
                f"{source.name} has more than the limit of {MAX_NODES:,} points.", _hub(elements)
            )
        del elements
    try:
        return _load_around(job, source, job.centre, radius_m)
    except Full:
        raise UserError(
            f"That part of {source.name} has more than the limit of {MAX_NODES:,} points."
            f" Keep less, for example with: {crop_option(job.centre, radius_m / 2)}"
        ) from None


def _check_by_its_start(source: Source, cropping: bool) -> None:
    """So that a refusal does not wait for the whole file."""
    sample = Elements(_SAMPLE_NODES)
    with contextlib.suppress(Full):
        source.scan(sample, "n")
    if not sample.nodes:
        return
    hub = _hub(sample)
    if is_oversize(source):
        size_mb, limit_mb = math.ceil(source.size_bytes / 1e6), MAX_FILE_MB[source.format]
        raise _too_large(f"{source.name} is {size_mb} MB, and the limit is {limit_mb} MB.", hub)
    if sample.corners and not cropping:
        check_area(source, around(Projection(*hub).to_metres(np.array(sample.corners))), hub)


def _hub(elements: Elements) -> Degrees:
    return busiest(np.array(list(elements.nodes.values())))


def _too_large(reason: str, centre: Degrees) -> UserError:
    return UserError(f"{reason} Keep a part of it, for example with: {crop_option(centre)}")


def _load_around(job: Job, source: Source, centre: Degrees, radius_m: float) -> Elements:
    """One kind at a time, so that memory does not grow with the file and its order does not matter."""
    reach = (radius_m + _FRINGE_M) / _DEGREE_M
    part = _Part(MAX_NODES, centre=centre, reach=(reach, reach / math.cos(math.radians(centre[0]))))
    for kind, share in (("n", 0.06), ("w", 0.1), ("r", 0.11)):
        source.scan(part, kind)
        job.progress("maps.reading", share)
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
