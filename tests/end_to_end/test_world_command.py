"""`anywheel world`."""

import csv
import io
import sys
from itertools import groupby

import numpy as np
import pytest
from PIL import Image, ImageColor

from anywheel_renderer.plans import drawing
from tests.rigs.osm import OsmMap
from tests.rigs.simulator import run_anywheel

COLUMNS = ["road", "lane", "s_m", "x_m", "y_m", "z_m", "width_m", "speed_kmh"]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    town = OsmMap()
    town.road((-150, 0), (0, 0), (150, 0), name="=Calle Ñandú", lanes=4, width=14, maxspeed="30 mph")
    town.road((0, 0), (0, 60), (40, 100), (120, 100), name="Mill Lane")
    town.node((0, 0), highway="traffic_signals")
    return town.write(tmp_path_factory.mktemp("maps") / "pueblo.osm")


def lanes_in(text):
    rows = list(csv.DictReader(io.StringIO(text)))
    assert list(rows[0])[: len(COLUMNS)] == COLUMNS
    by_lane = groupby(rows, lambda row: (int(row["road"]), int(row["lane"])))
    return {
        key: np.array([[float(row[name]) for name in COLUMNS[2:]] for row in part]) for key, part in by_lane
    }


def test_it_draws_a_town_and_lists_each_lane_at_least_every_metre(town, tmp_path):
    result = run_anywheel(tmp_path, "world", town, "--plan", "plan.png", "--lanes", "lanes.csv")
    assert result.returncode == 0, result.stderr
    assert "Roads: 3. Lanes: 10. Junctions: 1." in result.stdout
    text = (tmp_path / "lanes.csv").read_text("utf-8")
    lanes = lanes_in(text)
    assert len(lanes) > 10 and ",'=Calle Ñandú" in text
    for rows in lanes.values():
        assert 0 < np.diff(rows[:, 0]).min() <= np.diff(rows[:, 0]).max() <= 1
        assert np.linalg.norm(np.diff(rows[:, 1:4], axis=0), axis=1).max() <= 1
    assert lanes[0, 2][0, 2] - lanes[0, -2][0, 2] == pytest.approx(10.5, abs=0.01)
    assert lanes[0, -1][0, 4:] == pytest.approx([3.5, 48.28], abs=0.3)
    with Image.open(tmp_path / "plan.png") as plan:
        middle = plan.crop((0, plan.height // 10, plan.width, plan.height * 3 // 4))
    inks = {ink for _, ink in middle.getcolors(2**24)}
    wanted = (drawing.ASPHALT, drawing.ROUTE, drawing.JUNCTION, drawing.SIGNALS["lights"])
    assert inks >= set(map(ImageColor.getrgb, wanted))


def test_lanes_go_to_standard_output_and_a_ring_is_whole(tmp_path):
    result = run_anywheel(tmp_path, "world", "proving-ground", "--lanes", "-")
    lanes = lanes_in(result.stdout)
    assert list(lanes) == [(0, -1), (0, 1)]
    assert lanes[0, -1][0].tolist() == [0, -200, -102.5, 0, 5, 130]
    assert lanes[0, -1][-1, 1:] == pytest.approx(lanes[0, -1][0, 1:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--lanes", "TOWN"], "would overwrite the map"),
        (["--plan", "same", "--lanes", "same"], "one file for two outputs"),
        (["--plan", "plan.pdf"], "ends in .png"),
        (["--plan", "plan.png", "--at", "Mil Lane"], "Give --at one of: Mill Lane"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(town, tmp_path, arguments, message):
    before = town.read_bytes()
    result = run_anywheel(tmp_path, "world", town, *(town if word == "TOWN" else word for word in arguments))
    assert result.returncode == 2 and message in " ".join(result.stderr.split())
    assert town.read_bytes() == before and not [*tmp_path.glob("plan*"), *tmp_path.glob("same")]


def test_a_file_that_is_no_map_is_explained_in_spanish(tmp_path):
    (tmp_path / "ruta.kml").write_text("<kml></kml>")
    result = run_anywheel(tmp_path, "world", "ruta.kml", env={"ANYWHEEL_LANG": "es"})
    assert "ruta.kml: este archivo es un KML. Expórtalo como GPX" in result.stderr


def test_the_cache_gives_the_same_network_without_the_graph_library(town, tmp_path):
    program = (
        "import sys; from anywheel_renderer.world.catalogue import load_world;"
        "w = load_world(sys.argv[1]); n = w.network; w.route_from((0, 30, 0), 1.5);"
        "print('networkx' in sys.modules, w.route.path, n.lanes, n.junctions, n.signals)"
    )
    env = {"ANYWHEEL_CACHE_DIR": str(tmp_path / "cache")}
    built, cached = (
        run_anywheel(tmp_path, town, command=[sys.executable, "-c", program], env=env).stdout.split(" ", 1)
        for _ in range(2)
    )
    assert (built[0], cached[0]) == ("True", "False")
    assert built[1] == cached[1]
