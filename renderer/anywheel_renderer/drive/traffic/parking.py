"""Where the parked cars stand: astride the kerbs of built-up streets, wherever there is room."""

import math
from collections.abc import Iterable

import numpy as np
import shapely

from anywheel_renderer.drive.signal_posts import as_obstacles, signal_posts
from anywheel_renderer.drive.traffic.state import VEHICLE
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import SignalPlan
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, SALOON, SMALL_CAR, VAN, WHEELBASE_M, WIDTH_M
from anywheel_renderer.world.world import World

LANE_CLEAR_M = 1.5
"""From any line that is driven to the nearest parked car."""
JUNCTION_CLEAR_M = 8.0
"""Along the road, from the end of a lane, a crossing or a stop line."""
REACH_M = 1.9
"""No car stands further than this beyond the edge of the lanes."""
_FOOTWAY_M = 0.7  # of free pavement, left beside each car
_PASSING_M = 0.35  # from the middle of a footpath
_SPARE_M = 0.05
_BAY_M = 5.7
_SHARES = {SMALL_CAR: 0.48, SALOON: 0.42, VAN: 0.1}
_TAKEN = (0.0, 0.3, 0.45, 0.6, 0.8, 0.0)  # the share of the bays, by the road's rank
_FASTEST_KMH = 60.0
_TIGHTEST_BEND_M = 45.0  # a bus cuts into the side of a tighter one
_STEP_M = 0.25  # a wheel may stand this far above or below the road
_HEADROOM_M = 2.6
_BUSH_M = 0.45  # the room round a plant that is no obstacle
_STREAM = 0x9A2C  # keeps these random numbers apart from others of the same seed


def parked_cars(world: World, seed: int) -> Array:
    """Rows of `VEHICLE`, whose ids are their indices."""
    random = np.random.default_rng([seed, _STREAM])
    network, plan = world.network, SignalPlan(world.network)
    bays = [_bays(network, number, s, random) for number, s in enumerate(_keep_clear(network, plan))]
    cars = np.concatenate(bays)
    if len(cars):
        cars = _standing(cars, world.ground)
        cars = cars[_has_room(cars, world, plan)]
    cars["id"] = np.arange(len(cars))
    cars["colour"] = random.integers(256, size=len(cars))
    cars["rolled_m"] = random.uniform(0, 2, len(cars))
    cars["steer"] = 0.0
    cars.flags.writeable = False
    return cars


def outlines(cars: Array, margin_m: float = 0.0) -> Array:
    """The footprints of rows of `VEHICLE`, as polygons."""
    along = np.outer(LENGTH_M[cars["kind"]] / 2 + margin_m, (1, -1, -1, 1))
    left = np.outer(WIDTH_M[cars["kind"]] / 2 + margin_m, (1, 1, -1, -1))
    return np.asarray(shapely.polygons(_spots(cars, along, left)))


def _spots(cars: Array, along: Array, left: Array) -> Array:
    """From (n, k) metres in each car's frame to (n, k, 2) on the map."""
    cos, sin = np.cos(cars["yaw"])[:, None], np.sin(cars["yaw"])[:, None]
    x, y = cars["x"][:, None], cars["y"][:, None]
    return np.stack([x + along * cos - left * sin, y + along * sin + left * cos], axis=-1)


def _keep_clear(network: RoadNetwork, plan: SignalPlan) -> list[list[float]]:
    """For each road, the stations near which nobody parks."""
    stations: list[list[float]] = [[] for _ in network.roads]
    for crossing in network.crossings:
        stations[crossing.road].append(crossing.s_m)
    for line in plan.lines:
        stations[line.road].append(line.s_m)
    return stations


