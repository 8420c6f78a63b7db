import math
from itertools import pairwise

import numpy as np
import pytest
import shapely

from anywheel_renderer.geometry.transforms import pose_matrix
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.town.build import build
from anywheel_renderer.world.maps.town.land import open_site
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.paving.design import HEADROOM_M, StreetDesign
from anywheel_renderer.world.paving.paint import Lighting, Marking, lane_marking
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.road import Pose
from tests.rigs.osm import OsmMap, square

BRIDGE_Y, TUNNEL_Y, RIVER_Y = 0, 60, -150


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """High Street runs north through a junction, over a river, under a bridge and over a tunnel."""
    town = OsmMap()
    high_street = {"highway": "secondary", "lanes": 2}
    town.road((0, -300), (0, -260), (0, -220), (0, RIVER_Y - 15), **high_street)
    town.road((0, RIVER_Y - 15), (0, RIVER_Y + 15), bridge="yes", layer=1, **high_street)
    town.road((0, RIVER_Y + 15), (0, 140), **high_street)
    town.area(
        (-60, RIVER_Y - 10), (60, RIVER_Y - 10), (60, RIVER_Y + 10), (-60, RIVER_Y + 10), natural="water"
    )
    for y, tags in ((BRIDGE_Y, {"bridge": "yes", "layer": 1}), (TUNNEL_Y, {"tunnel": "yes", "layer": -1})):
        town.road((-160, y), (-45, y), **high_street)
        town.road((-45, y), (45, y), **high_street, **tags)
        town.road((45, y), (160, y), **high_street)
    town.road((160, BRIDGE_Y), (160, TUNNEL_Y), (160, 140), (0, 140))
    town.road((-160, TUNNEL_Y), (-160, BRIDGE_Y), (-160, -260))
    town.road((-160, -260), (0, -260), lanes=2)
    town.road((0, -260), (88, -260), oneway="yes", lanes=3)
    ring = [
        (round(100 - 12 * math.cos(a), 3), round(-260 - 12 * math.sin(a), 3))
        for a in np.arange(12) * math.tau / 12
    ]
    town.road(*ring, ring[0], junction="roundabout")
    town.road(ring[6], (160, -260), (160, BRIDGE_Y))
    town.node((0, -220), highway="crossing", crossing="zebra")
    town.area(*square(20, -240, 8), building="school")
    return town.job(tmp_path_factory.mktemp("paving"))


@pytest.fixture(scope="module")
def world(town):
    return build(town)


@pytest.fixture(scope="module")
def car():
    return load_car("hatch")


def surface(world, x, y, z=1.0):
    return Surface(world.ground.under(x, y, z)[4])


def marking_at(world, x, y):
    mesh = world.layers["paving"]
    found = np.flatnonzero(shapely.contains_xy(shapely.polygons(mesh.positions[..., :2]), x, y))
    lowest = found[mesh.positions[found, 0, 2].argmin()]
    return int(mesh.vertices["colour"][lowest, 0, 3])


