"""What one more actor costs a step, against the first car: `python -m benchmarks.actors`.

Each figure is the best of many short runs, in the thread's CPU time.
"""

import time
from collections.abc import Callable

from anywheel import Controls, Drive, Script

STEPS, RUNS = 36, 40
CASES = {"full physics": (False, (1, 8)), "kinematic": (True, (10, 100))}


def seconds(call: Callable[[], object]) -> float:
    began = time.thread_time()
    call()
    return time.thread_time() - began


def with_actors(count: int, *, kinematic: bool) -> Drive:
    drive = Drive("proving-ground")
    for number in range(1, count + 1):
        pose = drive.world.route.pose(12.0 * number)
        drive.add(Script(lambda _: Controls(throttle=0.1)), pose, 5.0, kinematic=kinematic)
    return drive


def step_s(drive: Drive) -> float:
    return seconds(lambda: [drive.tick() for _ in range(STEPS)]) / STEPS


def main() -> None:
    alone = with_actors(0, kinematic=False)
    for name, (kinematic, counts) in CASES.items():
        for count in counts:
            drive = with_actors(count, kinematic=kinematic)
            first_s = seconds(drive.tick)
            one_s, all_s = map(min, zip(*((step_s(alone), step_s(drive)) for _ in range(RUNS)), strict=True))
            print(
                f"{count:3} more, {name}: each costs {(all_s - one_s) / count / one_s:.2f} of the"
                f" first car's {one_s * 1e6:.0f} us. The first step took {first_s * 1e3:.0f} ms."
            )


if __name__ == "__main__":
    main()
