"""Traffic in whole drives: the autopilot, crashes, the logs, and replays."""

import csv
import math
from contextlib import closing

import numpy as np
import pytest

from anywheel import Autopilot, Drive, Pose
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import parse_traffic
from anywheel_renderer.drive.traffic.state import HAZARD, PARKED_IDS
from anywheel_renderer.physics.sliders import Slider, strike
from anywheel_renderer.scenes.drive.actor_log import ActorFile
from anywheel_renderer.scenes.drive.recording.header import stored_spec
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from checks.traffic.judge import Judge
from tests.rigs.recorded_drive import RecordedDrive, edited_copy


def behind(row, metres):
    return Pose(
        row["x"] - metres * math.cos(row["yaw"]),
        row["y"] - metres * math.sin(row["yaw"]),
        row["z"],
        row["yaw"],
    )


def vehicles(state):
    return state.traffic.vehicles.at(state.time_s)


@pytest.mark.parametrize(("text", "value"), [("Busy", "busy"), (" light", "light"), ("0", 0), ("120", 120)])
def test_the_flag_takes_a_word_or_a_number(text, value):
    assert parse_traffic(text) == value


@pytest.mark.parametrize("text", ["heavy", "-3", "2.5", "", "9" * 5000, "2001"])
def test_anything_else_is_refused_with_the_choices(text):
    with pytest.raises(UserError, match="none, light, busy or a number"):
        parse_traffic(text)


def test_without_it_a_drive_has_none(proving_ground):
    for drive in (Drive(proving_ground), Drive(proving_ground, traffic=0)):
        assert drive.step().traffic is None and "traffic" not in drive.stats()


def test_autopilots_in_busy_traffic_do_nothing_wrong(valley):
    drive, judge = Drive(valley, traffic="busy", autopilot=True, seats=2), Judge(valley)
    for _ in range(150):
        judge.look(state := drive.step(seconds=0.1))
    assert not judge.verdict.faults and judge.verdict.moving_near > 15 and judge.verdict.lights_passed
    assert judge.verdict.nearest_change_m > 150 and all(car.motion.distance_m > 15 for car in state.cars)
    assert drive.stats()["traffic"] == {
        "cars": len(vehicles(state)),
        "collisions": 0,
        "red_lights_run": 0,
        "near_misses": 0,
    }


@pytest.mark.parametrize(("aspect", "counted"), [(Aspect.RED, 1), (Aspect.GREEN, 0)])
def test_a_red_light_that_a_player_runs_is_counted_and_the_judge_sees_it(valley, aspect, counted):
    plan, network = SignalPlan(valley.network), valley.network
    line = plan.lines[int(np.argmax((plan.at(0).lines == aspect) & (plan.at(1).lines == aspect)))]
    drive, judge = Drive(valley, traffic=1), Judge(valley)
    lane = network.lanes_of(line.road, line.forward)[0]
    drive.seated[0].place(network.lane_pose(lane, line.s_m + (-6 if line.forward else 6)), 10.0)
    for _ in range(8):
        judge.look(drive.step(seconds=0.1))
    assert (
        drive.stats()["traffic"]["red_lights_run"] == len(judge.verdict.faults["ran a red light"]) == counted
    )


@pytest.mark.parametrize("mass_kg", [1_050.0, 12_000.0])
def test_a_blow_is_shared_by_mass(mass_kg):
    car, struck = Slider(0j, 0.0, 2.0, 0.9, 1_250.0, 10 + 0j), Slider(3.99 + 0j, 0.0, 2.0, 0.9, mass_kg)
    assert strike(car, struck)
    assert 1_250 * car.velocity + mass_kg * struck.velocity == pytest.approx(12_500)
    assert struck.velocity == pytest.approx(1.15 * 12_500 / (1_250 + mass_kg))


