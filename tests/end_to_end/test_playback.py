"""What comes out of the loudspeaker, recorded from a real window."""

import subprocess
import sys

import numpy as np
import pytest

from tests.rigs.desktop import Desktop
from tests.rigs.listening import RECORDED_HZ, Recorder, note_hz
from tests.rigs.processes import isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator

SPORT_CYLINDERS = 6
PURE_TONES = """
import sys, time
import numpy as np
from anywheel_renderer.sound.mix import Level, Sounds
from anywheel_renderer.sound.speaker import Speaker
from anywheel_renderer.sound.waves import RATE_HZ

sys.modules[Speaker.__module__]._STALE_S = 60  # or a late frame would fade the hum, which is no click
turns = np.arange(RATE_HZ // 4) * 2 * np.pi / RATE_HZ
beep = np.sin(2000 * turns) * np.hanning(len(turns))
speaker = Speaker(lambda: Sounds({"hum": np.sin(200 * turns)}, {"beep": beep}))
for line in sys.stdin:
    speaker.play({"hum": Level(0.4, 1.5)}, {"beep": Level(0.5)} if line.strip() else {})
speaker.close()
"""
ON_THE_LEFT = """
import sys
from anywheel_renderer.scenes.drive.nearby_engines import nearby_sounds
from anywheel_renderer.sound.mix import Level, Sounds
from anywheel_renderer.sound.speaker import Speaker

speaker = Speaker(lambda: Sounds({}, {}, nearby_sounds()))
for line in sys.stdin:
    speaker.play({"diesel 0 left": Level(0.4, 1.2), "diesel 0 right": Level(0.1, 1.2)}, {})
speaker.close()
"""


@pytest.fixture
def desktop():
    with Desktop() as running:
        yield running


def test_the_note_rises_as_the_car_accelerates(desktop, hub, client, tmp_path):
    recorder = Recorder(tmp_path)
    with Simulator(hub.address, *SMALL, env=desktop.env | recorder.env) as simulator:
        desktop.focus("Anywheel")
        wait_for_seat(client, kind="keyboard", status="live")
        wait_until(lambda: (np.abs(recorder.samples()) > 0.005).sum() > RECORDED_HZ, 30, "the engine to idle")
        idling = recorder.samples()[-RECORDED_HZ // 2 :]
        desktop.xdotool("keydown", "Up")
        simulator.wait_for(lambda row: row["gear"] == 3, "third gear", 60)
        top_rpm = max(row["rpm"] for row in simulator.rows())
        simulator.stop()
        assert "Traceback" not in simulator.output
    heard = recorder.samples()
    notes = [note_hz(heard[i : i + 4096], RECORDED_HZ) for i in range(0, len(heard) - 4096, 2048)]
    firings_per_rpm = SPORT_CYLINDERS / 120
    assert note_hz(idling, RECORDED_HZ) == pytest.approx(simulator.start["rpm"] * firings_per_rpm, rel=0.05)
    climb = [share * top_rpm * firings_per_rpm for share in (0.5, 0.65, 0.8, 0.95)]
    later = iter(notes)
    assert all(any(abs(note / wanted - 1) < 0.06 for note in later) for wanted in climb), np.round(notes)
    assert 0.1 < np.abs(heard).max() < 1
    assert np.abs(heard[-100:]).max() < 0.01


def test_loops_play_without_a_click_and_blows_every_time(desktop, tmp_path):
    recorder = Recorder(tmp_path)
    env = isolated_env(tmp_path) | desktop.env | recorder.env
    with subprocess.Popen([sys.executable, "-c", PURE_TONES], stdin=subprocess.PIPE, env=env) as child:

        def frame(line=b"\n"):
            child.stdin.write(line)
            child.stdin.flush()
            return recorder.samples()

        def listen(seconds):
            end = len(frame()) + seconds * RECORDED_HZ
            wait_until(lambda: len(frame()) > end, 30, "the recording to go on")

        wait_until(lambda: (np.abs(frame()) > 0.1).sum() > RECORDED_HZ // 4, 30, "the hum")
        began = len(frame())
        listen(2.5)
        hum = frame()[began:]
        for _ in range(2):
            frame(b"beep\n")
            listen(1)
    assert child.returncode == 0
    # Nothing is left of a pure 300 Hz tone after this filter, but a click is.
    notch = [1, -2 * np.cos(2 * np.pi * 300 / RECORDED_HZ), 1]
    assert np.abs(np.convolve(hum, notch, "valid")).max() < 0.002
    rest = np.abs(np.convolve(recorder.samples()[began:], notch, "valid"))
    beeping = np.flatnonzero(rest > 0.01)
    assert (np.diff(beeping) > RECORDED_HZ // 4).sum() == 1


def test_another_engine_is_heard_on_its_side(desktop, tmp_path):
    recorder = Recorder(tmp_path, "stereo")
    env = isolated_env(tmp_path) | desktop.env | recorder.env
    with subprocess.Popen([sys.executable, "-c", ON_THE_LEFT], stdin=subprocess.PIPE, env=env) as child:

        def heard_for_a_while():
            child.stdin.write(b"\n")
            child.stdin.flush()
            return (np.abs(recorder.samples()) > 0.05).sum() > RECORDED_HZ // 2

        wait_until(heard_for_a_while, 30, "the lorry")
    left, right = recorder.samples()[0::2], recorder.samples()[1::2]
    assert left.std() / right.std() == pytest.approx(4, rel=0.15)


@pytest.mark.parametrize("flag", ["--no-sound", "--headless"])
def test_the_device_is_left_alone(desktop, hub, tmp_path, flag):
    recorder = Recorder(tmp_path)
    with Simulator(hub.address, *SMALL, flag, env=desktop.env | recorder.env) as simulator:
        simulator.wait_for(lambda row: row["time_s"] > 2, "two seconds")
        simulator.stop()
    assert not recorder.path.exists()


def test_no_sound_device_costs_one_plain_line(desktop, hub, tmp_path):
    (tmp_path / "alsa.conf").touch()
    no_cards = {"ALSOFT_DRIVERS": "alsa", "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    # Other tests may push the world out of the shared cache, and building it prints a line too.
    cache = {"ANYWHEEL_CACHE_DIR": str(tmp_path / "cache")}
    with Simulator(hub.address, "--fast", env=cache):
        pass
    with Simulator(hub.address, *SMALL, env=desktop.env | no_cards | cache) as simulator:
        wait_until(lambda: "Sound is off" in simulator.output, 30, "the notice")
        simulator.wait_for(lambda row: True, "the drive to go on")
        simulator.stop()
        (line,) = simulator.output.splitlines()
    assert "no sound device" in line
