"""Driving in Monado, a real OpenXR runtime, with the hub and the simulator as separate processes."""

import contextlib
import math
from pathlib import Path

import numpy as np
import pytest

from anywheel_hub.settings import Settings
from anywheel_renderer.scenes.drive.car.layout import WHEEL
from tests.end_to_end.test_driving import assert_moves_then_turns_right
from tests.rigs.monado import Monado
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator
from tests.rigs.vr_driver import VrDriver

pytestmark = pytest.mark.alone

AS_STEAMVR = {"PYTHONPATH": str(Path(__file__).parents[1] / "rigs" / "as_steamvr")}
EYES_APART_M = 0.063
FOCAL_PX = 240 / math.tan(math.radians(85 / 2))  # Monado shows each eye's 85° in 480 pixels


@pytest.fixture
def monado():
    with Monado() as running:
        yield running


@pytest.fixture
def hub(monado):
    """In Monado's network."""
    with Hub() as running:
        yield running


@pytest.fixture
def driver(monado, client):
    # On a busy machine one frame of software GL can pass for silence, which centres a held wheel.
    client.command("set_shaping", timeout_s=10, kind="xr", lost_after_s=10)
    return VrDriver(monado, client)


@pytest.fixture
def simulator(monado, hub, client, driver):
    with in_headset(monado, hub, client) as running:
        yield running


def start(monado, hub, **env):
    return Simulator(hub.address, "--camera", "vr", *SMALL, prefix=monado.prefix, env=monado.env | env)


@contextlib.contextmanager
def in_headset(monado, hub, client, **env):
    with start(monado, hub, **env) as simulator:
        wait_until(lambda: has_hands(client), 30, "the hub to hear from the headset")
        wait_until(lambda: shows_a_picture(monado), 30, "a picture in the headset")
        monado.desktop.focus("Anywheel")
        yield simulator
    assert monado.validation_messages() == []


def notice_silence_as_usual(client):
    client.command("set_shaping", timeout_s=10, kind="xr", lost_after_s=Settings().xr.lost_after_s)


def has_hands(client):
    sources = client.command("info", 10)["sources"]
    return ("xr", "live") in [(each["kind"], each["status"]) for each in sources]


def shows_a_picture(monado):
    return all(eye[:, :, 2].max() > 150 for eye in monado.eyes())


def outline(monado):
    """The right eye's picture in coarse blocks, which change little when the quality drops.

    It ends above the wheel and the hands, whose picture lags behind what the hub says of them.
    """
    return monado.eyes()[1][:300].reshape(15, 20, 24, 20, 3).mean(axis=(1, 3))


def window(monado):
    return monado.desktop.picture((0, 0, 320, 180))


def our_lines(simulator):
    """The runtime and the validation layer write to the same output."""
    return [line for line in simulator.output.splitlines() if "on the screen" in line]


def assert_stops(simulator):
    stopped = simulator.wait_for(lambda row: abs(row["speed_mps"]) < 0.01, "the car to stop")
    assert (stopped["steer"], stopped["throttle"]) == (0, 0)


def disparity_px(eyes, x, y, half_width, half_height):
    """How much further left the right eye sees the patch around a point of the left eye's picture."""

    def patch(eye, shift):
        return eye[y - half_height : y + half_height, x - shift - half_width : x - shift + half_width]

    return min(range(-60, 61), key=lambda shift: np.abs(patch(eyes[0], 0) - patch(eyes[1], shift)).mean())


def test_the_validation_layer_reports_a_bad_call(monado):
    with monado.intruder("--invalid") as program:
        assert program.wait(30) == 0
    assert "VUID-XrSystemGetInfo-type-type" in monado.validation_messages()[0]


def test_steamvrs_faults_on_linux_neither_hang_us_nor_count_as_ours(monado, hub, client, driver):
    with in_headset(monado, hub, client, **AS_STEAMVR) as simulator:
        monado.desktop.xdotool("key", "c")
        wait_until(lambda: not has_hands(client), 60, "the headset to be left")
        cockpit = window(monado)
        monado.desktop.xdotool("key", "c")
        wait_until(lambda: np.abs(window(monado) - cockpit).mean() > 15, 60, "the chase view")
        monado.desktop.xdotool("key", "c")  # into VR, with the same instance
        wait_until(lambda: has_hands(client), 60, "the headset again")
        assert simulator.stop()["xr_frames"] > 0
        assert our_lines(simulator) == []


