"""A hub stops when it is told to, whatever it still had to send."""

import signal
import sys
import time

import zmq

from anywheel_hub.links.binding import zmq_context
from anywheel_hub.links.stream import HEARTBEAT_S
from anywheel_protocol import Sample, codec
from anywheel_protocol.messages import Command
from tests.rigs.availability import require
from tests.rigs.processes import Hub


def test_a_program_that_never_reads_its_replies_cannot_hold_the_hub(hub, client):
    with zmq_context() as context:
        deaf = context.socket(zmq.DEALER)
        deaf.rcvhwm, deaf.rcvbuf = 1, 1024
        deaf.connect(hub.address.requests)
        for number in range(20_000):  # their replies overfill the system's buffers
            deaf.send(codec.encode(Command(number, "info", {})))
        deaf.send(codec.encode(Sample("script", "deaf", 1, y=1.0)))
        assert client.wait_for("script:deaf", 1, timeout_s=60)
        assert hub.stop() == 0


def test_readers_that_leave_as_a_busy_hub_stops_cannot_hold_it():
    """The hub wakes to find its readers gone, a snapshot due for them, and the order to stop."""
    require(sys.platform == "linux", "SIGSTOP and hundreds of open files")
    for _ in range(2):  # it is a race, which many readers make likely
        with Hub() as hub:
            with zmq_context() as context:
                readers = [context.socket(zmq.SUB) for _ in range(100)]
                for reader in readers:
                    reader.subscribe(b"")
                    reader.connect(hub.address.stream)
                assert all(reader.poll(30_000) for reader in readers)
                hub.process.send_signal(signal.SIGSTOP)
                time.sleep(2 * HEARTBEAT_S)  # the stall is the subject of this test
            hub.process.stdin.close()
            hub.process.send_signal(signal.SIGCONT)
            assert hub.stop() == 0
