"""Follows the people through long drives in busy traffic: `python -m checks.people [--minutes N] [TOWN...]`.

It fails if anyone is inside a vehicle, appears or vanishes in sight, or has to leap from the autopilot.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.people.people import SIGHT_M
from anywheel_renderer.drive.people.rows import NOBODY
from anywheel_renderer.drive.traffic.state import TRAFFIC_HZ
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import LENGTH_M, WIDTH_M

MAPS = Path(__file__).parents[2] / "shared/data/maps"
TOWNS = ("valley", "nuremberg.osm", "leeds.osm.gz", "monaco.osm.gz", "helsinki.osm.pbf")
FAULTS = ("inside a vehicle", "came or went in sight", "near misses")


def inside(people: Array, vehicles: Array) -> int:
    apart = (people["x"] + 1j * people["y"])[:, None] - (vehicles["x"] + 1j * vehicles["y"])
    local, kinds = apart * np.exp(-1j * vehicles["yaw"]), vehicles["kind"]
    within = (np.abs(local.real) < LENGTH_M[kinds] / 2) & (np.abs(local.imag) < WIDTH_M[kinds] / 2)
    return int(np.count_nonzero(within & (np.abs(people["z"][:, None] - vehicles["z"]) < 2)))


def follow(drive: Drive, seconds: float) -> Counter[str]:
    """How often each thing was seen, halfway through each of the traffic's steps."""
    found: Counter[str] = Counter()
    state, before = drive.step(seconds=1.5 / TRAFFIC_HZ), None
    while state.time_s < seconds:
        placements, state = state.seated[0].placements, drive.step(seconds=1 / TRAFFIC_HZ)
        assert state.traffic and state.traffic.people is not None
        rows, (x, y, _) = state.traffic.people.at(state.time_s), state.seated[0].motion.position
        people = rows[rows["id"] != NOBODY]
        found["inside a vehicle"] += inside(people, state.traffic.vehicles.at(state.time_s))
        found["inside a vehicle"] += inside(people, state.traffic.parked) if state.time_s % 1 < 0.1 else 0
        if before is not None and placements == state.seated[0].placements:
            changed = rows["id"] != before["id"]
            for table in (rows, before):
                near = np.hypot(table["x"] - x, table["y"] - y) < SIGHT_M
                found["came or went in sight"] += int(
                    np.count_nonzero(changed & near & (table["id"] != NOBODY))
                )
            found["leaps"] += int(np.count_nonzero((rows["leap"] > 0) & (before["leap"] == 0)))
        found["most people"] = max(found["most people"], len(people))
        found["near misses"], before = state.traffic.counts.near_misses, rows
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("towns", nargs="*", default=TOWNS)
    parser.add_argument("--minutes", type=float, default=5.0)
    options, failed = parser.parse_args(), False
    for town in options.towns:
        world = MAPS / town if (MAPS / town).is_file() else town
        drive = Drive(world, traffic="busy", autopilot=True, left_hand=town.startswith("leeds"))
        found = follow(drive, 60 * options.minutes)
        print(f"{town}: " + ", ".join(f"{name} {count}" for name, count in found.items()), flush=True)
        failed |= any(found[fault] for fault in FAULTS)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