def test_a_runtime_that_needs_a_newer_opengl_says_so(monado, hub):
    with start(monado, hub, **AS_STEAMVR, MESA_GL_VERSION_OVERRIDE="3.3") as simulator:
        assert "needs OpenGL 4.3, and this computer has 3.3" in simulator.output
        assert simulator.stop()["xr_frames"] == 0


def test_hands_grab_the_wheel_and_turn_the_car(driver, simulator, client):
    driver.grab()
    driver.set("right", trigger=0.4)
    assert_moves_then_turns_right(simulator, lambda: driver.turn(210))
    driver.set("right", trigger=0.0)
    driver.turn(140)
    driver.move_hands(30)
    wait_until(lambda: driver.wheel()["at_stop"], what="the end stop")
    simulator.wait_for(lambda row: row["steer"] == 1, "the simulator to see the stop")  # it may lag the hub
    driver.move_hands(-30)
    driver.wait_for_angle(330)
    driver.set("left", "right", squeeze=0.0)
    driver.wait_for_hands()
    driver.wait_for_angle(0)

    driver.set("left", stick=(0, -1))
    wait_for_seat(client, brake=1.0)
    driver.set("right", a=True)
    wait_until(lambda: "action" in client.latest().seat(0).held, what="the action button")
    stats = simulator.stop()
    assert stats["xr_frames"] > 10
    assert stats["xr_pulses"] >= 4  # in each hand, for the grab and for the stop
    assert our_lines(simulator) == []


def test_both_eyes_see_the_cockpit_in_depth_and_in_the_windows_colours(monado, simulator):
    ahead_m, _, up_m = WHEEL[:3, 3]
    expected_px = FOCAL_PX * EYES_APART_M / ahead_m
    wheel = (round(240 + expected_px / 2), round(270 - FOCAL_PX * up_m / ahead_m))
    eyes = monado.eyes()
    assert disparity_px(eyes, *wheel, 25, 20) == pytest.approx(expected_px, abs=4)
    assert disparity_px(eyes, 240, 270, 80, 12) == pytest.approx(0, abs=2)

    # The window shows a band of the right eye. A missing or doubled sRGB curve moves mid-tones by 50 or more.
    rows, columns = (174 + 1.5 * np.arange(180)).astype(int), (1.5 * np.arange(320)).astype(int)
    between_the_overlays = np.s_[:, 50:265]

    def agree():  # the window is black from being uncovered until its next frame
        band = monado.eyes()[1][np.ix_(rows, columns)]
        return band.std() > 20 and np.median(np.abs(window(monado) - band)[between_the_overlays]) <= 3

    wait_until(agree, what="the window to show the right eye's colours")


def test_recentring_puts_a_child_and_then_an_adult_at_the_wheel(monado, hub, client, driver):
    driver.sit((0.7, 1.1, -1.5), yaw_deg=130)
    with in_headset(monado, hub, client) as simulator:
        shown_s = simulator.rows()[-1]["time_s"]
        simulator.wait_for(lambda row: row["time_s"] > shown_s + 1, "the picture to fade in")
        driver.grab()
        driver.turn(-90)
        driver.turn(90)
        driver.set("left", "right", squeeze=0.0)
        driver.wait_for_hands()
        seated = outline(monado)

        driver.sit((-2, 1.8, 1), yaw_deg=-100)
        wait_until(lambda: np.abs(outline(monado) - seated).mean() > 25, what="the view from outside the car")
        driver.set("right", stick_click=True)
        wait_until(lambda: np.abs(outline(monado) - seated).mean() < 4, what="the driver's view again")
        driver.grab()
        driver.turn(60)


def test_recentring_does_not_turn_a_held_wheel(monado, driver, simulator, client):
    driver.set("left", squeeze=1.0)
    driver.wait_for_hands("left")
    driver.turn(30)
    monado.head.position[1] -= 0.1
    driver.set("right", stick_click=True)
    clicked = wait_for_seat(client).sample_seq
    wait_until(lambda: client.latest().seat(0).sample_seq > clicked + 20, what="some more frames")
    assert driver.wheel()["wheel_deg"] == pytest.approx(30, abs=1)


