"""`python -m checks.traffic [--seed N] [--minutes M] [WORLD...]`: the autopilot in busy traffic.

By default it drives for ten minutes in the valley and each shared town at three seeds, and for two minutes
on each shared OpenDRIVE file.
"""

import argparse
import sys
from pathlib import Path

from anywheel import Drive
from anywheel_protocol.drive_spec import parse_traffic
from checks.junctions import LEFT_HAND, MAPS, TOWNS
from checks.traffic.judge import LEAST_NEAR, NEAR_M, Judge

_OPENDRIVE = MAPS.parent / "asam/xodr"
_SHOWN = 4


def judged(drive: Drive, seconds: float) -> Judge:
    judge = Judge(drive.world)
    for _ in range(round(10 * seconds)):
        judge.look(drive.step(seconds=0.1))
    return judge


def passes(world: str, seed: int, minutes: float, traffic: str, seats: int) -> bool:
    name = Path(world).name
    options = {"seed": seed, "seats": seats, "left_hand": name.startswith(LEFT_HAND)}
    drive = Drive(world, traffic=parse_traffic(traffic), autopilot=True, **options)
    verdict, state = judged(drive, 60 * minutes).verdict, drive.state()
    assert state.traffic
    print(
        f"{name}, seed {seed}: {verdict.moving_near:.1f} moving within {NEAR_M:.0f} m, longest stand"
        f" {verdict.longest_stand_s:.0f} s, {verdict.lights_passed} lights passed, nearest appearance"
        f" {verdict.nearest_change_m:.0f} m, {verdict.left_in_sight} seen leaving the map from afar."
        f" The autopilot drove {state.cars[0].motion.distance_m:.0f} m"
        f" and was put down {state.cars[0].placements} times. {state.traffic.stats()}",
        flush=True,
    )
    for kind, culprits in verdict.faults.items():
        shown = "; ".join(f"{who} {where}" for who, where in [*culprits.items()][:_SHOWN])
        print(f"  FAULT, {len(culprits)} times: {kind}: {shown}")
    if sparse := name in TOWNS and traffic == "busy" and verdict.moving_near < LEAST_NEAR:
        print(f"  FAULT: fewer than {LEAST_NEAR} moving vehicles are near")
    return not (verdict.faults or sparse or any(state.traffic.counts))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "worlds", nargs="*", help="a world's name, a file, or how a shared file's name begins"
    )
    parser.add_argument("--seed", type=int, action="append")
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--traffic", default="busy")
    parser.add_argument("--seats", type=int, default=1)
    asked = parser.parse_args()
    shared = [*(MAPS / town for town in TOWNS), *sorted(_OPENDRIVE.glob("*.xodr"))]
    results = []
    for name in asked.worlds or ["valley", *map(str, shared)]:
        world = next((str(path) for path in shared if path.name.startswith(name)), name)
        seeds, minutes = ((1,), 2) if world.endswith(".xodr") else ((1, 2, 3), 10)
        for seed in asked.seed or seeds:
            results.append(passes(world, seed, asked.minutes or minutes, asked.traffic, asked.seats))
    print(f"{sum(results)} of {len(results)} drives passed.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
