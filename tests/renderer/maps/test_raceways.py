"""A raceway in an OpenStreetMap file is driven as a race track, with laps."""

import json
from pathlib import Path

import pytest

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.worlds import summary, world_for
from anywheel_renderer.world.maps.town.raceway import find_raceway
from anywheel_renderer.world.maps.town.reading import read_town
from tests.rigs.osm import OsmMap, square
from tests.rigs.processes import free_port
from tests.rigs.simulator import run_anywheel

REPORTS = Path(__file__).parents[2] / "data/reports"
LAP = [(0, 0), (100, 0), (300, 0), (400, 0), (400, 200), (200, 200), (0, 200), (0, 0)]


def found(town, folder, **options):
    return find_raceway(read_town(town.job(folder, **options)).raceways)


def test_the_autopilot_sets_a_lap_time_and_the_access_road_is_in_the_summary(tmp_path):
    drive = ("--autopilot", "--fast", "--seconds", 65, "--hub", f"127.0.0.1:{free_port()}")
    world = REPORTS / "osm_raceway_and_access_road.osm"
    done = run_anywheel(tmp_path, "--world", world, *drive, "--stats", "stats.json")
    assert "A lap of 153" in done.stdout and "--at streets" in done.stdout, done.stderr
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert len(stats["lap_times_s"]) == 1 and stats["collisions"] == 0


def test_a_map_of_a_raceway_alone_is_a_timed_lap():
    world = world_for(DriveSpec(str(REPORTS / "osm_raceway_only.osm")))
    assert world.timed and world.route.length == pytest.approx(1531, abs=3)
    assert world.route.name == "Club Circuit" and "OpenStreetMap" in world.credit


@pytest.mark.parametrize("oneway", ["yes", "no"])
def test_the_lap_is_the_longest_layout_and_keeps_out_of_the_pits(tmp_path, oneway):
    town, tags = OsmMap(), {"highway": "raceway", "oneway": oneway}
    town.road(*LAP[3:], name="Grand Prix", **tags)
    town.road(*LAP[:4], **tags)
    town.road((100, 0), (130, -20), (270, -20), (300, 0), name="Pit Lane", **tags)
    town.road((300, 0), (330, 100), (200, 200), **tags)
    town.area(*square(100, 100, 30), **tags)
    raceway = found(town, tmp_path)
    assert (raceway.closed, raceway.name, round(raceway.length_m)) == (True, "Grand Prix", 1200)
    assert raceway.unused_m == pytest.approx(212 + 268 + 240, abs=2)


def test_a_piece_that_is_drawn_backwards_does_not_break_the_lap(tmp_path):
    town = OsmMap()
    town.road(*LAP[:4], highway="raceway", oneway="yes")
    town.road(*LAP[:2:-1], highway="raceway", oneway="yes")
    assert found(town, tmp_path).closed


def test_a_crop_that_touches_a_circuit_keeps_all_of_it_and_no_other(tmp_path):
    town = OsmMap()
    town.road(*LAP[:4], highway="raceway")
    town.road(*LAP[3:6], highway="raceway")
    town.road(*LAP[5:], highway="raceway")
    town.area(*square(1500, 0, 300), highway="raceway")
    assert round(found(town, tmp_path, radius_m=150).length_m) == 1200


def test_a_drag_strip_is_an_open_road(tmp_path):
    town = OsmMap()
    town.road((0, 0), (600, 0), highway="raceway")
    raceway = found(town, tmp_path)
    assert not raceway.closed and round(raceway.length_m) == 600


def test_a_town_stays_a_town_and_offers_its_kart_track(tmp_path):
    town = OsmMap()
    town.area(*square(0, 0, 200), highway="residential")
    town.area(*square(0, 0, 40), highway="raceway", sport="karting")
    path = str(town.write(tmp_path / "map.osm"))
    streets, karts = (world_for(DriveSpec(path, at)) for at in (None, "Raceway"))
    assert not streets.timed and "Skipped a raceway of 320 m. Drive it with --at raceway" in summary(streets)
    assert karts.timed and karts.route.width(0) == pytest.approx(7)
    assert karts.start_at("Raceway") == karts.start_at(None)
