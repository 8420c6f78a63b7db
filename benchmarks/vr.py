"""What a stereo frame costs, through Monado, with both hands steering: `python -m benchmarks.vr [QUALITY]`.

Software GL is far below 90 Hz. Following the clock would pile several frames' physics into each frame, so
every frame advances the simulation by 1/90 s instead, as it would in a headset. The software
compositor would fill every core, so it is kept to one, which leaves one free. Run it on an idle machine.
"""

import math
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from anywheel_protocol import Client
from tests.rigs.monado import Monado
from tests.rigs.processes import ANYWHEEL, Hub
from tests.rigs.simulator import Simulator
from tests.rigs.vr_driver import VrDriver

SECONDS = 15
PLACES = ("city", "forest", "mountain")


@contextmanager
def monado_on_one_core() -> Iterator[Monado]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    with Monado(validate=False) as monado:
        os.sched_setaffinity(0, cores)
        yield monado


def drive(place: str, quality: str) -> dict:
    return steer(Hub(), "--at", place, "--quality", quality)


def steer(hub: Hub, *args: object, command: list[str] = ANYWHEEL, env: dict[str, str] | None = None) -> dict:
    """It starts the hub, which must be in Monado's private network."""
    options = ("--camera", "vr", "--size", "320x180", "--frame-rate", 90, *args)
    with monado_on_one_core() as monado, hub, Client(hub.address) as client:
        driver = VrDriver(monado, client)
        where = {"world": "valley", "prefix": monado.prefix, "env": monado.env | (env or {})}
        with Simulator(hub.address, *options, **where, command=command, check_gl=False) as simulator:
            driver.set("right", trigger=0.5)
            driver.grab()
            for tick in range(SECONDS * 50):
                driver.move_hands(0.5 * math.cos(tick / 20))
                time.sleep(0.02)
            return simulator.stop()


def main() -> None:
    quality = sys.argv[1] if len(sys.argv) > 1 else "low"
    print(f"{quality}, at 90 frames a simulated second; median ms of the main thread's CPU a stereo frame")
    print("place     frames    fps    cpu     xr  cpu + xr (5.5 at most)  fresh (0.95 at least)")
    for place in PLACES:
        run = drive(place, quality)
        print(
            f"{place:9} {run['xr_frames']:6} {run['fps']:6.1f} {run['frame_cpu_ms_p50']:6.2f}"
            f" {run['frame_xr_ms_p50']:6.2f} {run['frame_cpu_xr_ms_p50']:23.2f}"
            f" {run['xr_fresh_fraction']:22.3f}"
        )


if __name__ == "__main__":
    main()
