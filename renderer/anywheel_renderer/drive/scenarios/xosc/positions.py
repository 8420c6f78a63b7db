"""The kinds of position, and routes."""

import cmath
import math
from collections.abc import Callable

import numpy as np

from anywheel_renderer.drive.scenarios.actor import ScenarioActor, locate
from anywheel_renderer.drive.scenarios.model import Spot
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.xosc.context import Context, route_of
from anywheel_renderer.drive.scenarios.xosc.lanes import Itinerary, Lanes, Way, Whereabouts
from anywheel_renderer.drive.scenarios.xosc.node import Node
from anywheel_renderer.world.maps.opendrive.stretches import Stretch

Finder = Callable[[Run, Itinerary], Spot]
"""Given a route, it finds a spot whose way keeps to that."""


def read_position(node: Node, context: Context) -> Finder:
    """From a <Position>, or from another element that holds one kind of position."""
    node = node.choice
    find = node.reader(_POSITIONS)(node, context)
    if (orientation := node.find("Orientation")) is None:
        return find
    heading = orientation.number("h", 0.0)
    relative = orientation.word("type", ("relative", "absolute"), "absolute") == "relative"

    def turned(run: Run, route: Itinerary) -> Spot:
        spot = find(run, route)
        return spot._replace(turn=spot.turn + heading) if relative else _facing(spot, heading)

    return turned


def point_of(spot: Spot) -> complex:
    x, y, _ = spot.way.to_world(spot.s_m, spot.offset_m)
    return complex(x, y)


def whereabouts_of(spot: Spot, lanes: Lanes) -> Whereabouts:
    assert isinstance(spot.way, Way)
    return lanes.on_way(spot.way, spot.s_m, point_of(spot))


def placed(run: Run, node: Node, name: str) -> ScenarioActor:
    if not run.actors[name].placements:
        raise node.fault("not_placed_yet", name=name)
    return run.actors[name]


def beside(lane: int, leftward: int) -> int:
    """The id of the lane that is so many further to the left of the road. There is no lane 0."""
    place = lane - (lane > 0) + leftward
    return place + (place >= 0)


def lane_spot(
    node: Node, lanes: Lanes, stretch: Stretch, lane: int, s: float, offset: float, route: Itinerary
) -> Spot:
    """`offset` is to the left of the road, whichever way the lane runs."""
    if lane not in stretch.edges:
        raise node.fault("no_lane", road=stretch.road.id, lane=lane, s=round(s), known=sorted(stretch.edges))
    return lanes.spot(stretch, lane, s, route)._replace(
        offset_m=offset if stretch.road.runs_along(lane) else -offset
    )


def read_route(node: Node, context: Context) -> Callable[[Run], tuple[Itinerary, Whereabouts]]:
    """With its first waypoint."""
    if node.flag("closed"):
        raise node.refusal("closed")
    for waypoint in node.all("Waypoint"):
        waypoint.word("routeStrategy", ("shortest", "fastest"), "shortest")
    finders = [read_position(it.need("Position"), context) for it in node.all("Waypoint")]
    node.need("Waypoint")

    def find(run: Run) -> tuple[Itinerary, Whereabouts]:
        stops = [whereabouts_of(finder(run, ()), context.lanes) for finder in finders]
        if (route := context.lanes.route(stops)) is None:
            raise node.fault("no_route")
        return route, stops[0]

    return find


def _facing(spot: Spot, yaw: float) -> Spot:
    return spot._replace(turn=math.remainder(yaw - spot.way.heading(spot.s_m), math.tau))


def _on_road(node: Node, lanes: Lanes) -> tuple[Stretch, float]:
    road, s = node.text("roadId"), node.number("s")
    if road not in lanes.stretches:
        raise node.fault("no_road", road=road, known=", ".join(lanes.stretches))
    if not -0.01 <= s <= (length_m := lanes.stretches[road][-1].s[-1]) + 0.01:
        raise node.fault("off_the_end", road=road, s=s, length=round(length_m, 1))
    return lanes.stretch_at(road, s), s


def _lane(node: Node, context: Context) -> Finder:
    (stretch, s), lane, offset = (
        _on_road(node, context.lanes),
        round(node.number("laneId")),
        node.number("offset", 0.0),
    )
    lane_spot(node, context.lanes, stretch, lane, s, offset, ())
    return lambda _, route: lane_spot(node, context.lanes, stretch, lane, s, offset, route)


def _road(node: Node, context: Context) -> Finder:
    (stretch, s), t = _on_road(node, context.lanes), node.number("t")
    return lambda _, route: context.lanes.spot_at(stretch, s, t, route)


