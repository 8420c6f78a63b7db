from contextlib import closing

import pytest

from anywheel_protocol import Sample
from anywheel_study.seat import Seat, WantedDevice
from tests.rigs.gamepads import GamepadHub, calibrate
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until


def holder(seat):
    return seat.holder["name"] if seat.maintain() and seat.holder else None


@pytest.fixture
def seat(hub):
    with closing(Seat(hub.address, lambda code: None)) as seat:
        yield seat


def test_an_intruding_phone_gets_no_seat_even_while_the_participants_is_silent(hub, client, seat):
    with Phone(hub, "Ours") as ours, Phone(hub, "Intruder") as intruder:
        ours.hold()
        seat.want(WantedDevice("phone"), {})
        wait_until(lambda: holder(seat) == "Ours")
        intruder.hold(x=1, y=1)  # with no lock it would take an idle phone's seat at once
        ours.go_silent()
        wait_until(lambda: holder(seat) is None)
        assert wait_for_seat(client, status="lost", name="Ours", locked=True).steer == 0

        seat.want(WantedDevice("keyboard"), {})
        wait_until(seat.maintain)
        seat.want(WantedDevice("phone"), {})
        wait_until(seat.maintain)
        assert seat.holder is None and seat.awaited == "Ours"
        ours.hold(x=0.5)
        wait_until(lambda: holder(seat) == "Ours")
        wait_for_seat(client, name="Ours", steer=0.5, locked=True)


def test_the_keyboard_is_that_of_the_window_that_opens_for_the_trial(client, seat):
    numbers = iter(range(1, 10**6))

    def windows(*ids):
        for window in ids:
            client.send(Sample("keyboard", window, next(numbers), keys=["up"]))
        return seat.maintain() and [each["status"] for each in seat.info["sources"]] == ["live"] * len(ids)

    wait_until(lambda: windows("other"))
    seat.want(WantedDevice("keyboard"), {})
    seat.expect_new_window()
    wait_until(lambda: windows("other", "trial") and seat.holder)
    wait_for_seat(client, source="keyboard:trial", locked=True)


def test_the_lock_the_pin_and_the_shaping_are_undone_at_the_end(hub, client):
    client.command("pin", timeout_s=10, kind="gamepad")
    before = client.command("info", timeout_s=10)["shaping"]
    with closing(Seat(hub.address, lambda code: None)) as seat:
        for kind in ("microbit", "phone"):
            seat.want(WantedDevice(kind), {"curve": 2.0})
            wait_until(seat.maintain)
        during = client.command("info", timeout_s=10)["shaping"]
        assert during == before | {"phone": before["phone"] | {"curve": 2.0}}
        wait_for_seat(client, pinned="phone", locked=True)
    wait_for_seat(client, pinned="gamepad", locked=False)
    assert client.command("info", timeout_s=10)["shaping"] == before


def test_a_hub_that_restarts_is_a_break_and_is_set_up_again_for_the_same_phone(hub, client, seat):
    with Phone(hub, "Ours") as ours:
        ours.hold()
        seat.want(WantedDevice("phone"), {"curve": 2.0})
        wait_until(lambda: holder(seat) == "Ours")
    breaks = seat.breaks
    hub.kill()
    with Hub(port=hub.port) as second, Phone(second, "Intruder") as intruder, Phone(second, "Ours") as ours:
        intruder.hold(y=1)
        wait_for_seat(client, name="Intruder")
        ours.hold()
        wait_until(lambda: holder(seat) == "Ours")
        assert seat.breaks > breaks and seat.info["shaping"]["phone"]["curve"] == 2.0
        wait_for_seat(client, name="Ours", locked=True)


def test_a_wheel_and_two_gamepads_are_told_apart():
    with GamepadHub() as hub, closing(Seat(hub.address, lambda code: None)) as seat:
        calibrate(hub, hub.wheel("Round"))
        hub.pad("Big pad")
        hub.pad("Small pad")
        for wanted, name in [
            (WantedDevice("gamepad", "small"), "Small pad"),
            (WantedDevice("wheel"), "Round"),
            (WantedDevice("gamepad", "big"), "Big pad"),
        ]:
            seat.want(wanted, {})
            assert wait_until(lambda: holder(seat)) == name
            wait_for_seat(hub.client, name=name, locked=True)
