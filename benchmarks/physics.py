"""How many times faster than real time the physics runs. From the root: python -m benchmarks.physics

Each case is timed in the thread's CPU time, three times, and the best is printed. The worst frame is the
slowest run of six steps, a 60 Hz frame's worth, taking each frame's best of the three.
With ANYWHEEL_COMPILED=0, it times the source and not the compiled physics.
"""

import time
from collections.abc import Callable

import numpy as np

from anywheel_renderer import compiled
from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.obstacles import Obstacles
from tests.rigs.proving import paved, twisty_road

SECONDS = 30
FRAME_HZ = 60
FORM = "compiled" if compiled.is_in_use() else "plain Python (python -m scripts.compile_physics compiles it)"


def crowded(road: Route, cone_offset_m: float) -> Obstacles:
    """15,000 posts, 3,000 boxes and 50 cones. Rails line both edges, and posts stand close behind them."""
    random = np.random.default_rng(1)
    s = np.linspace(0.0, road.length, 1_500, endpoint=False)
    headings = np.interp(s, road.stations, road.headings)
    halves = np.tile([road.length / 3_000, 0.1, 0.5], (len(s), 1))
    boxes = [
        np.column_stack([road.line(s, side) + halves * (0, 0, 1), halves, headings]) for side in (-4.5, 4.5)
    ]
    offsets = random.uniform(5.0, 9.0, 15_000) * random.choice([-1, 1], 15_000)
    feet = road.line(random.uniform(0.0, road.length, 15_000), offsets)
    posts = np.column_stack([feet, np.tile([0.2, 6.0], (len(feet), 1))])
    return Obstacles(np.vstack(boxes), posts, road.line(np.linspace(30.0, 450.0, 50), cone_offset_m))


def run(road: Route, obstacles: Obstacles, cars: int) -> tuple[list[float], float, Simulation]:
    starts = [(load_car("sport"), road.pose(150.0 * i)) for i in range(cars)]
    simulation = Simulation(paved(road), obstacles, starts)
    drivers = [Autopilot(road, car) for car in simulation.cars]
    frames, began = [], time.thread_time()
    for _ in range(SECONDS * FRAME_HZ):
        frame_began = time.perf_counter()
        for _ in range(STEP_HZ // FRAME_HZ):
            simulation.step([driver.controls() for driver in drivers])
        frames.append(time.perf_counter() - frame_began)
    return frames, time.thread_time() - began, simulation


def microseconds(call: Callable[[], object]) -> float:
    began = time.thread_time()
    for _ in range(10_000):
        call()
    return (time.thread_time() - began) * 100


def main() -> None:
    road = twisty_road()
    cases = {
        "empty world": (Obstacles(), 1),
        "crowded world": (crowded(road, 3.0), 1),
        "crowded, hitting cones": (crowded(road, road.lane_offset(0.0)), 1),
        "crowded, four cars": (crowded(road, 3.0), 4),
    }
    print(f"The physics is {FORM}.")
    print(f"{'autopilot included':24} x real time  us a step  worst frame ms  cones hit  collisions")
    for name, (obstacles, cars) in cases.items():
        frames, times, simulations = zip(*(run(road, obstacles, cars) for _ in range(3)), strict=True)
        best, simulation = min(times), simulations[0]
        print(
            f"{name:24} {SECONDS / best:11.1f} {best / simulation.steps * 1e6:10.0f} "
            f"{np.min(frames, axis=0).max() * 1e3:15.2f} {simulation.cones_hit:10} "
            f"{simulation.cars[0].state().collisions:11}"
        )
    print(f"state(): {microseconds(simulation.cars[0].state):.0f} us")


if __name__ == "__main__":
    main()
