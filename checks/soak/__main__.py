"""python -m checks.soak [--minutes 20] [--seed N] [--heats]

Runs a hub and a four-seat open day on loopback while sources come, flood, send rubbish and vanish, and kills
either at random. It fails if a control sticks, a process crashes or prints a traceback, or memory, threads or
file handles grow. The seed repeats the choices, not their timing. It needs Linux, and no device.

With --heats, scripted phones race heat after heat in traffic instead, and every frame is drawn. It fails if
the heats stick, memory grows, or the 99th percentile frame takes over twice as long as the median.
"""

import argparse
import os
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from checks.soak import heats, nuisances, visitors
from checks.soak.day import CODE, HOST, SEATS, Day
from checks.soak.fresh_driver import FreshDriver, NoControlError
from checks.soak.lives import Lives, Use
from checks.soak.report import report
from checks.soak.seat_watch import SeatWatch
from tests.rigs.processes import ANYWHEEL, free_port, isolated_env

HUB_LIMIT = Use(memory_mib=5, threads=2, handles=12)
SIMULATOR_LIMIT = Use(memory_mib=15, threads=1, handles=4)

_FRESH_DRIVER_EVERY_S = 20.0
_SHORTEST_MINUTES = 3


def bring_visitors(day: Day, serial_ports: list[Path]) -> None:
    for visitor in (visitors.udp_phone, visitors.web_phone, visitors.program) * 2:
        day.repeat(visitor, 1.5)
    for port in serial_ports:
        day.repeat(partial(visitors.microbit, port), 1.5)
    abandoned = nuisances.Abandoned()
    day.repeat(abandoned.half_request, 1.2)
    day.repeat(abandoned.websocket, 3)
    day.repeat(nuisances.stalled_zmq_reader, 1)
    day.repeat(nuisances.crowd, 20)
    day.repeat(nuisances.stranger, 0.3)
    day.repeat(nuisances.browser, 0.5)
    day.repeat(nuisances.host, 1)
    day.repeat(nuisances.deaf_program, 12)


def soak(day: Day, run_s: float) -> None:
    serial_ports = [day.folder / f"serial{number}" for number in range(2)]
    telemetry = day.folder / "drive.csv"
    (day.folder / "hub.toml").write_text("[seats]\nturn_s = 3\n", encoding="utf-8")
    env = isolated_env(day.folder) | {
        "PYTHONUNBUFFERED": "1",
        "PYTHONFAULTHANDLER": "1",
        "LP_NUM_THREADS": "1",
    }
    hub_command = [*ANYWHEEL, "hub", "--child", "--bind", HOST, "--port", str(day.port), "--code", CODE]
    hub_command += ["--seats", str(SEATS), *(f"--serial={port}" for port in serial_ports)]
    drive_command = [*ANYWHEEL, "drive", "--hub", str(day.address), "--seats", str(SEATS), "--headless"]
    drive_command += ["--world", "proving-ground", "--size", "320x180", "--quality", "low"]
    drive_command += ["--telemetry", str(telemetry), "--seconds", str(run_s + 600)]  # ends it, if orphaned
    hub = Lives(day, "hub", hub_command, env, HUB_LIMIT)
    simulator = Lives(day, "simulator", drive_command, env, SIMULATOR_LIMIT)
    watch = SeatWatch()
    driver = FreshDriver(day, watch, telemetry)

    def start_simulator() -> None:
        telemetry.unlink(missing_ok=True)
        simulator.start(run_s).cpu_affinity([max(os.sched_getaffinity(0))])  # headless has no frame cap

    try:
        hub.start(run_s)
        start_simulator()
        day.repeat(watch.follow, 0)
        day.repeat(hub.measure, 1)
        day.repeat(simulator.measure, 1)
        bring_visitors(day, serial_ports)
        next_driver_s = 0.0
        while day.time_s < run_s and not day.over.wait(0.2):
            if hub.is_due:
                with driver.driving():
                    hub.end()
                    driver.expect_neutral()
                hub.start(run_s)
            elif simulator.is_due:
                simulator.end()
                start_simulator()
            elif day.time_s >= next_driver_s:
                with driver.driving():
                    next_driver_s = day.time_s + _FRESH_DRIVER_EVERY_S
        with driver.driving():  # so both are up, and can be asked to stop
            pass
    except NoControlError as error:
        if not day.over.is_set():  # or else a process has died, which is the news
            day.fail(str(error))
    finally:
        day.end()
        simulator.end(gently=True)
        hub.end(gently=True)
    report(day, (hub, simulator), watch, driver)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--minutes", type=float, default=20.0)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--heats", action="store_true")
    options = parser.parse_args()
    if sys.platform != "linux":
        parser.error("The soak needs Linux, for its serial ports and loopback addresses.")
    shortest = heats.SHORTEST_MINUTES if options.heats else _SHORTEST_MINUTES
    if not options.minutes >= shortest:
        parser.error(f"--minutes must be at least {shortest}, or no life is long enough to judge.")
    if options.heats:
        faults = heats.soak_heats(options.minutes * 60, options.seed)
        print(f"{'Failed: ' + '; '.join(faults) if faults else 'Passed'}, with seed {options.seed}.")
        return int(bool(faults))
    with tempfile.TemporaryDirectory(prefix="anywheel-soak-") as folder:
        day = Day(Path(folder), free_port(), options.seed)
        day.say(f"soaking for {options.minutes:g} min, with seed {day.seed}")
        soak(day, options.minutes * 60)
    return int(bool(day.failures))


if __name__ == "__main__":
    sys.exit(main())