def _bays(network: RoadNetwork, number: int, keep_clear: list[float], random: np.random.Generator) -> Array:
    """The cars of one road, before a look at the ground. For now `steer` is the side of the pavement."""
    road = network.roads[number]
    lanes = [*network.lanes_of(number, True), *network.lanes_of(number, False)]
    ends = np.sort([(network.lanes[i].start_m, network.lanes[i].end_m) for i in lanes]).reshape(-1, 2)
    margin_m = JUNCTION_CLEAR_M + LENGTH_M[VAN] / 2
    s = np.arange(
        ends[:, 0].max(initial=0) + margin_m, ends[:, 1].min(initial=road.length) - margin_m, _BAY_M
    )
    if not (len(s) and lanes) or road.roundabout or road.structure != "ground":
        return np.zeros(0, VEHICLE)
    s = s[(np.abs(s[:, None] - keep_clear) >= margin_m).all(axis=1) & _is_calm(road, s)]
    s, side = np.tile(s, 2), np.repeat((1, -1), len(s))
    taken = random.random(len(s)) < _TAKEN[road.rank]
    s, side = s[taken], side[taken]

    cars = np.zeros(len(s), VEHICLE)
    cars["kind"] = kind = random.choice(list(_SHARES), len(s), p=list(_SHARES.values()))
    s = s + random.uniform(-0.5, 0.5, len(s)) * (LENGTH_M[VAN] - LENGTH_M[kind])
    middle, outward = road.line(s), road.line(s, side) - road.line(s)
    outermost_m = np.max([((network.lane_line(i, s) - middle) * outward).sum(axis=1) for i in lanes], axis=0)
    far_side_m = outermost_m + LANE_CLEAR_M + _SPARE_M + WIDTH_M[kind]
    cars["x"], cars["y"], cars["z"] = road.line(s, side * (far_side_m - WIDTH_M[kind] / 2)).T
    against = (side == (-1 if road.left_hand else 1)) & (not road.one_way)
    yaw = np.interp(s, road.stations, road.headings) + math.pi * against
    cars["yaw"] = (yaw + random.uniform(-0.012, 0.012, len(s)) + math.pi) % math.tau - math.pi
    cars["steer"] = np.where(against, -side, side)
    fitting: Array = cars[far_side_m <= np.interp(s, road.stations, road.widths) / 2 + REACH_M]
    return fitting


def _is_calm(road: Road, s: Array) -> Array:
    """Whether the road is slow and nearly straight there."""
    before, after = (np.interp(s + way * _BAY_M, road.stations, road.headings) for way in (-1, 1))
    calm: Array = (np.abs(after - before) < 2 * _BAY_M / _TIGHTEST_BEND_M) & (
        road.limits_kmh(s) <= _FASTEST_KMH
    )
    return calm


def _standing(cars: Array, ground: Ground) -> Array:
    """Those with paving under every wheel and pavement beside them, set down on it."""
    wheelbase_m, track_m = WHEELBASE_M[cars["kind"]], WIDTH_M[cars["kind"]] - 0.2
    along = np.outer(wheelbase_m / 2, (1, 1, -1, -1, 1, -1))
    footway_m = cars["steer"] * (WIDTH_M[cars["kind"]] / 2 + _FOOTWAY_M)
    left = np.column_stack([np.outer(track_m / 2, (1, -1, 1, -1)), footway_m, footway_m])
    heights, surfaces = paving_at(ground, _spots(cars, along, left).reshape(-1, 2), cars["z"].repeat(6))
    heights, surfaces = heights.reshape(-1, 6)[:, :4], surfaces.reshape(-1, 6)
    fits = (surfaces[:, :4] <= Surface.PAVEMENT).all(axis=1) & (surfaces[:, 4:] == Surface.PAVEMENT).all(
        axis=1
    )
    standing: Array = cars[fits]
    heights = heights[fits]
    standing["z"] = heights.mean(axis=1)
    standing["pitch"] = np.arctan(heights @ (-0.5, -0.5, 0.5, 0.5) / wheelbase_m[fits])
    standing["roll"] = np.arctan(heights @ (0.5, -0.5, 0.5, -0.5) / track_m[fits])
    return standing


def paving_at(ground: Ground, spots: Array, near_z: Array) -> tuple[Array, Array]:
    """The height and surface of the top paving near a height, or else grass.

    `Ground.under` would do, but it would first index the whole town, which takes seconds.
    """
    flat = ground.paving[:, :, :2]
    boxes = shapely.box(*flat.min(axis=1).T, *flat.max(axis=1).T)
    triangle, spot = shapely.STRtree(shapely.points(spots)).query(boxes)
    corners = ground.paving[triangle]
    a = corners[:, :, :2] - spots[spot, None]
    b, c = np.roll(a, -1, axis=1), np.roll(a, -2, axis=1)
    weights = b[..., 0] * c[..., 1] - b[..., 1] * c[..., 0]
    total = weights.sum(axis=1)
    z = (weights * corners[:, :, 2]).sum(axis=1) / np.maximum(total, 1e-9)
    hits = np.flatnonzero((weights >= 0).all(axis=1) & (total > 1e-9) & (np.abs(z - near_z[spot]) < _STEP_M))
    hits = hits[np.lexsort((-z[hits], spot[hits]))]
    found, top = np.unique(spot[hits], return_index=True)
    heights, surfaces = near_z.copy(), np.full(len(spots), int(Surface.GRASS))
    heights[found], surfaces[found] = z[hits[top]], ground.surfaces[triangle[hits[top]]]
    return heights, surfaces


