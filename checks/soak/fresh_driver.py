"""A new phone that must get a seat by the usual rules and move its car, whatever has gone before."""

import contextlib
import json
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from anywheel_protocol import Client, HubError, SeatState
from checks.soak.day import SEATS, Day
from checks.soak.seat_watch import SeatWatch
from checks.soak.visitors import hello, phone_sample, udp_socket

FRESH_NAME = "Fresh driver"
PATIENCE_S = 90.0  # with a queue ahead of it, and a simulator that may still be loading
# In simulated seconds: 250 ms of silence, the longest frame, and the second between flushes of telemetry.
NEUTRAL_WITHIN_S = 1.5

_CONTROLS = ("steer", "throttle", "brake", "handbrake")
_TAIL_BYTES = 8192


class NoControlError(Exception):
    pass


def newest_row(telemetry: Path) -> dict[str, float]:
    with contextlib.suppress(FileNotFoundError), telemetry.open("rb") as file:
        header = file.readline()
        file.seek(max(len(header), telemetry.stat().st_size - _TAIL_BYTES))
        if whole_lines := file.read().split(b"\n")[1:-1]:
            values = map(float, whole_lines[-1].split(b","))
            return dict(zip(header.decode().strip().split(","), values, strict=True))
    return {}


def _column(seat: int, name: str) -> str:
    return f"seat{seat}_{name}" if seat else name


class FreshDriver:
    def __init__(self, day: Day, watch: SeatWatch, telemetry: Path) -> None:
        self._day, self._watch, self._telemetry = day, watch, telemetry
        self._dice = Random(day.seed)
        self.waits_s: list[float] = []
        self.neutral_after_s: list[float] = []

    @contextlib.contextmanager
    def driving(self) -> Iterator[None]:
        """Inside, the simulator shows this driver's steering, at full throttle."""
        day, began_s = self._day, self._day.time_s
        steer, leaving = self._dice.uniform(0.2, 0.8), threading.Event()
        phone = threading.Thread(target=self._hold, args=(steer, leaving), daemon=True)
        phone.start()
        try:
            with Client(day.address) as client:
                self._wait(lambda: self._lock_seat(client, steer), "a fresh phone got no seat")
                self._wait(
                    lambda: self._lock_seat(client, steer) and self._car_follows(steer),
                    "a fresh phone's controls did not reach its car",
                )
                self.waits_s.append(day.time_s - began_s)
                yield
        finally:
            leaving.set()
            phone.join()

    def expect_neutral(self) -> None:
        """Call when the hub has just died under a driver, whose visit keeps the autopilot away."""
        row = newest_row(self._telemetry)
        died_s = row["time_s"]
        neutral_s = None

        def has_stayed_neutral() -> bool:
            nonlocal neutral_s
            row = newest_row(self._telemetry)
            after_s = row["time_s"] - died_s
            if not any(row[_column(seat, name)] for seat in range(SEATS) for name in _CONTROLS):
                neutral_s = after_s if neutral_s is None else neutral_s
            elif after_s > NEUTRAL_WITHIN_S:
                raise NoControlError(f"stuck control: a car is driven {after_s:.1f} s after the hub died")
            return after_s > NEUTRAL_WITHIN_S + 0.5

        self._wait(has_stayed_neutral, "the simulator stood still once the hub had died")
        self.neutral_after_s.append(neutral_s)

    def _wait(self, condition: Callable[[], bool], fault: str) -> None:
        deadline_s = self._day.time_s + PATIENCE_S
        while not condition():
            if self._day.over.wait(0.05) or self._day.time_s > deadline_s:
                raise NoControlError(f"{fault} within {PATIENCE_S:.0f} s")

    def _seat(self, steer: float) -> SeatState | None:
        seats = self._watch.newest.seats if self._watch.newest else ()
        return next((each for each in seats if each.name == FRESH_NAME and each.steer == steer), None)

    def _lock_seat(self, client: Client, steer: float) -> bool:
        """Once it has a seat it keeps it, so that the end of its turn cannot pass for a fault."""
        if seat := self._seat(steer):
            with contextlib.suppress(HubError):
                return client.command("lock", seat=seat.seat, source=seat.source)["locked"]
        return False

    def _car_follows(self, steer: float) -> bool:
        seat, row = self._seat(steer), newest_row(self._telemetry)
        shown = seat and (row.get(_column(seat.seat, "steer")), row.get(_column(seat.seat, "throttle")))
        return shown == (steer, 1.0)

    def _hold(self, steer: float, leaving: threading.Event) -> None:
        greeting, token, seq = hello(self._dice, FRESH_NAME), "", 0
        with udp_socket(self._day, self._dice) as udp:
            udp.setblocking(False)
            while not leaving.wait(0.04):
                seq += 1
                with contextlib.suppress(OSError):
                    udp.send(phone_sample(token, seq, steer, 1.0) if token else greeting)
                    while True:
                        answer = json.loads(udp.recv(4096))
                        token = "" if answer["type"] == "refused" else answer.get("token", token)
