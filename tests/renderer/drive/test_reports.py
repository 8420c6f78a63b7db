"""What a drive reports of each seat's car."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from anywheel import Drive
from anywheel_protocol import codec
from anywheel_renderer.drive.controllers import Seat
from anywheel_renderer.drive.reporting.lane_ahead import LaneAhead
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.world.network.linking import link_roads
from anywheel_renderer.world.road import Road
from tests.rigs.bare_streets import crossroads


class Watched:
    def __init__(self, world, **options):
        self.drive = Drive(world, **options)
        self.game = DriveGame(self.drive)

    def run(self, seconds, steer=0.0, throttle=0.0, brake=0.0):
        """The first seat's report of each frame, as the hub would read it."""
        reports = []
        for _ in range(round(seconds * 30)):
            self.drive.step(steer, throttle, brake, 1 / 30)
            self.game._state = None
            reports.append(codec.decode_request(codec.encode(self.game.vehicles()[0])))
        return reports

    def roll_at(self, speed_mps):
        self.drive.seated[0].place(self.drive.seated[0].pose, speed_mps)

    def park_ahead(self, metres, lane=0):
        route, here = self.drive.world.route, self.drive.seated[0].pose
        return self.drive.add(Seat(5), route.pose(route.from_world(here.x, here.y)[0] + metres, lane))


def lane_in(roads, x, y, yaw):
    return LaneAhead(SimpleNamespace(network=link_roads(roads), timed=False), (x, y, 0.0), yaw)


def test_speeding_up_and_turning_right_have_their_signs(proving_ground):
    car = Watched(proving_ground)
    first, *_, last = car.run(1.5, throttle=0.5)[15:]
    assert last.surge_mps2 == pytest.approx((last.speed_mps - first.speed_mps) / (29 / 30), rel=0.25)
    assert (last.throttle, last.brake, last.gear) == (0.5, 0, 1) and 1000 < last.rpm < last.redline_rpm
    assert last.pitch_deg < 0
    car.roll_at(15)
    last = car.run(0.8, steer=0.3)[-1]
    assert last.yaw_rate_dps < 0 and last.roll_deg < 0 and last.heading_error_deg < 0
    assert last.sway_mps2 == pytest.approx(last.speed_mps * math.radians(last.yaw_rate_dps), rel=0.15)
    assert math.hypot(last.ax_mps2, last.ay_mps2, last.az_mps2) == pytest.approx(
        math.hypot(last.surge_mps2, last.sway_mps2, last.heave_mps2)
    )
    assert last.lane_offset_m == pytest.approx(car.game.state.seated[0].lane_offset_m, abs=0.01)


def test_being_put_down_is_no_acceleration(proving_ground):
    car = Watched(proving_ground)
    car.run(0.1)
    car.roll_at(30)
    assert max(abs(it.surge_mps2) for it in car.run(0.2)) < 3


@pytest.mark.parametrize("aids", [True, False])
def test_a_lamp_is_lit_only_while_its_aid_works(proving_ground, aids):
    car = Watched(proving_ground, weather="rain", anti_lock=aids, traction_control=aids)
    assert not any(it.abs_active or it.traction_active for it in car.run(0.4, throttle=0.15))
    assert any(it.traction_active for it in car.run(0.7, throttle=1)) == aids
    car.roll_at(20)
    assert not any(it.abs_active for it in car.run(0.3, brake=0.15))
    last = car.run(0.5, brake=1)[-1]
    assert (last.abs_active, last.traction_active) == (aids, False)


def test_the_gap_closes_to_an_impact_which_a_change_of_car_does_not_forget(proving_ground):
    car = Watched(proving_ground)
    car.park_ahead(12, lane=1)
    assert car.run(0.2)[-1].gap_ahead_m is None
    car.park_ahead(20)
    standing = car.run(0.2)[-1]
    assert standing.gap_ahead_m == pytest.approx(20 - car.drive.car.body.length_m, abs=0.1)
    car.roll_at(12)
    reports = car.run(2)
    gaps = [it.gap_ahead_m for it in reports if not it.impacts]
    assert np.diff(gaps) == pytest.approx(-0.4, abs=0.06) and gaps[-1] < 0.6
    assert reports[-1].impacts >= 1 and max(it.impact_mps for it in reports) > 3
    car.drive.change_car(car.drive.seated[0], load_car("hatch"), "#ffffff")
    assert car.run(0.1)[-1].impacts >= reports[-1].impacts


def test_a_lap_begins_at_the_line(proving_ground):
    car = Watched(proving_ground)
    assert (car.run(0.1)[-1].lap, car.run(0.1)[-1].lap_time_s) == (0, None)
    car.roll_at(25)
    last = car.run(1.5)[-1]
    assert (last.lap, last.last_lap_s) == (1, None) and 0 < last.lap_time_s < 1.5


def test_reporting_changes_no_drive(proving_ground):
    watched, unwatched = Watched(proving_ground, traffic=4), Drive(proving_ground, traffic=4)
    watched.run(1, 0.1, 1.0)
    for _ in range(30):
        state = unwatched.step(0.1, 1.0, 0, 1 / 30)
    assert watched.drive.state() == state
    assert np.array_equal(watched.drive.state().traffic.vehicles.end, state.traffic.vehicles.end)


@pytest.mark.parametrize(("radius_m", "turn"), [(52.0, 1), (48.0, -1)])
def test_a_ring_bends_the_way_that_it_is_driven_lap_after_lap(radius_m, turn):
    angles = np.linspace(0, math.tau, 400, endpoint=False)
    ring = Road(np.column_stack([50 * np.cos(angles), 50 * np.sin(angles), 0 * angles]), 8.0, closed=True)
    lane = lane_in([ring], radius_m, 0.0, turn * math.pi / 2)
    for angle in turn * np.arange(0, 2 * math.tau, 0.2):
        position = (radius_m + 0.5) * math.cos(angle), (radius_m + 0.5) * math.sin(angle), 0.0
        place = lane.follow(position, angle + turn * math.pi / 2 + 0.1, abs(angle))
        assert place.curvatures() == pytest.approx([turn / radius_m] * 16, rel=0.02)
        assert (place.offset_m, place.heading_error) == pytest.approx((-0.5 * turn, 0.1), abs=0.02)
    assert place.limit_mps == math.inf


def test_the_lane_goes_straight_over_a_junction_until_the_car_turns_off():
    lane = lane_in(crossroads(), -60.0, -1.65, 0.0)
    for x in range(-60, 0, 2):
        place = lane.follow((x, -1.65, 0.0), 0.0, x)
        assert place.curvatures() == pytest.approx([0] * 16, abs=1e-6) and abs(place.offset_m) < 1e-6
    assert place.limit_mps == pytest.approx(50 / 3.6)
    place = lane.follow((-1.15, -30.0, 0.0), -math.pi / 2, 5.0)
    assert (place.offset_m, place.heading_error) == pytest.approx((0.5, 0), abs=1e-6)
    place = lane.follow((1.65, -30.0, 0.0), math.pi / 2, 6.0)
    assert (place.offset_m, place.heading_error) == pytest.approx((0, 0), abs=1e-6)
