"""How soon a reader sees neutral after a source goes silent at full throttle, and a replugged board again.

python -m benchmarks.hub_silence
"""

import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from anywheel_protocol import Client, Sample
from tests.rigs.processes import Hub, Phone, wait_for_seat
from tests.rigs.serial_line import SerialLine

ROUNDS = 5


def until_neutral_s(client: Client, send: Callable[[], object]) -> float:
    while True:
        send()
        silent_from = time.perf_counter()
        time.sleep(0.02)
        if client.latest().seat(0).throttle == 1:
            break
    while (snapshot := client.next_snapshot(5)) and snapshot.seats[0].throttle:
        pass
    return time.perf_counter() - silent_from


def until_back_s(client: Client, line: SerialLine) -> float:
    line.unplug()
    wait_for_seat(client, status="lost")
    line.plug()
    plugged = time.perf_counter()
    wait_for_seat(client, status="live")
    return time.perf_counter() - plugged


def measure(line: SerialLine) -> None:
    seqs = itertools.count(1)
    with Hub("--serial", line.path) as hub, Client(hub.address) as client, Phone(hub) as phone:
        senders: dict[str, tuple[float, Callable[[], object]]] = {
            "keyboard": (0.4, lambda: client.send(Sample("keyboard", "w", next(seqs), keys=["up"]))),
            "script": (0.4, lambda: client.send(Sample("script", "s", next(seqs), y=1.0))),
            "phone": (0.4, lambda: phone.send(y=1.0)),
            "microbit": (0.3, lambda: line.write(b"0,1\r\n")),
        }
        for kind, (lost_after_s, send) in senders.items():
            client.command("pin", kind=kind)
            worst_ms = 1000 * max(until_neutral_s(client, send) for _ in range(ROUNDS))
            limit_ms = 1000 * lost_after_s + 100
            print(f"{kind:9} neutral after {worst_ms:.0f} ms at worst (target: at most {limit_ms:.0f})")
        line.hold(b"0,1\r\n")
        worst_ms = 1000 * max(until_back_s(client, line) for _ in range(ROUNDS))
        print(f"replugged board back after {worst_ms:.0f} ms at worst (target: at most 2000)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, SerialLine(Path(folder, "port")) as plugged:
        measure(plugged)
