"""Scenes from other packages: their commands, their tiles and their faults."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from anywheel.new_plugin import write_package
from anywheel_protocol import Client
from tests.rigs.desktop import Desktop
from tests.rigs.menu import offer, shows
from tests.rigs.plugins import install
from tests.rigs.processes import ANYWHEEL, Phone, free_port, isolated_env, wait_until
from tests.rigs.simulator import SMALL, Simulator, run_anywheel

FAULTS = {
    "unimportable": ("unimportable:SCENE", "No module named 'no_such_library' (unimportable.py:1)"),
    "not-a-scene": ("faulty_scenes:Still", "faulty_scenes:Still must be an anywheel.scene.Scene"),
    "unmakeable": ("faulty_scenes:UNMAKEABLE", "FileNotFoundError: no level.txt (faulty_scenes.py:"),
    "dividing": ("faulty_scenes:DIVIDING", "ZeroDivisionError: float division by zero (faulty_scenes.py:"),
    "quitting": ("faulty_scenes:QUITTING", "SystemExit: enough"),
    "stepless": ("faulty_scenes:STEPLESS", "needs a method step(self, controls, seconds)"),
    "colourless": ("faulty_scenes:COLOURLESS", "but one is 'red'. (faulty_scenes.py:"),
}
DIARY = """
from anywheel.scene import Game, Scene

diary = open("diary.txt", "w")

class Writer(Game):
    def step(self, controls, seconds):
        print("step", file=diary)