def test_losing_the_focus_gives_neutral_controls_until_it_returns(monado, driver, simulator, client):
    driver.grab()
    driver.turn(60)
    driver.set("right", trigger=1.0)
    simulator.wait_for(lambda row: row["speed_mps"] > 1, "the car to move")
    notice_silence_as_usual(client)
    with monado.intruder():
        wait_for_seat(client, timeout_s=30, steer=0.0, throttle=0.0)
        assert_stops(simulator)
    wait_for_seat(client, timeout_s=30, kind="xr", throttle=1.0)
    driver.wait_for_hands("left", "right")
    assert our_lines(simulator) == []


def test_a_controller_switched_off_lets_go_and_a_bare_hand_takes_over(driver, simulator, client):
    driver.grab()
    driver.turn(30)
    driver.set("right", trigger=0.5)
    wait_for_seat(client, throttle=0.5)
    driver.set("right", active=False)
    driver.wait_for_hands("left")
    wait_for_seat(client, throttle=0.0)
    driver.wait_for_angle(30)

    driver.set("right", hand_tracked=True, curl=(1,) * 5)
    driver.wait_for_hands("left", "right")
    driver.set("left", squeeze=0.0)
    driver.wait_for_hands("right")
    driver.move_hands(30, ["right"])
    wait_until(lambda: driver.wheel()["wheel_deg"] > 50, what="the bare hand to turn the wheel")
    driver.set("right", curl=(0,) * 5)
    driver.wait_for_hands()

    driver.set("right", hand_tracked=False, active=True)
    driver.wait_for_hands("right")


def test_the_keyboard_and_a_phone_drive_in_the_headset(monado, hub, simulator, client):
    with Phone(hub) as phone:
        phone.hold(y=0.5)
        assert_moves_then_turns_right(simulator, lambda: phone.hold(x=0.8, y=0.5))
        monado.desktop.xdotool("key", "i", "keydown", "Down")
        wait_for_seat(client, kind="keyboard")
        simulator.wait_for(lambda row: row["brake"] == 1, "the keyboard to brake")
    assert has_hands(client)
    assert shows_a_picture(monado)


def test_c_goes_from_vr_to_the_cockpit_to_the_chase_view_and_back(monado, driver, simulator, client):
    notice_silence_as_usual(client)
    monado.desktop.xdotool("key", "c")
    wait_until(lambda: not has_hands(client), what="the headset to be left")
    cockpit = window(monado)
    monado.desktop.xdotool("key", "c")
    wait_until(lambda: np.abs(window(monado) - cockpit).mean() > 15, what="the chase view")
    assert not has_hands(client)
    monado.desktop.xdotool("key", "c")
    driver.grab()
    wait_until(lambda: shows_a_picture(monado), what="a picture in the headset")
    assert our_lines(simulator) == []


def test_a_killed_runtime_stops_the_car_and_leaves_the_screen_until_it_is_back(
    monado, driver, simulator, client
):
    driver.grab()
    driver.set("right", trigger=1.0)
    simulator.wait_for(lambda row: row["speed_mps"] > 3, "the car to move")
    notice_silence_as_usual(client)
    monado.kill()
    assert_stops(simulator)
    assert len(our_lines(simulator)) == 1

    stopped = window(monado)
    monado.desktop.xdotool("keydown", "Up", "keydown", "Right")
    simulator.wait_for(lambda row: row["yaw_deg"] < -5, "the keyboard to drive on")
    monado.desktop.xdotool("keyup", "Up", "keyup", "Right")
    assert np.abs(window(monado) - stopped).mean() > 3

    monado.start()
    monado.desktop.xdotool("key", "c", "key", "c")
    driver.wait_for_hands("left", "right")
    wait_until(lambda: shows_a_picture(monado), what="a picture in the headset")
    simulator.stop()


@pytest.mark.parametrize(
    ("env", "cause"),
    [({"XR_RUNTIME_JSON": "/uninstalled.json"}, "No OpenXR runtime"), ({}, "VR did not start")],
    ids=["no runtime", "no service"],
)
def test_without_a_headset_one_line_explains_and_the_screen_works(monado, hub, env, cause):
    monado.kill()
    with start(monado, hub, **env) as simulator:
        monado.desktop.focus("Anywheel")
        monado.desktop.xdotool("keydown", "Up")
        simulator.wait_for(lambda row: row["speed_mps"] > 0.3, "the car to move")
        assert window(monado).mean() > 40
        assert simulator.stop()["xr_frames"] == 0
        (line,) = our_lines(simulator)
        assert line.startswith(cause)