def _at_point(lanes: Lanes, point: complex, z: float | None, yaw: float, route: Itinerary) -> Spot:
    here = lanes.nearest(point, z, yaw)
    way, s_m, *_ = lanes.spot(here.stretch, here.lane, here.s, route)
    return _facing(Spot(way, *locate(way, point, s_m)), yaw)


def _world(node: Node, context: Context) -> Finder:
    point = complex(node.number("x"), node.number("y")) - context.lanes.origin
    z, yaw = node.number("z", 0.0) or None, node.number("h", 0.0)
    return lambda _, route: _at_point(context.lanes, point, z, yaw, route)


def _relative_point(node: Node, context: Context) -> Finder:
    name, shift = context.entity(node), complex(node.number("dx"), node.number("dy"))

    def find(run: Run, route: Itinerary) -> Spot:
        other = placed(run, node, name)
        turn = cmath.rect(1.0, other.yaw if node.tag == "RelativeObjectPosition" else 0.0)
        return _at_point(context.lanes, other.at + shift * turn, other.z, other.yaw, route)

    return find


def _further(lanes: Lanes, here: Whereabouts, metres: float, route: Itinerary) -> tuple[Whereabouts, int]:
    """So far on, the way that s grows. With -1, that is on a road which runs the other way."""
    road, s = here.stretch.road, here.s + metres
    if 0 <= s <= lanes.stretches[road.id][-1].s[-1]:
        return here._replace(stretch=lanes.stretch_at(road.id, s), s=s), 1
    there = whereabouts_of(lanes.spot(here.stretch, here.lane, s, route), lanes)
    return there, 1 if there.lane * here.lane > 0 else -1


def _relative_road(node: Node, context: Context) -> Finder:
    name, ds, dt, lanes = context.entity(node), node.number("ds"), node.number("dt"), context.lanes

    def find(run: Run, route: Itinerary) -> Spot:
        other = placed(run, node, name)
        there, sense = _further(lanes, lanes.whereabouts(other), ds, route_of(run, other))
        return lanes.spot_at(there.stretch, there.s, there.t + sense * dt, route)

    return find


def _relative_lane(node: Node, context: Context) -> Finder:
    name, across, offset = context.entity(node), round(node.number("dLane")), node.number("offset", 0.0)
    along_lane, lanes = "dsLane" in node.attributes, context.lanes
    ds = node.number("dsLane" if along_lane else "ds")

    def find(run: Run, route: Itinerary) -> Spot:
        other = placed(run, node, name)
        here = lanes.whereabouts(other)
        backward = along_lane and not here.stretch.road.runs_along(here.lane)
        there, sense = _further(lanes, here, -ds if backward else ds, route_of(run, other))
        return lane_spot(
            node, lanes, there.stretch, beside(there.lane, sense * across), there.s, sense * offset, route
        )

    return find


def _in_route(node: Node, context: Context) -> Finder:
    find_route, lanes = read_route(node.need("RouteRef", "Route"), context), context.lanes
    place = node.need("InRoutePosition").choice
    if place.tag not in ("FromLaneCoordinates", "FromRoadCoordinates"):
        raise place.refusal()
    by_lane, metres = place.tag == "FromLaneCoordinates", place.number("pathS")
    across, offset = place.number("laneId" if by_lane else "t"), place.number("laneOffset", 0.0)

    def find(run: Run, _: Itinerary) -> Spot:
        route, first = find_route(run)
        way, start_m, *_rest = lanes.spot(first.stretch, first.lane, first.s, route)
        assert isinstance(way, Way)
        steps = np.where(np.diff(way.owners), np.diff(way.stations), np.abs(np.diff(way.file_s)))
        path_s = np.concatenate([[0.0], np.cumsum(steps)])  # along the roads' reference lines
        s_m = np.interp(np.interp(start_m, way.stations, path_s) + metres, path_s, way.stations)
        there = whereabouts_of(Spot(way, float(s_m)), lanes)
        sense = 1 if there.lane * first.lane > 0 else -1
        if by_lane:
            return lane_spot(
                place, lanes, there.stretch, sense * round(across), there.s, sense * offset, route
            )
        return lanes.spot_at(there.stretch, there.s, sense * across, route)

    return find


_POSITIONS: dict[str, Callable[[Node, Context], Finder]] = {
    "LanePosition": _lane,
    "RoadPosition": _road,
    "WorldPosition": _world,
    "RelativeWorldPosition": _relative_point,
    "RelativeObjectPosition": _relative_point,
    "RelativeRoadPosition": _relative_road,
    "RelativeLanePosition": _relative_lane,
    "RoutePosition": _in_route,
}