SCENE = Scene(title="Diary", game=Writer, draw=print)
"""


@pytest.fixture
def env(tmp_path):
    site = tmp_path / "site"
    write_package("scene", "boat-race", site)
    (site / "faulty_scenes.py").write_bytes(
        (Path(__file__).parents[1] / "rigs/faulty_scenes.py").read_bytes()
    )
    (site / "unimportable.py").write_text("import no_such_library")
    (site / "endless.py").write_text("import time; print('importing endless', flush=True); time.sleep(999)")
    scenes = {name: target for name, (target, _) in FAULTS.items()}
    scenes |= dict.fromkeys(("endless", "ball", "race", "doctor", "9lives"), "endless:SCENE")
    scenes |= {"boat-race": "anywheel_boat_race:SCENE", "Red_Dot": "faulty_scenes:GOOD"}
    return install(site, "strangers", scenes=scenes) | {"ANYWHEEL_CACHE_DIR": str(tmp_path / "cache")}


def own_hub():
    return "--port", free_port(), "--bind", "127.0.0.1"


def test_the_help_lists_them_and_names_those_left_out_without_importing_any(tmp_path, env):
    done = run_anywheel(tmp_path, "--help", env=env, timeout_s=30)
    assert done.returncode == 0 and "importing" not in done.stdout
    assert all(name in done.stdout.partition("Installed scenes")[2] for name in ("boat-race", "red-dot"))
    assert {line.split()[2] for line in done.stderr.splitlines()} == {"ball,", "race,", "doctor,", "9lives,"}


@pytest.mark.long
def test_the_doctor_names_what_is_no_scene_and_what_has_a_games_name(tmp_path):
    env = install(tmp_path / "site", scenes={"plain": "json:loads", "race": "json:loads"})
    said = run_anywheel(tmp_path, "doctor", *own_hub(), env=env).stdout
    assert "json:loads must be an anywheel.scene.Scene" in said and "has a game of that name" in said


def test_our_own_scene_keeps_its_name(tmp_path, env, hub):
    done = run_anywheel(
        tmp_path, "ball", "--fast", "--seconds=0.1", "--hub", hub.address, env=env, timeout_s=30
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_what_a_scene_wrote_to_a_file_that_it_never_closed_is_kept(tmp_path, hub):
    env = install(tmp_path / "site", scenes={"diary": "diary:SCENE"})
    (tmp_path / "site/diary.py").write_text(DIARY)
    done = run_anywheel(tmp_path, "diary", "--fast", "--seconds=0.1", "--hub", hub.address, env=env)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "diary.txt").read_text().split() == ["step"] * 24


def test_a_scene_gets_a_command_with_the_usual_flags_and_a_hub(tmp_path, env):
    flags = (
        "--headless",
        *SMALL,
        "--seconds=0.1",
        "--check-gl",
        "--screenshot=dot.png",
        "--stats=stats.json",
    )
    done = run_anywheel(tmp_path, "red-dot", *flags, *own_hub(), env=env)
    assert done.returncode == 0, done.stderr
    assert Image.open(tmp_path / "dot.png").getpixel((25, 28)) == (255, 0, 0)
    assert json.loads((tmp_path / "stats.json").read_text())["seconds"] == 0.1


@pytest.mark.parametrize(
    "name", [name if name == "dividing" else pytest.param(name, marks=pytest.mark.long) for name in FAULTS]
)
def test_a_fault_is_one_line_with_the_scene_its_package_and_the_cause(tmp_path, env, hub, name):
    done = run_anywheel(tmp_path, name, "--headless", *SMALL, "--seconds=1", "--hub", hub.address, env=env)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert f"The scene {name}, from the package strangers," in line and FAULTS[name][1] in line


@pytest.mark.long
def test_the_new_scene_passes_its_own_tests_and_a_phone_plays_it(tmp_path, env, hub, client):
    own_tests = [sys.executable, "-m", "unittest"]
    subprocess.run(own_tests, cwd=tmp_path / "site", env=os.environ | env, check=True)
    with (
        Simulator(hub.address, "--headless", *SMALL, scene="boat-race", env=env) as scene,
        Phone(hub) as phone,
    ):
        phone.hold(y=1)
        wait_until(lambda: phone.receive("status")["speed_mps"] > 5, 30, "the speed on the phone")
        assert wait_until(lambda: client.vehicle(0), 30, "the boat's report").scene == "boat-race"
        scene.wait_for(lambda row: row["score"] == 1, "the first buoy")
        assert scene.stop()["figures"]["score"] >= 1


@pytest.mark.long
def test_the_menu_offers_them_and_outlives_their_faults(tmp_path, env, hub):
    (tmp_path / "menu.json").write_text(
        '{"version": 1, "choices": {"world": "sprint", "game": "uninstalled"}}'
    )
    command = [*ANYWHEEL, "menu", "--hub", str(hub.address), *SMALL]
    with Desktop() as desktop, Client(hub.address) as client, (tmp_path / "log").open("w") as log:

        def titles(language):
            games = [each for each in offer(client).get("choices", ()) if each["key"] == "game"]
            return [option["label"][language] for each in games for option in each["options"]]

        def start(game):
            client.command("choose", key="game", option=game)
            wait_until(lambda: offer(client)["chosen"]["game"] == game, 30, game)
            client.command("choose", key="start")

        with subprocess.Popen(command, env=isolated_env(tmp_path) | desktop.env | env, stdout=log) as menu:
            try:
                wait_until(
                    lambda: shows(client, "the menu") and "Punto rojo" in titles("es"), 120, "the menu"
                )
                assert {"Red {dot}", "Boat race", "Unimportable", "Endless"} <= set(titles("en"))
                for game in ("unimportable", "dividing", "colourless"):
                    start(game)
                    wait_until(
                        lambda game=game: (
                            shows(client, "the menu")
                            and FAULTS[game][1] in offer(client)["trouble"].get("en", "")
                        ),
                        120,
                        f"the fault of {game}",
                    )
                start("red-dot")
                wait_until(lambda: shows(client, "Red {dot}"), 60, "the good scene")
                desktop.focus("Anywheel: Red")
                wait_until((tmp_path / "cache/pictures/scene-red-dot.png").exists, 30, "its tile's picture")
                desktop.xdotool("key", "F1", "F2", "Return")
                wait_until(lambda: shows(client, "the menu"), 120, "the way back")
            finally:
                menu.terminate()
    assert menu.returncode == 0
    assert "The scene endless has not loaded within 3 s" in (tmp_path / "log").read_text()
