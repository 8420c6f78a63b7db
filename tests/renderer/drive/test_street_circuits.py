"""Any world can be raced."""

import numpy as np
import pytest

from anywheel_protocol import UserError
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.racing.race import course_in
from anywheel_renderer.drive.racing.street_circuit import LAP_M
from anywheel_renderer.world.catalogue import load_world
from anywheel_renderer.world.ground import Surface
from tests.rigs.osm import OsmMap
from tests.rigs.racers import play, write_town


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return load_world(str(write_town(tmp_path_factory.mktemp("town"))))


def one_road(folder, length_m):
    road = OsmMap()
    road.road(*((x, 20 * np.sin(x / 150)) for x in range(0, length_m + 1, 50)), highway="tertiary")
    road.write(folder / "road.osm")
    return folder / "road.osm"


def test_a_towns_circuit_is_of_a_sensible_length_and_paved_from_edge_to_edge(town):
    course = course_in(town)
    assert course.road.closed and course.lap_m == pytest.approx(LAP_M, rel=0.15)
    spots = [course.road.to_world(s, 0.8 * edge) for s in course.stations for edge in course.edges(s)]
    assert {town.ground.under(x, y, z + 1)[4] for x, y, z in spots} == {Surface.ASPHALT}


def test_a_gate_stands_before_each_corner_and_points_round_it(town):
    shown = course_in(town).map
    turns = [gate.turn for gate in shown.gates if abs(gate.turn) > 0.6]
    assert shown.in_streets and shown.gates[0].along_m == 0
    assert len(turns) == 4 and len(set(np.sign(turns))) == 1
    assert np.diff([*(gate.along_m for gate in shown.gates), shown.length_m]).max() <= 120


@pytest.mark.parametrize(("street", "x"), [("Avenue 0", -220), ("Avenue 4", 220)])
def test_the_circuit_takes_in_the_street_that_is_asked_for(town, street, x):
    assert np.abs(course_in(town, street).middle[:, 0] - x).min() < 1


def test_a_place_that_does_not_exist_is_refused(town, proving_ground):
    for world in (town, proving_ground):
        with pytest.raises(UserError, match="Nowhere"):
            course_in(world, "Nowhere")


def test_a_short_dead_end_is_raced_there_and_back(tmp_path):
    drive = Drive(one_road(tmp_path, 100), race=1, rivals=1, autopilot=True)
    assert np.ptp([drive.mode.race.course.pose(along_m).yaw for along_m in (-40, -20, 0, 20)]) < 0.1
    play(drive, 90, until=lambda: drive.mode.race.phase == "podium")
    assert [(bool(it["seconds"]), it["put_backs"]) for it in drive.stats()["race"]["results"]] == [
        (True, 0)
    ] * 2


@pytest.mark.long
def test_a_long_road_is_raced_once_from_end_to_end(tmp_path):
    drive = Drive(one_road(tmp_path, 1400), race=3, rivals=0, strength="hard", autopilot=True)
    play(drive, 90, until=lambda: drive.mode.finished)
    race = drive.stats()["race"]
    assert (race["laps"], race["finished"], drive.state().display.course.closed) == (1, True, False)
    assert 1000 < race["lap_m"] < 1400 and race["results"][0]["put_backs"] == 0
