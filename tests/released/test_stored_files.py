"""What users stored with the release opens whole."""

import json
import tomllib
from dataclasses import asdict

import msgspec
import pytest
import zmq

from anywheel_hub.gamepads.wheel_file import WheelFile
from anywheel_phone import memory
from anywheel_protocol import Client
from anywheel_protocol.keys import ClientKeys, HubKeys, load_keys
from anywheel_protocol.recording import Reader
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.physics.spec import load_car
from tests.released import observations
from tests.released.frozen import differences, frozen
from tests.rigs.processes import Hub, free_port


class PlayingHub(Hub):
    def _info(self, client):
        """A hub that plays has no pairing code to wait for."""
        return {"join": {"code": ""}}


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.parametrize("recording", frozen("replays"))
def test_a_recorded_drive_replays_to_its_end(folder, recording):
    now = observations.replay(folder, recording)
    assert differences(frozen("replays")[recording], now, within=0.02) == []


def test_a_hubs_recording_exports_every_sample(folder):
    assert differences(frozen("exported"), observations.exported(folder)) == []


def test_a_hubs_recording_plays(folder):
    with PlayingHub("--play", folder / "hub.awr", "--loop") as hub, Client(hub.address) as client:
        while (seat := client.next_snapshot(30).seats[0]).status != "live":
            pass
    assert (seat.name, seat.steer, seat.throttle) == ("Blue", 0.5, 1.0)


def test_a_studys_report_gives_the_same_numbers(folder):
    assert differences(frozen("report"), observations.report(folder)) == []


def test_a_study_goes_on_in_its_folder_of_results(folder):
    unfinished = folder / "study-simulated" / "P02" / "sickness-keyboard-after.json"
    unfinished.unlink()
    trials = {path: path.read_bytes() for path in folder.glob("study-simulated/P*/*/*")}
    on_loopback = ("--bind", "127.0.0.1", "--port", free_port())
    observations.run(folder, "study", "run", "study.toml", "--simulate", *on_loopback)
    assert unfinished.exists()
    assert {path: path.read_bytes() for path in folder.glob("study-simulated/P*/*/*")} == trials


@pytest.mark.parametrize("car", frozen("cars"))
def test_a_car_keeps_every_value_and_default(folder, monkeypatch, car):
    monkeypatch.chdir(folder)
    assert differences(frozen("cars")[car], as_json(load_car(car))) == []


def test_the_hub_takes_every_setting_and_keeps_the_dashboards_link(folder):
    settings = {"ANYWHEEL_CONFIG_DIR": str(folder / "settings")}
    with Hub("--record", folder / "new.awr", env=settings) as hub, Client(hub.address) as client:
        link = client.command("info", timeout_s=30)["dashboard"]
    assert link.endswith(f"/dashboard#key={frozen('settings')['host_key']}")
    assert differences(frozen("settings")["hub"], Reader(folder / "new.awr", "hub").header["settings"]) == []


def test_a_calibrated_wheel_is_still_known(folder):
    wheels = WheelFile(folder / "settings")
    wheels.close()
    stored = tomllib.loads((folder / "settings" / "wheels.toml").read_text("utf-8"))["wheel"]
    assert wheels.error is None
    assert differences(stored, as_json(list(wheels.layouts.values()))) == []


def test_the_key_files_still_make_a_pair(folder):
    hub = load_keys(folder / "settings" / "hub-key.toml", HubKeys)
    client = load_keys(folder / "settings" / "client-key.toml", ClientKeys)
    assert zmq.curve_public(hub.hub_secret.encode()).decode() == client.hub_public
    assert zmq.curve_public(client.client_secret.encode()).decode() == hub.client_public


def test_best_laps_outlast_a_new_lap_and_a_request_that_was_obeyed(folder):
    path = folder / "settings" / "best-laps.json"
    stored = json.loads(path.read_bytes())
    board = BestLaps(path, "proving-ground/1/Sport")
    board.clear_once(stored["cleared_by"])
    board.add("Last", 999.0)
    for course, laps in stored["courses"].items():
        assert differences(laps, as_json(BestLaps(path, course).laps[: len(laps)])) == []


def test_an_open_day_finds_its_board_of_best_laps(folder, idle_hub):
    """`--clear-laps` shows which board is the drive's: that one goes, and the other stays."""
    where = ("--world", "proving-ground", "--hub", idle_hub.address)
    observations.run(folder, "--seats", 1, "--clear-laps", "--fast", "--seconds", 0.1, *where)
    path = folder / "settings" / "best-laps.json"
    assert BestLaps(path, "proving-ground/1/Sport").laps == []
    assert [lap.name for lap in BestLaps(path, "valley/1/Sport").laps] == ["Begoña", "Blue"]


def test_the_phone_app_remembers_its_hub(folder):
    remembered = asdict(memory.load(folder / "settings" / "phone.json"))
    then = {
        "phone_id": "0123456789abcdef01234567",
        "hub": "192.0.2.7:8890",
        "code": "482913",
        "language": "es",
    }
    assert differences(then, remembered) == []