def test_a_parked_car_that_is_hit_slides_and_is_cleared_once_out_of_sight(valley):
    drive = Drive(valley, traffic=1)
    parked = drive.state().traffic.parked
    gaps_m = np.hypot(parked["x"] - parked["x"][:, None], parked["y"] - parked["y"][:, None])
    target = parked[np.sort(gaps_m)[:, 1].argmax()]
    drive.seated[0].place(behind(target, 6.0), 12.0)
    state = drive.step(seconds=2.5)
    (wreck,) = vehicles(state)[vehicles(state)["indicator"] == HAZARD]
    assert wreck["id"] == PARKED_IDS + target["id"] and state.traffic.unparked == {target["id"]}
    assert 3 < math.dist(wreck[["x", "y"]].item(), target[["x", "y"]].item()) < 12 and wreck["speed_mps"] == 0
    assert state.cars[0].motion.collisions and state.cars[0].speed_mps < 2
    assert state.traffic.counts.collisions == 0
    drive.seated[0].place(valley.start_at("mountain"))
    assert HAZARD not in vehicles(drive.step(seconds=11))["indicator"]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory, valley):
    """The autopilot, a visitor who rams a moving car, and the autopilot again. With the states on the way."""
    path, states = tmp_path_factory.mktemp("traffic") / "drive.awr", {}
    with closing(RecordedDrive(path, world=valley, traffic="busy")) as live:
        drive = live.drive
        actor, seat = drive.seated[0], drive.seated[0].controller
        for tenth in range(110):
            if tenth in (0, 80):
                actor.hand_to(Autopilot())
            if tenth == 41:
                rows = vehicles(drive.state())
                actor.hand_to(seat)
                actor.place(behind(rows[rows["speed_mps"].argmax()], 10.0), 28.0)
            live.hold(0.1, {"throttle": 0.3})
            states[drive.steps] = drive.state()
    assert states[drive.steps].cars[0].motion.collisions
    return path, states


def playback_of(path):
    tape = Tape(path)
    return Playback(tape, Drive.from_spec(stored_spec(tape.header)))


def test_a_replay_has_the_same_traffic_to_the_last_digit(recorded):
    path, states = recorded
    playback = playback_of(path)
    for step in range(1, max(states) + 1):
        playback.rerun.step()
        if live := states.get(step):
            traffic = playback.state_at(step).traffic
            assert np.array_equal(traffic.vehicles.end, live.traffic.vehicles.end)
            assert np.array_equal(traffic.people.end, live.traffic.people.end)
    assert playback.rerun.disagreement is None


def test_seeking_shows_the_traffic_at_once(recorded):
    path, states = recorded
    playback = playback_of(path)
    for step in sorted(states, reverse=True)[5:]:
        live, sought = vehicles(states[step]), vehicles(playback.state_at(step))
        near = live[
            np.hypot(live["x"] - states[step].cars[0].x_m, live["y"] - states[step].cars[0].y_m) < 100
        ]
        _, a, b = np.intersect1d(near["id"], sought["id"], return_indices=True)
        if not 41 * 36 <= step <= 43 * 36:  # the car was put down then, and others came about it
            assert len(a) == len(near) > 0
            assert (
                np.hypot(near["x"][a] - sought["x"][b], near["y"][a] - sought["y"][b])[
                    near["indicator"][a] != HAZARD
                ].max()
                < 0.4
            )
    assert playback.rerun.steps == 0


def test_damaged_traffic_is_left_out_and_is_a_disagreement(recorded, tmp_path):
    def damage(records):
        for record in records:
            if record[0] == "traffic":
                record[3], record[4], record[5] = b"\xff" * 100, b"\x7f\xff" * 50, [10**9]

    edited_copy(recorded[0], tmp_path / "damaged.awr", records=damage)
    playback = playback_of(tmp_path / "damaged.awr")
    traffic = playback.state_at(500).traffic
    assert not len(traffic.vehicles) and not traffic.unparked
    for _ in range(36):
        playback.rerun.step()
    assert playback.rerun.disagreement.step == 18


def test_the_log_of_actors_has_vehicles_and_people(recorded, tmp_path):
    state = recorded[1][360]
    with closing(ActorFile(tmp_path / "actors.csv")) as file:
        file.write(state)
    seat, *rows = csv.DictReader((tmp_path / "actors.csv").read_text().splitlines())
    first = vehicles(state)[0]
    assert seat["name"] == "seat0" and rows[0]["name"] == f"traffic{first['id']}"
    assert (float(rows[0]["x_m"]), float(rows[0]["speed_mps"])) == pytest.approx(
        first[["x", "speed_mps"]].item(), abs=1e-3
    )
    assert {"small_car", "saloon", "van", "person"} <= {row["kind"] for row in rows}
    assert sum(row["kind"] != "person" for row in rows) == len(vehicles(state))
