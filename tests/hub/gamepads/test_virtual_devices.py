"""The real hub, reading SDL's virtual joysticks."""

import signal
import sys

import pytest
from pytest import approx

from anywheel_protocol import Client, Feedback, Sample
from tests.rigs import gamepads as pads
from tests.rigs.gamepads import GamepadHub, calibrate
from tests.rigs.processes import Hub, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator, run_anywheel


@pytest.fixture
def hub():
    with GamepadHub() as running:
        yield running
    assert "Traceback" not in running.output


def seat(hub, number=0, **wanted):
    close = {
        name: approx(value, abs=0.002) if type(value) is float else value for name, value in wanted.items()
    }
    return wait_for_seat(hub.client, number, **close)


def feel(hub, motor, strength, **feedback):
    def is_felt():
        if feedback:
            hub.client.send(Feedback(**feedback))
        return hub.order("felt")[motor] == approx(strength, abs=0.001)

    wait_until(is_felt, what=f"{motor} {strength}")


@pytest.mark.parametrize("as_macos", ["", "1"], ids=["on a thread", "on the main thread"])
def test_a_gamepad_needs_no_set_up_and_can_be_replugged(as_macos):
    with GamepadHub(env={"RIG_AS_MACOS": as_macos}) as hub:
        pad = hub.pad()
        assert ("gamepads" in hub.order("threads")) != bool(as_macos)
        source = seat(hub, status="live", kind="gamepad", name="Pad", steer=0, throttle=0, brake=0).source
        pad.move(0, 0.08)
        assert hub.ask("info")["sources"][0]["steer"] == 0
        pad.move(0, -0.55)
        pad.set_axis(pads.RIGHT_TRIGGER, 1)
        pad.set_axis(pads.LEFT_TRIGGER, 0.05)
        seat(hub, steer=-0.5, throttle=1, brake=0.5)
        pad.unplug()
        seat(hub, status="lost", steer=0, throttle=0, brake=0)
        hub.pad().move(0, 1)
        seat(hub, status="live", source=source, steer=1, throttle=0)
        assert hub.stop() == 0


def test_every_button_and_a_tap_between_two_reads(hub):
    pad = hub.pad()
    roles = {pads.A: "action", pads.B: "handbrake", pads.X: "mode", pads.Y: "camera", pads.BACK: "reset"}
    roles |= {pads.DPAD_UP: "up", pads.DPAD_DOWN: "down", pads.DPAD_LEFT: "left", pads.DPAD_RIGHT: "right"}
    for number, role in roles.items():
        pad.button(number)
        wait_until(lambda role=role: list(hub.client.latest().seat(0).held) == [role], what=role)
        pad.button(number, False)
    pad.tap(pads.A)
    totals = dict.fromkeys(roles.values(), 1) | {"action": 2}
    wait_until(lambda: (now := hub.client.next_snapshot(5).seats[0]).presses == totals and not now.held)


def test_two_gamepads_of_one_model_take_two_seats_and_follow_the_tuning():
    with GamepadHub("--seats", "2") as hub:
        first, second = hub.pad(), hub.pad()
        first.move(0, 1)
        second.move(0, -0.55)
        hub.ask("tune", kind="gamepad", invert=True, curve=2)
        seat(hub, 0, steer=-1)
        seat(hub, 1, steer=0.25)


def test_an_idle_gamepad_yields_its_seat(hub):
    hub.pad()
    seat(hub, kind="gamepad")
    hub.client.send(Sample("keyboard", "w", 1, keys=["up"]))
    seat(hub, kind="keyboard")


def test_a_pedal_that_reads_mid_range_until_its_first_event_gives_no_throttle(hub):
    wheel = hub.wheel()
    calibrate(hub, wheel)
    wheel.unplug()
    wheel = hub.wheel()
    wheel.move(0, 0.4)
    seat(hub, status="live", steer=0.5, throttle=0, brake=0)
    wheel.move(1, -1)
    seat(hub, throttle=1, brake=0)
    wheel.move(1, 0)  # now it is truly half way
    seat(hub, throttle=0.45 / 0.95)
    wheel.move(1, 1)
    seat(hub, throttle=0)


def test_a_brake_that_rests_at_three_thousandths_is_off(hub):
    wheel = hub.wheel()
    calibrate(hub, wheel)
    wheel.move(2, 1 - 2 * 0.003)
    wheel.move(1, -1)
    state = seat(hub, throttle=1)
    assert (state.brake, state.raw["brake"]) == (0, approx(0.003, abs=1e-4))


def test_pedals_on_their_own_plug_share_the_seat_and_are_remembered(tmp_path):
    home = {"ANYWHEEL_CONFIG_DIR": str(tmp_path)}
    with GamepadHub("--seats", "2", env=home) as hub:
        wheel, pedals = hub.wheel(axes=1), hub.pedals()
        wait_until(lambda: "Wheel needs calibrating" in hub.output)
        seat(hub, status="waiting")
        calibrate(hub, wheel, (pedals, 0, 1, -1), (pedals, 1, -1, 1))
        wait_until(lambda: [(s["name"], s["hints"]) for s in hub.ask("info")["sources"]] == [("Wheel", [])])
    with GamepadHub("--seats", "2", env=home) as hub:
        pedals, wheel = hub.pedals(), hub.wheel(axes=1)
        wheel.move(0, -0.4)
        pedals.move(0, -1)
        pedals.move(1, 1)
        seat(hub, name="Wheel", steer=-0.5, throttle=1, brake=1)
        seat(hub, 1, status="waiting")
        pedals.unplug()
        seat(hub, status="live", steer=-0.5, throttle=0, brake=0)
        hub.pedals().move(0, -1)
        seat(hub, throttle=1, brake=0)
        assert "calibrating" not in hub.output


