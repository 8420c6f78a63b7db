"""The weather's rules: grip, the autopilot, recordings, best laps and sound."""

from contextlib import closing

import pytest

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.lap_boards import board_for
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.recording.header import stored_spec
from anywheel_renderer.scenes.drive.soundtrack import Soundtrack
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.world.weather import CLEAR_DAY, Weather
from tests.rigs.recorded_drive import RecordedDrive


def rolling(world, speed_mps, **options):
    drive = Drive(world=world, **options)
    drive.seated[0].place(drive.seated[0].pose, speed_mps)
    return drive


def braking_distance_m(drive):
    while (car := drive.step(brake=1, seconds=0.05).cars[0]).speed_mps > 0.5:
        pass
    return car.motion.distance_m


def test_braking_takes_about_two_fifths_further_in_the_wet(proving_ground):
    dry, fog, wet = (
        braking_distance_m(rolling(proving_ground, 25, weather=it)) for it in ("clear", "fog", "rain")
    )
    assert fog == dry
    assert 1.3 < wet / dry < 1.5


def test_the_grip_follows_weather_that_is_set_during_a_drive(proving_ground):
    drive = rolling(proving_ground, 25)
    drive.weather = Weather(rain=1.0)
    assert braking_distance_m(drive) == braking_distance_m(rolling(proving_ground, 25, weather="rain"))
    assert drive.state().weather.rain == 1


def test_the_autopilot_slows_in_the_wet_and_keeps_to_the_road(proving_ground):
    dry, wet = (rolling(proving_ground, 20, autopilot=True, weather=it) for it in ("clear", "rain"))
    dry_m, wet_m = (drive.step(seconds=15).cars[0].motion.distance_m for drive in (dry, wet))
    assert 0.75 < wet_m / dry_m < 0.95
    assert wet.stats()["off_road_fraction"] == 0


def test_a_recording_keeps_each_change_of_weather(tmp_path):
    shower = Weather(0.5, 1.0, 300.0)
    with closing(RecordedDrive(tmp_path / "wet.awr", time="night")) as live:
        live.hold(0.525, {"throttle": 1.0})
        live.drive.weather = shower
        live.hold(1.0, {"throttle": 1.0, "steer": 0.4})
        live.hold(19.5, {})
    tape = Tape(tmp_path / "wet.awr")
    playback = Playback(tape, Drive.from_spec(stored_spec(tape.header)))
    seen = [playback.state_at(step).weather for step in (tape.steps, 188, 189)]
    assert seen == [shower, Weather(darkness=1.0), shower]
    for _ in range(720):
        playback.rerun.step()
    assert playback.rerun.disagreement is None


def test_wet_laps_and_laps_in_traffic_have_boards_of_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr("anywheel_renderer.drive.lap_boards.config_folder", lambda: tmp_path)

    def board(**options):
        return board_for(DriveSpec(**options), "valley", load_car("sport"))

    board().add("Dry", 200)
    board(weather="rain").add("Wet", 240)
    board(traffic="busy").clear()
    assert [lap.name for lap in board(time="night", weather="fog").laps] == ["Dry"]
    assert [lap.name for lap in board(weather="rain").laps] == ["Wet"]
    assert board(traffic="busy").laps == []


def test_rain_is_heard_except_in_a_tunnel(proving_ground):
    drive = rolling(proving_ground, 20)
    car, track = drive.state().cars[0].motion, Soundtrack(drive.car.engine)
    dry = track.loops(car).keys()
    assert track.loops(car, 1.0).keys() - dry == {"rain", "spray"}
    assert track.loops(car, 1.0, cover=1.0).keys() - dry == {"spray"}
    assert {"rain", "spray"} <= track.sounds().loops.keys()


def test_a_given_visibility_holds_in_any_weather():
    assert Weather.named() == CLEAR_DAY
    assert {Weather.named("day", sky, 75.0).visibility_m for sky in ("clear", "fog", "rain")} == {75}


@pytest.mark.parametrize("options", [{"visibility_m": 0}, {"visibility_m": float("nan")}, {"time": "noon"}])
def test_impossible_weather_is_refused(options):
    with pytest.raises(UserError, match=next(iter(options))):
        DriveSpec.of(**options)
