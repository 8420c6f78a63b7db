"""Real input drives the car, with the hub and the simulator as separate processes."""

import pytest

from anywheel_protocol import Address, Client
from tests.rigs.microbit import Microbit
from tests.rigs.processes import Hub, Phone, free_port, wait_for_seat, wait_until
from tests.rigs.simulator import SMALL, Simulator


def assert_moves_then_turns_right(simulator, steer_right):
    moving = simulator.wait_for(lambda row: row["speed_mps"] > 3, "the car to move")
    assert moving["x_m"] > simulator.start["x_m"]
    assert moving["yaw_deg"] == pytest.approx(0, abs=1)
    steer_right()
    wait_until(lambda: any(row["steer"] > 0.5 for row in simulator.rows()), 30, "the steering")
    turned = wait_until(
        lambda: next((row for row in simulator.rows() if abs(row["yaw_deg"]) > 20), None),
        30,
        "the car to turn",
    )
    assert turned["yaw_deg"] < 0
    assert turned["y_m"] < simulator.start["y_m"]


def test_real_firmware_drives_the_car():
    with Microbit() as board, Hub("--serial", board.port) as hub, Client(hub.address) as client:
        board.start()
        wait_for_seat(client, timeout_s=30, kind="microbit", status="live")
        with Simulator(hub.address, "--headless", *SMALL) as simulator:
            assert abs(simulator.start["speed_mps"]) < 0.01
            board.set(b=True)
            assert_moves_then_turns_right(simulator, lambda: board.set(x=800))


def test_a_phone_drives_the_car_and_its_silence_stops_it(hub):
    with Simulator(hub.address, "--headless", *SMALL) as simulator, Phone(hub) as phone:
        phone.hold(y=0.5)
        assert_moves_then_turns_right(simulator, lambda: phone.hold(x=0.8, y=0.5))
        wait_until(lambda: phone.receive("status")["seat"] == 0, what="the phone to hear of its seat")
        phone.go_silent()
        stopped = simulator.wait_for(lambda row: abs(row["speed_mps"]) < 0.01, "the car to stop")
        assert (stopped["steer"], stopped["throttle"]) == (0, 0)
        stats = simulator.stop()
    assert stats["distance_m"] > 5
    assert stats["frames"] > 1


def test_the_simulator_starts_first_and_outlives_a_killed_hub():
    port = free_port()
    with Simulator(Address("127.0.0.1", port), "--headless", *SMALL) as simulator:
        for _ in range(2):
            with Hub(port=port) as hub, Phone(hub) as phone:
                phone.hold(y=1.0)
                simulator.wait_for(lambda row: row["speed_mps"] > 3, "the car to move")
                hub.kill()
                simulator.wait_for(lambda row: abs(row["speed_mps"]) < 0.01, "the car to stop")
