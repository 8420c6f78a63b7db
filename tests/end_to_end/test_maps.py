"""A small town, through the real commands."""

import csv
import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import parse_centre
from anywheel_renderer.world.catalogue import load_world
from tests.rigs.desktop import Desktop
from tests.rigs.menu import chosen, shows
from tests.rigs.processes import ANYWHEEL, Hub, Phone, isolated_env, wait_until
from tests.rigs.simulator import SMALL, Simulator, read_telemetry, run_anywheel

METRES_A_DEGREE = 111_000
CORNERS = {1: (-150, -100), 2: (150, -100), 3: (150, 100), 4: (-150, 100), 5: (0, -100), 6: (0, 100)}
STREETS = {"Avenida de Cádiz": (1, 5, 2), "Calle Ñandú": (2, 3, 6, 4, 1), "Calle Mayor": (5, 6)}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    nodes = [
        f'<node id="{n}" lat="{y / METRES_A_DEGREE:.7f}" lon="{x / METRES_A_DEGREE:.7f}"/>'
        for n, (x, y) in CORNERS.items()
    ]
    ways = [
        f'<way id="{n}">'
        + "".join(f'<nd ref="{ref}"/>' for ref in refs)
        + f'<tag k="highway" v="residential"/><tag k="name" v="{name}"/></way>'
        for n, (name, refs) in enumerate(STREETS.items(), 1)
    ]
    path = tmp_path_factory.mktemp("maps") / "mi pueblo añejo.osm"
    path.write_text(f'<osm version="0.6">{"".join(nodes + ways)}</osm>', encoding="utf-8")
    return path


def test_a_street_is_found_by_place_and_by_name_however_it_is_typed(town):
    world = load_world(str(town))
    assert world.network.nearest_road((2.0, 10.0, 0.0))[0].name == "Calle Mayor"
    for typed in ("Avenida de Cádiz", "AVENIDA DE CADIZ", "cadiz"):
        assert world.start_at(typed).y == pytest.approx(-100, abs=4)
    with pytest.raises(UserError, match="Calle Ñandú, Calle Mayor"):
        world.start_at("calle")
    with pytest.raises(UserError, match="one of: Calle Mayor"):
        world.start_at("Calle Mallor")


def test_an_import_shows_progress_once_and_its_summary_each_time(town, hub, tmp_path):
    options = ("--world", town, "--hub", hub.address, "--fast", "--seconds", 0.1)
    first, second = (
        run_anywheel(tmp_path, *options, env={"ANYWHEEL_CACHE_DIR": str(tmp_path)}).stdout for _ in range(2)
    )
    assert "Reading the map" in first and "Reading the map" not in second
    assert second.strip() and first.endswith(second)


@pytest.mark.parametrize(("flags", "side"), [((), -1), (("--left-hand",), 1)])
def test_the_car_starts_on_its_side_of_the_street(town, hub, flags, side):
    with Simulator(hub.address, "--fast", "--at", "cadiz", *flags, world=town) as simulator:
        assert 0.5 < (simulator.start["y_m"] + 99.6) * side < 3 and abs(simulator.start["yaw_deg"]) < 1


def test_an_open_day_goes_from_the_autopilot_to_a_visitor(town):
    with Hub("--seats", 2) as hub, Simulator(hub.address, "--headless", *SMALL, world=town) as simulator:
        simulator.wait_for(lambda row: row["seat1_speed_mps"] > 2, "both autopilots to set off")
        with Phone(hub) as phone:
            phone.hold(y=0.37)
            simulator.wait_for(lambda row: row["throttle"] == 0.37 and row["speed_mps"] > 2, "the visitor")
            assert simulator.stop()["collisions"] == 0


@pytest.mark.long
def test_a_study_measures_lane_keeping_on_it_and_replays_it(town, hub, tmp_path):
    (tmp_path / "town.toml").write_text(
        'name = "Town"\npractice = 0\nquestionnaire = false\n[[condition]]\nname = "A"\ndevice = "phone"\n'
        f'[[task]]\nname = "lane-keeping"\nworld = "{town.as_posix()}"\noptions = {{ seconds = 30 }}\n',
        encoding="utf-8",
    )
    for command in (
        ("study", "run", "town.toml", "--simulate", "--participants", 1, "--hub", hub.address),
        ("study", "report", "town-simulated"),
        ("replay", "town-simulated/P01/01-a-lane-keeping/drive.awr", "--fast", "--telemetry", "again.csv"),
    ):
        done = run_anywheel(tmp_path, *command)
        assert done.returncode == 0, done.stderr
    with (tmp_path / "town-simulated/measures.csv").open(encoding="utf-8-sig") as file:
        (sdlp,) = (row["value"] for row in csv.DictReader(file) if row["measure"].startswith("sdlp"))
    assert 0 < float(sdlp) < 0.5
    assert town.name in (tmp_path / "town-simulated/report.html").read_text("utf-8")
    assert max(row["off_road"] for row in read_telemetry(tmp_path / "again.csv")) == 0


def test_a_wrong_file_dropped_on_the_window_is_explained_and_a_map_is_loaded(town, hub, client, tmp_path):
    (tmp_path / "holiday.png").write_bytes(b"\x89PNG")
    command = [*ANYWHEEL, "--hub", str(hub.address), "--world", "proving-ground", *SMALL, "--stats", "s.json"]
    with Desktop() as desktop, (tmp_path / "said.txt").open("wb") as log:
        from tests.rigs.dragging import drop_file

        process = subprocess.Popen(
            command, cwd=tmp_path, env=isolated_env(tmp_path) | desktop.env, stdout=log
        )
        try:
            first = desktop.focus("Anywheel")
            drop_file(desktop, first, tmp_path / "holiday.png")
            wait_until(lambda: "not a map" in (tmp_path / "said.txt").read_text(), 30, "the refusal")
            drop_file(desktop, first, town)
            wait_until(lambda: chosen(client, "world") == town.name, 60, "the town")
            wait_until(lambda: shows(client, "On the screen"), 60, "its first frame")
            desktop.xdotool("key", "F2", "Up", "Return")
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert json.loads((tmp_path / "s.json").read_text())["world"] == town.name


@pytest.mark.parametrize(
    "typed", ["60.17,-24.94", "60.17, -24.94", "60,17; -24,94", "60,17,-24,94", "60.17°n 24.94°W"]
)
def test_a_centre_is_read_as_maps_give_it(typed):
    assert parse_centre(typed) == (60.17, -24.94)


@given(st.text("0123456789.,;/ -NSEW\u00b0") | st.text())
def test_any_centre_is_on_the_earth_or_is_refused(typed):
    try:
        latitude, longitude = parse_centre(typed)
    except UserError:
        return
    assert abs(latitude) <= 90 and abs(longitude) <= 180
