"""Where vehicles may appear and vanish, and how they keep away from queues."""

import random
from dataclasses import replace

import numpy as np
import pytest

from anywheel_renderer.drive.traffic.population import Population
from anywheel_renderer.drive.traffic.sight import Sight
from anywheel_renderer.drive.traffic.ways import find_ways
from anywheel_renderer.world.obstacles import Obstacles
from tests.rigs.bare_streets import BareStreets, crossroads, ring, street


def player(x, y):
    return np.array([[x, y, 0.0, 0.0, 2.2, 0.9]])


def walls(*spans, x=100.0, height_m=10.0):
    """Across the line of sight, each from one y to another."""
    rows = [(x, (a + b) / 2, height_m / 2, 0.1, (b - a) / 2, height_m / 2, 0.0) for a, b in spans]
    return Obstacles(boxes=np.reshape(rows, (-1, 7)))


@pytest.mark.parametrize(
    ("obstacles", "hidden"),
    [
        (walls((-20, 20)), True),
        (walls((-20, 1), (1, 20)), True),
        (walls((-20, 1), (2, 20)), False),
        (walls((-3, 3)), False),
        (walls((-20, 20), x=210.0), False),
        (walls((-20, 20), x=-50.0), False),
        (walls((-20, 20), height_m=3.0), False),
        (walls(), False),
    ],
    ids=["wall", "two walls", "gap", "narrow", "beyond", "behind", "low", "none"],
)
def test_a_spot_is_hidden_only_if_all_of_it_is_covered(obstacles, hidden):
    assert Sight(obstacles).hidden(np.array([[200.0, 0.0, 0.0]]), player(0, 0), 60.0).tolist() == [hidden]


def test_at_the_end_of_a_road_it_waits_while_a_player_is_near():
    bare = BareStreets([street((0, 500), (100, 500), (0, 1), lanes=1, one_way=True), ring(300)])
    bare.streets.open[:] = True
    population, row = Population(bare.flow, 0, 0, random.Random(1)), bare.add(50, 500)
    for _ in bare.run(50, watch=False):
        population.renew(player(100, 400))
    assert bare.cars["present"][row] and bare.cars["stood_s"][row] > 35
    population.renew(player(100, 300))
    assert not bare.cars["present"][row]


def test_a_lane_that_ends_beside_one_that_goes_on_is_no_way_off_the_map(monkeypatch):
    def one_ends(world):
        ways = find_ways(world)
        ways[1].exits.clear()
        return ways

    monkeypatch.setattr("anywheel_renderer.drive.traffic.streets.find_ways", one_ends)
    monkeypatch.setattr("anywheel_renderer.drive.traffic.streets.Streets._peters_out", lambda *_: True)
    streets = BareStreets([replace(ring(300), width_m=7.0, lanes=2, points=ring(300).outline[0])]).streets
    assert streets.open.tolist() == [True, False] and not len(streets.ends)


def test_drivers_avoid_a_street_in_which_a_queue_has_been_standing():
    bare = BareStreets(crossroads())
    streets, router = bare.streets, bare.fleet.router
    start, ahead = (np.abs(streets.points[:-1, :2] - (x, -1.65)).sum(axis=1).argmin() for x in (-30, 30))

    def straight_on():
        return sum(ahead in router.path(0, start, 99, streets.open, touring=False) for _ in range(100))

    assert straight_on() > 40
    for _ in range(100):
        router.queues.count(ahead + 7 * np.arange(12), np.zeros(0, int), 2)
    assert straight_on() < 5
