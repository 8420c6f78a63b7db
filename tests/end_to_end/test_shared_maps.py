"""Public maps and tracks, which are kept beside the checkout and not in it."""

import json
from pathlib import Path

import pytest

from anywheel_renderer.world.catalogue import load_world
from tests.rigs.processes import free_port
from tests.rigs.simulator import run_anywheel

MAPS = Path(__file__).parents[3] / "shared/data/maps"

pytestmark = pytest.mark.skipif(not MAPS.is_dir(), reason="needs the public maps in ../shared/data/maps")


@pytest.mark.parametrize(
    "arguments",
    [
        "nuremberg.osm",
        "leeds.osm.gz --left-hand",
        pytest.param("monaco.osm.gz", marks=pytest.mark.long),
        "helsinki.osm.pbf",
        "Monza.csv",
        "Suzuka.csv",
        "around-visnjan-with-car.gpx",
        "korita-zbevnica.gpx",
    ],
)
@pytest.mark.parametrize("seconds", [20, pytest.param(300, marks=pytest.mark.long)])
def test_the_autopilot_drives_it(tmp_path, arguments, seconds):
    name, *more = arguments.split()
    drive = ("--autopilot", "--fast", "--seconds", seconds, "--hub", f"127.0.0.1:{free_port()}")
    done = run_anywheel(tmp_path, "--world", MAPS / name, *more, *drive, "--stats", "stats.json")
    assert done.returncode == 0, done.stderr
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert stats["distance_m"] > seconds * 10 / 3 and stats["off_road_fraction"] < 0.02
    assert (stats["collisions"], stats["resets"]) == (0, 0)


@pytest.mark.parametrize(("name", "length_m"), [("Monza.csv", 5790), ("Suzuka.csv", 5803)])
def test_a_lap_has_its_known_length(name, length_m):
    assert load_world(str(MAPS / name)).route.length == pytest.approx(length_m, rel=0.01)
