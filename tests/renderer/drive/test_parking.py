"""Parked cars stand only where there is room."""

from pathlib import Path

import numpy as np
import pytest
import shapely

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.signal_posts import signal_posts
from anywheel_renderer.drive.traffic.parking import LANE_CLEAR_M, outlines, parked_cars
from anywheel_renderer.drive.worlds import world_for
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.signal_plan import SignalPlan

NUREMBERG = Path(__file__).parents[4] / "shared/data/maps/nuremberg.osm"
SHARED = pytest.mark.skipif(not NUREMBERG.exists(), reason="needs the public maps in ../shared/data/maps")


@pytest.fixture(scope="module", params=["valley", pytest.param(str(NUREMBERG), marks=SHARED, id="nuremberg")])
def town(request):
    world = world_for(DriveSpec(world=request.param), quiet=True)
    return world, parked_cars(world, 1)


def test_the_seed_alone_decides_where_they_stand(valley):
    cars = parked_cars(valley, 1)
    assert cars.tobytes() == parked_cars(valley, 1).tobytes() != parked_cars(valley, 2).tobytes()
    assert cars["id"].tolist() == list(range(len(cars)))


def test_a_world_with_no_pavements_has_none(proving_ground):
    assert len(parked_cars(proving_ground, 1)) == 0


def test_they_line_the_streets_and_face_the_way_of_their_side(town):
    world, cars = town
    assert len(cars) > 50
    for car in cars[::10]:
        road, s, offset = world.network.nearest_road((car["x"], car["y"], car["z"]))
        assert np.cos(road.heading(s) - car["yaw"]) * (1 if road.one_way else -np.sign(offset)) > 0.99
        height, *_, surface = world.ground.under(car["x"], car["y"], 1.0)
        assert surface <= Surface.PAVEMENT
        assert height == pytest.approx(car["z"], abs=0.13)


def test_none_is_in_the_way_of_a_turn_or_on_a_crossing(town):
    world, cars = town
    network, bodies = world.network, shapely.STRtree(outlines(cars))
    turns = [
        shapely.LineString(network.connection_line(it).points) for it in network.connections if it.has_room
    ]
    assert bodies.query(turns, "dwithin", LANE_CLEAR_M).size == 0
    crossings = [shapely.Point(network.roads[it.road].to_world(it.s_m)) for it in network.crossings]
    assert bodies.query(crossings, "dwithin", 6.0).size == 0


def test_none_touches_a_trunk_a_pole_or_another(town):
    world, cars = town
    bodies = shapely.STRtree(outlines(cars))
    assert bodies.query(shapely.points(world.obstacles.posts[:, :2]), "dwithin", 0.3).size == 0
    poles = [shapely.Point(post.foot) for post in signal_posts(world, SignalPlan(world.network))]
    assert bodies.query(np.array(poles, object), "dwithin", 0.3).size == 0
    assert np.equal(*bodies.query(outlines(cars), "intersects")).all()


def test_people_can_walk_past(town):
    world, cars = town
    paths = [shapely.LineString(path) for path in world.network.footpaths]
    assert paths and shapely.STRtree(outlines(cars)).query(paths, "dwithin", 0.3).size == 0
