"""The lanes that a tour can take, each from one junction to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.network import Street
from anywheel_renderer.world.maps.town.street_graph import Leg, Segment, chains, legs_from

_SIGHT_M = 5.0  # a lane's direction at a junction is taken over this much of it


@dataclass
class Lane:
    streets: list[int]
    start: int
    end: int
    from_dead_end: bool
    to_dead_end: bool
    rank: int
    line: Array
    """The street's centre line, as east + i north."""
    stations: Array
    facts: Array
    """At each point: the height, the street's width, its number of lanes and its limit in km/h."""
    opposite: int | None = None
    """The lane that runs the other way."""

    def __post_init__(self) -> None:
        self.length_m = float(self.stations[-1])
        first, last = self.at(np.array([_SIGHT_M, self.length_m - _SIGHT_M]))
        self.entry = complex(np.exp(1j * np.angle(first - self.line[0])))
        self.exit = complex(np.exp(1j * np.angle(self.line[-1] - last)))

    def at(self, s: Array) -> Array:
        points: Array = np.interp(s, self.stations, self.line)
        return points

    def is_level(self, s: float, reach_m: float) -> bool:
        return not np.interp([s - reach_m, s, s + reach_m], self.stations, self.facts[:, 0]).any()


def find_lanes(segments: Sequence[Segment], streets: Sequence[Street], *, lawful: bool) -> list[Lane]:
    """`streets` are `segments` with heights. If not `lawful`, one-way streets are taken both ways."""
    legs = legs_from(segments)
    lanes: list[Lane] = []
    for chain in chains(len(segments), (two for two in legs.values() if len(two) == 2)):
        ways = [
            run
            for run in (chain, [(i, not ahead) for i, ahead in reversed(chain)])
            if not lawful or all(ahead or segments[i].way.lanes_back for i, ahead in run)
        ]
        lanes += [_lane(run, streets, legs) for run in ways]
        if len(ways) == 2:
            lanes[-1].opposite, lanes[-2].opposite = len(lanes) - 2, len(lanes) - 1
    return lanes


def _lane(run: list[Leg], streets: Sequence[Street], legs: dict[int, list[Leg]]) -> Lane:
    points, facts = [], []
    for i, ahead in run:
        road = streets[i].road
        points.append(road.points if ahead else road.points[::-1])
        facts += [(road.widths[0], road.lanes, streets[i].way.limit_kmh)] * len(road.points)
    xyz = np.vstack(points)
    line = xyz[:, 0] + 1j * xyz[:, 1]
    first, last = streets[run[0][0]], streets[run[-1][0]]
    start, end = first.start if run[0][1] else first.end, last.end if run[-1][1] else last.start
    return Lane(
        [i for i, _ in run],
        start,
        end,
        len(legs[start]) == 1,
        len(legs[end]) == 1,
        max(streets[i].way.rank for i, _ in run),
        line,
        np.concatenate([[0.0], np.cumsum(np.abs(np.diff(line)))]),
        np.column_stack([xyz[:, 2], facts]),
    )
