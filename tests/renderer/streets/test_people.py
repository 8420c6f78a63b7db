"""People in the valley's city, among cars that a test moves by hand."""

import cmath

import numpy as np
import pytest

from anywheel_renderer.drive.people.people import SIGHT_M, People
from anywheel_renderer.drive.people.rows import NOBODY
from anywheel_renderer.drive.people.walkways import Walkways
from anywheel_renderer.drive.traffic.state import VEHICLE
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.valley import plan as city
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, SALOON, WIDTH_M

MIDDLE = complex(city.AVENUES_X[2] + 40, city.STREETS_Y[1] + 40)
NO_CARS = np.zeros(0, VEHICLE)


class Town:
    def __init__(self, world, count=50, seed=1):
        self.plan = SignalPlan(world.network)
        self.people, self.time_s = People(world, self.plan, seed, count), 0.0

    def step(self, player=MIDDLE, cars=NO_CARS):
        self.people.step(self.time_s, np.array([[player.real, player.imag]]), lambda: cars)
        self.time_s += 0.1
        rows = self.people.rows()
        return rows[rows["id"] != NOBODY]


def car(at, yaw, speed_mps, number=-1):
    rows = np.zeros(1, VEHICLE)
    rows["id"], rows["kind"], rows["yaw"], rows["speed_mps"] = number, SALOON, yaw, speed_mps
    rows["x"], rows["y"] = at.real, at.imag
    return rows


def spots(rows):
    return rows["x"] + 1j * rows["y"]


def zebras(network):
    """The middle of each, and the direction of its road."""
    roads = [(network.roads[it.road], it.s_m) for it in network.crossings]
    middles = np.array([complex(*road.to_world(s)[:2]) for road, s in roads])
    return middles, np.exp(1j * np.array([road.heading(s) for road, s in roads]))


def test_they_keep_to_pavements_and_crossings_and_step_out_only_on_green(valley):
    town, (middles, along) = Town(valley), zebras(valley.network)
    in_use, used = town.people.crossings_in_use, set()
    for step in range(1200):
        aspects = town.plan.at(town.time_s).crossings
        rows = town.step()
        before, in_use = in_use, town.people.crossings_in_use
        assert not (in_use & ~before & (aspects == Aspect.RED)).any()
        used |= set(aspects[in_use & ~before].tolist())
        for spot in spots(rows) if step % 10 == 0 else ():
            if valley.ground.under(spot.real, spot.imag, 1.0)[4] != Surface.PAVEMENT:
                local = (spot - middles[in_use]) / along[in_use]
                assert ((abs(local.real) < 1.7) & (abs(local.imag) < 5)).any()
    assert used == {Aspect.DARK, Aspect.GREEN}
    assert len(rows) >= 48 and 30 < np.count_nonzero(rows["speed_mps"]) < len(rows)


def test_they_follow_the_player_and_come_and_go_out_of_sight(valley):
    town, seen, counts = Town(valley), None, []
    for step in range(700):
        player = complex(city.AVENUES_X[0] - 200 + 1.2 * step, city.STREETS_Y[2])
        rows = town.step(player)
        now = dict(zip(rows["id"].tolist(), spots(rows).tolist(), strict=True))
        for number in now.keys() ^ seen.keys() if seen is not None else ():
            assert abs((seen | now)[number] - player) > SIGHT_M
        seen = now
        counts.append(np.count_nonzero(abs(spots(rows) - player) < SIGHT_M))
    assert counts[0] == counts[-1] == 0 and min(counts[280:400]) >= 15


@pytest.mark.parametrize("speed_mps", [2.0, 14.0, 55.0, -6.0])
@pytest.mark.parametrize("skid", [0.0, 1.2])
def test_a_person_leaps_clear_of_any_car_and_the_near_miss_is_counted(valley, speed_mps, skid):
    town = Town(valley, count=1)
    (person,) = town.step()
    for attempt in range(6):
        way, target = cmath.exp(1j * (person["yaw"] + attempt)), complex(person["x"], person["y"])
        yaw, misses = cmath.phase(way * speed_mps) + skid, town.people.near_misses
        at = target - way * (3.0 + abs(speed_mps) * 0.5)
        top = 0.0
        for _ in range(25):
            before = complex(person["x"], person["y"])
            (person,) = town.step(cars=car(at, yaw, speed_mps))
            for share in np.linspace(0, 1, 9):  # as the picture shows it
                shown = before + share * (complex(person["x"], person["y"]) - before)
                local = (shown - at - share * way * abs(speed_mps) * 0.1) * cmath.exp(-1j * yaw)
                assert abs(local.real) > LENGTH_M[SALOON] / 2 or abs(local.imag) > WIDTH_M[SALOON] / 2
            at, top = at + way * abs(speed_mps) * 0.1, max(top, person["leap"])
        assert town.people.near_misses - misses == (top > 0.9)
        for _ in range(40):
            (person,) = town.step()
    assert town.people.near_misses >= 3


def test_a_car_that_keeps_to_the_road_startles_nobody_on_the_pavement(valley):
    town = Town(valley)
    for step in range(300):
        at = complex(city.AVENUES_X[1] + (1.4 * step) % 50 + 17, city.STREETS_Y[1] - 2.25)
        town.step(cars=car(at, 0.0, 14.0))
    assert town.people.near_misses == 0


def test_nobody_steps_out_before_a_car_that_cannot_stop_and_cars_get_their_turn(valley):
    town, (middles, along) = Town(valley, count=300), zebras(valley.network)
    unlit = town.plan.at(0).crossings == Aspect.DARK
    rushing = np.concatenate(
        [car(m - 14 * a, cmath.phase(a), 5.0, 1) for m, a in zip(middles, along, strict=True)]
    )
    rushing["speed_mps"], rushing["z"] = 12.0, 9.0  # overhead, so that nobody leaps
    claimed_s, longest_s = np.zeros(len(unlit)), 0.0
    for step in range(900):
        town.step(cars=rushing if step < 400 else NO_CARS)
        assert step >= 400 or not town.people.crossings_in_use.any()
        claimed_s = (claimed_s + 0.1) * (town.people.crossings_in_use | town.people.crossings_asked) * unlit
        longest_s = max(longest_s, claimed_s.max())
    assert 14 < longest_s < 30


def test_they_walk_alike_with_one_seed_and_otherwise_with_another(valley):
    first, second, other = Town(valley), Town(valley), Town(valley, seed=2)
    for step in range(200):
        cars = car(MIDDLE + 34 + step * 0.5j, np.pi / 2, 5.0)
        assert first.step(MIDDLE + step, cars).tobytes() == second.step(MIDDLE + step, cars).tobytes()
    assert other.step().tobytes() != Town(valley).step().tobytes()


def test_nobody_is_marooned_on_a_roundabout():
    block, island = (
        [(r * np.cos(a), r * np.sin(a), 0.12) for a in np.linspace(0, 6.2, 3 * r)] for r in (40, 6)
    )
    network = RoadNetwork([], footpaths=[[*ring, ring[0]] for ring in (block, island)])
    assert np.abs(Walkways(network, np.zeros((0, 5))).start) == pytest.approx(40)


def test_a_world_without_pavements_has_nobody(proving_ground):
    assert len(Town(proving_ground).step(0j, car(0j, 0.0, 5.0))) == 0