def drive(world, car, pose, seconds, speed_mps=18.0):
    """Straight ahead. Returns the last state, and the positions of the car and its chase camera."""
    simulation = Simulation(world.ground, world.obstacles, [(car, pose)])
    simulation.place(0, pose, speed_mps)
    camera, path, eyes = ChaseCamera(world, car.body.length_m), [], []
    for _ in range(round(seconds * 20)):
        state = simulation.cars[0].state()
        for _ in range(STEP_HZ // 20):
            simulation.step([Controls(throttle=0.7 * (state.speed_mps < speed_mps))])
        path.append(state.position)
        eyes.append(camera.follow(pose_matrix(state.position, state.orientation), state, 0.05, 1.8).position)
    return state, np.array(path), np.array(eyes)


def test_the_ground_is_covered_once_and_without_gaps(town):
    town_map = read_town(town)
    site = open_site(town, town_map)
    site.network, site.route = plan_network(town, town_map)
    design = StreetDesign([building.shape for building in town_map.buildings], site.route)
    footprint = pave(site, site.network, streets=design)
    world = site.finish({"start": 0.0})
    corners = world.layers["paving"].positions.astype(float)
    window = shapely.box(-170, -320, 180, -100)
    pieces = shapely.intersection(shapely.polygons(corners[..., :2]), window)
    covered = shapely.union_all(footprint.covered) & window
    assert shapely.area(pieces).sum() == pytest.approx(covered.area, abs=0.2)
    assert (shapely.union_all(pieces) ^ covered).area < 0.2


def test_the_whole_width_of_the_tour_is_asphalt(world):
    s = np.arange(0, world.route.length, 1.5)
    for offset in (-1.3, 0, 1.3):
        for x, y, z in world.route.line(s, offset).tolist():
            height, *_, found = world.ground.under(x, y, z + 1)
            assert (found, height) == (Surface.ASPHALT, pytest.approx(z, abs=0.15)), (x, y)


def test_lines_suit_the_lanes_and_stop_short_of_a_junction(world):
    assert marking_at(world, 1.1, -240) == lane_marking(1, 1)
    assert marking_at(world, 40, -259.3) == lane_marking(0, 3)
    assert marking_at(world, 1.1, -220) == Marking.ZEBRA
    assert marking_at(world, 4.5, -259.3) == Marking.NONE


def test_a_street_has_pavements_among_buildings_and_gravel_elsewhere(world):
    assert {surface(world, x, -235) for x in np.arange(0, 8, 0.3)} >= {Surface.ASPHALT, Surface.PAVEMENT}
    beside = {surface(world, x, -130) for x in np.arange(160, 168, 0.3)}
    assert Surface.GRAVEL in beside
    assert Surface.PAVEMENT not in beside


def test_a_roundabout_keeps_its_island(world):
    assert surface(world, 100, -260) is not Surface.ASPHALT
    assert surface(world, 100, -272) is Surface.ASPHALT


def test_no_post_stands_on_asphalt(world):
    posts = world.obstacles.posts[np.abs(world.obstacles.posts[:, :2]).max(axis=1) < 320]
    assert (np.isclose(posts[:, 3], 0.12)).any(), "there are lamps"
    assert all(
        surface(world, x, y) is not Surface.ASPHALT or z < -2
        for x, y, z in posts[:, :3].tolist()
        if world.ground.under(x, y, 1)[0] > -1
    )


def test_a_tunnel_is_lit_by_lamps_and_not_by_the_shade_above_it(world):
    assert marking_at(world, 20, TUNNEL_Y + 1.1) == Lighting.LAMPS + lane_marking(1, 1)


@pytest.mark.parametrize(
    ("pose", "lowest_m", "highest_m"),
    [
        pytest.param(Pose(-140, BRIDGE_Y - 1.6, 0, 0), 0, 5.6, id="over a bridge"),
        pytest.param(Pose(1.6, -120, 0, math.pi / 2), 0, 0, id="under a bridge and over a tunnel"),
        pytest.param(Pose(-140, TUNNEL_Y - 1.6, 0, 0), -5.6, 0, id="through a tunnel"),
    ],
)
def test_a_car_and_its_camera_keep_to_their_level(world, car, pose, lowest_m, highest_m):
    state, path, eyes = drive(world, car, pose, seconds=10, speed_mps=24)
    assert math.dist(path[0], path[-1]) > 215
    assert (state.collisions, state.off_road) == (0, False)
    assert (path[:, 2].min(), path[:, 2].max()) == pytest.approx((lowest_m, highest_m), abs=0.7)
    assert (eyes[:, 2] - path[:, 2]).max() < HEADROOM_M - 1
    assert max(abs(b - a) for a, b in pairwise(eyes[:, 2])) < 0.3


@pytest.mark.parametrize(
    "pose",
    [
        pytest.param(Pose(-10, BRIDGE_Y, 5.6, 0.9), id="bridge"),
        pytest.param(Pose(-10, TUNNEL_Y, -5.6, 0.9), id="tunnel"),
        pytest.param(Pose(0, RIVER_Y - 6, 0, 0.6), id="level bridge"),
    ],
)
def test_walls_hold_a_car_that_leaves_its_lane(world, car, pose):
    state, path, _ = drive(world, car, pose, seconds=1.0, speed_mps=14)
    assert state.collisions >= 1
    assert np.abs(path[:, 2] - pose.z).max() < 0.7


def test_a_camera_backed_against_a_tunnel_wall_stays_under_the_ceiling(world, car):
    _, path, eyes = drive(world, car, Pose(20, TUNNEL_Y - 1, -5.6, math.pi / 2), seconds=0.5, speed_mps=0)
    assert (eyes[:, 2] - path[:, 2]).max() < HEADROOM_M - 0.3