def test_a_hub_with_no_focus_still_reads():
    with GamepadHub(env={"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "0"}) as hub:
        pad = hub.pad()
        hub.order("lose_focus")
        pad.set_axis(0, 1)
        seat(hub, steer=1)


def test_combined_pedals_the_hat_and_the_range(hub):
    wheel = hub.wheel(axes=2)
    calibrate(hub, wheel, (wheel, 1, 0, -1), (wheel, 1, 0, 1))
    wheel.hat(4)
    wait_until(lambda: "down" in hub.client.latest().seat(0).held)
    wheel.move(1, -1)
    seat(hub, throttle=1, brake=0)
    wheel.move(1, 1)
    wheel.move(0, 0.4)
    assert seat(hub, throttle=0, brake=1, steer=0.5).raw["wheel_deg"] == approx(180, abs=0.1)
    hub.ask("tune", kind="gamepad", wheel_range_deg=270)
    assert seat(hub, steer=0.4).raw["wheel_deg"] == approx(54, abs=0.1)


def test_rumble_follows_the_feedback_and_lapses(hub):
    hub.pad()
    feel(hub, "rumble", 0.6, rumble=0.6)
    feel(hub, "rumble", 1, rumble=1e300)
    feel(hub, "rumble", 0)


def test_the_centring_force_grows_with_speed_and_lapses(hub):
    hub.order("fit_effects", "spring", "constant")
    calibrate(hub, hub.wheel())
    for speed_mps, strength in ((5, 0.1), (-10, 0.2), (25, 0.5), (0, 0), (90, 0.5)):
        feel(hub, "spring", strength, speed_mps=speed_mps)
    feel(hub, "spring", 0)
    assert 0 < hub.order("felt")["longest_ms"] <= 250


def test_a_wheel_with_no_spring_is_pulled_back_by_a_constant_force(hub):
    hub.order("fit_effects", "constant")
    wheel = hub.wheel()
    calibrate(hub, wheel)
    for turn, speed_mps, leftward in ((0.5, 25, 0.25), (-1, 25, -0.5), (-1, 5, -0.1)):
        wheel.move(0, turn)
        feel(hub, "constant", leftward, speed_mps=speed_mps)
    feel(hub, "constant", 0)
    wheel.move(0, 0)
    for side in (1, -1):
        feel(hub, "constant", 0.2 * side, rumble=1)


def test_whatever_can_turn_the_hands_rumbles_weakly_and_never_for_long(hub):
    hub.order("fit_effects", "constant", "sine", "leftright")
    hub.pad()  # SDL takes some wheels for gamepads
    feel(hub, "sine", 0.2, rumble=1)
    feel(hub, "sine", 0)
    felt = hub.order("felt")
    assert felt["rumble"] == felt["leftright"] == 0 < felt["longest_ms"] <= 250


def test_a_gamepad_rumbles_by_an_effect_with_a_length_where_it_has_one(hub):
    hub.order("fit_effects", "sine", "leftright")
    hub.pad()
    feel(hub, "leftright", 0.6, rumble=0.6)
    assert hub.order("felt")["rumble"] == 0


def test_a_wheel_with_no_effects_drives_and_is_never_rumbled(hub):
    wheel = hub.wheel()
    calibrate(hub, wheel)
    for turn in (1, -1) * 3:
        hub.client.send(Feedback(speed_mps=20, rumble=0.5))
        wheel.move(0, turn)
        seat(hub, steer=turn)
        assert hub.order("felt")["rumble"] == 0


def test_a_stuck_sdl_ends_in_neutral_and_the_hub_runs_on(hub):
    hub.pad().move(0, 1)
    seat(hub, steer=1)
    hub.order("jam", True)
    seat(hub, status="lost", steer=0)
    hub.order("jam", False)
    seat(hub, status="live", steer=1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_signals_still_stop_the_hub(hub, name):
    hub.pad()
    hub.process.send_signal(getattr(signal, name))
    assert hub.process.wait(20) == 0


def test_a_broken_sdl_is_one_line(tmp_path):
    (tmp_path / "sdl2.py").write_text("raise OSError('bad ELF header')")
    broken = {"PYTHONPATH": str(tmp_path)}
    with Hub("--gamepads", env=broken) as hub, Client(hub.address) as client:
        wait_until(lambda: "bad ELF header" in hub.output)
        client.command("info", timeout_s=10)  # a sample waits only 250 ms for a connection
        client.send(Sample("script", "s", 1, x=1))
        wait_for_seat(client, kind="script")
        done = run_anywheel(tmp_path, "calibrate", "--port", hub.port)
    assert (hub.output.count("SDL"), "Traceback" in hub.output) == (1, False)
    assert (done.returncode, "bad ELF header" in done.stderr) == (2, True)


def test_no_usb_means_no_gamepads():
    with Hub(env={"ANYWHEEL_GAMEPADS": ""}) as hub, Client(hub.address) as client:
        assert client.command("info", timeout_s=20)["gamepads"]["status"] == "off"


def test_a_gamepad_drives_the_car(hub):
    pad = hub.pad()
    with Simulator(hub.address, "--headless", *SMALL) as simulator:
        pad.set_axis(pads.LEFT_TRIGGER, -1 + 2 * 0.003)
        pad.set_axis(pads.RIGHT_TRIGGER, 1)
        wait_until(lambda: simulator.rows()[-1]["speed_mps"] > 5, 90, "the car to gather speed")
        pad.set_axis(0, 1)
        start = simulator.rows()[-1]["yaw_deg"]
        wait_until(lambda: 15 < (start - simulator.rows()[-1]["yaw_deg"]) % 360 < 180, 90, "a right turn")
