"""Plug-ins that work, and plug-ins that go wrong in the way that their argument names."""

import ctypes
import itertools
import json
import math
import os
import sys
import threading
import time
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.plugins import Controls, Output, Source


class Log(Output):
    """Writes a line of JSON for each call to the file that the argument names."""

    rate_hz = 50

    def __init__(self, argument):
        if not argument:
            raise UserError("Name a file.")
        self._file = Path(argument).open("a", buffering=1)  # noqa: SIM115
        self.note = f"process {os.getpid()}"

    def send(self, snapshot, vehicles):
        seat, speeds = snapshot.seats[0], {seat: it.speed_mps for seat, it in vehicles.items()}
        print(json.dumps([seat.status, seat.steer, speeds]), file=self._file)

    def close(self):
        print('"closed"', file=self._file)


class Steady(Source):
    def read(self):
        return Controls(
            steer=float(self.argument), throttle=0.5, brake=0.25, held=["action"], channels={"d": 37}
        )


def spin():
    while True:
        pass


def hold_the_gil():
    library = ctypes.PyDLL("kernel32" if sys.platform == "win32" else None)
    library.Sleep(100_000) if sys.platform == "win32" else library.sleep(100)


FAULTS = {
    "raise": lambda: 1 / 0,
    "exit": lambda: sys.exit("Goodbye"),
    "vanish": lambda: os._exit(3),
    "crash": os.abort,
    "sleep": lambda: time.sleep(100),
    "spin": spin,
    "gil": hold_the_gil,
    "thread": lambda: threading.Thread(target=time.sleep, args=(100,)).start(),
}


class Faulty:
    """The argument is `WHEN:FAULT`, where WHEN is start, call or close."""

    def __init__(self, argument):
        self._when, self._fault = argument.split(":")
        self._calls = 0
        self.note = f"process {os.getpid()}"
        self._at("start")

    def close(self):
        self._at("close")

    def _call(self):
        self._calls += 1
        if self._calls == 30:
            self._at("call")

    def _at(self, when):
        if when == self._when:
            FAULTS[self._fault]()


class FaultyOutput(Faulty, Output):
    def send(self, snapshot, vehicles):
        self._call()


class FaultySource(Faulty, Source):
    def read(self):
        self._call()
        return Controls(steer=1, throttle=1)


class Flood(Source):
    def read(self):
        for count in itertools.count():
            yield Controls(steer=0.5 if count % 100 else math.nan, channels={"count": count})
