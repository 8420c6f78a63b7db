"""What the traffic costs, against one car with full physics: `python -m benchmarks.traffic [WORLD]`.

Each figure is the median over simulated seconds, in the thread's CPU time. Each second with traffic is
timed next to one without, and the autopilot drives in both. The valley has no room for 1,000
vehicles, so those drive in Helsinki.
"""

import statistics
import sys

from anywheel import Drive
from benchmarks.actors import seconds
from checks.junctions import MAPS

SETTLE_S, RUNS = 20, 40
CASES = ((100, "valley"), (1000, str(MAPS / "helsinki.osm.pbf")))


def main() -> None:
    for count, default in CASES:
        world = sys.argv[1] if sys.argv[1:] else default
        alone, busy = (Drive(world, autopilot=True, traffic=traffic) for traffic in ("none", count))
        busy.step(seconds=SETTLE_S)
        times_s = [[seconds(lambda it=it: it.step(seconds=1)) for it in (alone, busy)] for _ in range(RUNS)]  # type: ignore[misc]
        cost = statistics.median(both_s / car_s - 1 for car_s, both_s in times_s)
        traffic = busy.state().traffic
        assert traffic and traffic.people
        print(
            f"{len(traffic.vehicles)} vehicles and {(traffic.people.start['id'] >= 0).sum()} people cost"
            f" {cost:.2f} of one car's {1e3 * statistics.median(it[0] for it in times_s):.0f} ms a second."
        )


if __name__ == "__main__":
    main()