def _has_room(cars: Array, world: World, plan: SignalPlan) -> Array:
    """Whether each is clear of what is driven or walked, of walls, poles and plants, and of the rest."""
    bodies = outlines(cars)
    index, free = shapely.STRtree(bodies), np.ones(len(cars), bool)

    def keep_from(shapes: Array, distance_m: float | Array, low_z: Array, high_z: Array) -> None:
        shape, car = index.query(shapes, "dwithin", distance_m)
        z = cars["z"][car]
        free[car[(low_z[shape] < z + _HEADROOM_M) & (high_z[shape] > z + _STEP_M)]] = False

    steps = _driven_steps(world)
    keep_from(shapely.linestrings(steps), LANE_CLEAR_M, steps[:, 0, 2], steps[:, 0, 2] + _HEADROOM_M)
    steps = _steps(np.array(path) for path in world.network.footpaths)
    keep_from(shapely.linestrings(steps), _PASSING_M, steps[:, 0, 2], steps[:, 0, 2] + _HEADROOM_M)
    areas, radii_m, z = _junction_areas(world.network)
    keep_from(areas, radii_m + LANE_CLEAR_M, z, z + _HEADROOM_M)
    boxes = world.obstacles.boxes
    places = np.zeros(len(boxes), VEHICLE)
    places["x"], places["y"], places["yaw"] = boxes[:, [0, 1, 6]].T
    corners = _spots(places, np.outer(boxes[:, 3], (1, -1, -1, 1)), np.outer(boxes[:, 4], (1, 1, -1, -1)))
    keep_from(shapely.polygons(corners), _FOOTWAY_M, boxes[:, 2] - boxes[:, 5], boxes[:, 2] + boxes[:, 5])
    posts = np.concatenate([world.obstacles.posts, as_obstacles(signal_posts(world, plan))])
    keep_from(shapely.points(posts[:, :2]), posts[:, 3] + 0.3, posts[:, 2], posts[:, 2] + posts[:, 4])
    for rows in (world.obstacles.cones, *world.plants.values()):
        keep_from(shapely.points(rows[:, :2]), _BUSH_M, rows[:, 2], rows[:, 2] + _HEADROOM_M)
    later, earlier = index.query(bodies, "dwithin", 0.3)
    free[later[(earlier < later) & free[earlier]]] = False
    return free


def _driven_steps(world: World) -> Array:
    """(n, 2, 3): the middle of every lane and of the autopilot's way, in short straight pieces."""
    network, route = world.network, world.route
    lines = [network.lane_line(i, network.roads[lane.road].stations) for i, lane in enumerate(network.lanes)]
    lines.append(
        route.line(route.stations, np.array([route.lane_offset(s) for s in route.stations.tolist()]))
    )
    return _steps(lines)


def _steps(lines: Iterable[Array]) -> Array:
    return np.concatenate([np.zeros((0, 2, 3)), *(np.stack([line[:-1], line[1:]], axis=1) for line in lines)])


def _junction_areas(network: RoadNetwork) -> tuple[Array, Array, Array]:
    """Shapes, how far round each the cars drive, and their heights."""
    areas, radii_m, heights = [], [], []
    for junction in network.junctions:
        ends = {(way.source, network.lanes[way.source].end_m) for way in junction.connections}
        ends |= {(way.target, network.lanes[way.target].start_m) for way in junction.connections}
        poses = [network.lane_pose(*end) for end in ends]
        corners = np.array([junction.centre[:2], *((pose.x, pose.y) for pose in poses)])
        areas.append(shapely.multipoints(corners))
        radii_m.append(0.0)
        heights.append(junction.centre[2])
    for circle in network.turning_circles:
        areas.append(shapely.Point(circle.centre[:2]))
        radii_m.append(circle.radius_m + circle.lead_in_m)
        heights.append(circle.centre[2])
    return shapely.convex_hull(np.array(areas, object)), np.array(radii_m), np.array(heights)
