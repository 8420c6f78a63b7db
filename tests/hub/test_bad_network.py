"""Phones on a network that loses, delays and floods."""

import json
import random
import socket

import pytest

from anywheel_hub.links.flood_gate import FloodGate
from anywheel_hub.pairing import Pairing
from anywheel_hub.settings import Settings
from anywheel_hub.switchboard import Switchboard
from tests.rigs.processes import Phone, wait_for_seat

MS = 1_000_000
PEER = ("192.0.2.7", 5000)


def paired():
    board = Switchboard(Settings())
    pairing = Pairing(board, "1234")
    token = pairing.receive(b'{"v": 1, "type": "hello", "code": "1234", "id": "a"}', PEER, 0).token

    def deliver(now_ms, **fields):
        board.tick(now_ms * MS)
        pairing.receive(
            json.dumps({"v": 1, "type": "sample", "token": token, **fields}).encode(), PEER, now_ms * MS
        )
        return board.snapshot(now_ms * MS).seats[0]

    return deliver


@pytest.mark.parametrize("seed", range(20))
def test_with_a_tenth_lost_and_a_tenth_late_no_control_sticks_and_no_press_is_lost(seed):
    chance, deliver = random.Random(seed), paired()
    presses, flights = {"action": 0, "reset": 0}, []
    for seq in range(1, 631):
        sample = {"seq": seq, "x": 0.0, "y": 0.0, "held": []}
        if 10 < seq <= 600:  # the first sample to arrive is the hub's starting point for presses
            sample |= {"x": chance.uniform(-1, 1), "y": chance.choice([-1.0, 1.0])}
            sample["held"] = [button for button in presses if chance.random() < 0.2]  # for one sample only
        for button in sample["held"]:
            presses[button] += 1
        if chance.random() >= 0.1:
            late_ms = chance.randrange(20, 120) if chance.random() < 0.1 else 0
            flights.append((seq * 16 + late_ms, seq, sample | {"presses": dict(presses)}))
    newest = {"seq": 0}
    for arrives_ms, _, sample in sorted(flights):
        seat = deliver(arrives_ms, **sample)
        newest = max(newest, sample, key=lambda each: each["seq"])
        assert (seat.status, seat.steer, seat.throttle - seat.brake) == ("live", newest["x"], newest["y"])
    assert (seat.steer, seat.throttle, seat.brake, tuple(seat.held)) == (0, 0, 0, ())
    assert {button: seat.presses[button] for button in presses} == presses


def test_a_200_ms_gap_then_a_reordered_burst_keeps_the_seat_and_the_newest_wins():
    deliver = paired()
    deliver(1, seq=1, x=0.1, y=1)
    assert deliver(201, seq=1, x=0.1, y=1).status == "live"
    for seq in (3, 9, 2, 7):
        seat = deliver(202, seq=seq, x=seq / 10, y=1)
    assert (seat.status, seat.steer) == ("live", 0.9)


def test_a_flooder_is_held_to_its_newest_datagram_until_it_calms_down():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        gate, flooder, other = FloodGate(udp), ("127.0.0.1", 5000), ("127.0.0.1", 5001)
        assert sum(gate.admits(b"%d" % number, flooder) for number in range(5000)) < 300
        assert gate.admits(b"", other)
        assert gate.release(40 * MS) == {flooder: b"4999"}
        assert gate.release(80 * MS) == {}
        assert gate.admits(b"", flooder)


def test_after_a_flood_the_driver_and_the_flooder_are_both_heard(hub, client):
    with Phone(hub, "Driver") as driver, Phone(hub, "Flooder") as flooder:
        driver.hold(y=1)
        wait_for_seat(client, name="Driver")
        for _ in range(20_000):
            flooder.send(x=-1)
        driver.hold(x=0.5, y=1)
        wait_for_seat(client, name="Driver", steer=0.5)
        flooder.hold(x=0.25)
        client.command("assign", 10, source="phone:2")
        wait_for_seat(client, name="Flooder", steer=0.25)
