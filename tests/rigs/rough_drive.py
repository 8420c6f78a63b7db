"""Prints whether the physics is plain or compiled, then every state of a rough drive to the last bit.

It needs only Anywheel, so that the zip's Python can run it too.
"""

import importlib
import math

import numpy as np

from anywheel_renderer import compiled
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.ground import Ground, Surface
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.terrain import Terrain

SECONDS = 6


def yard(assists: Assists) -> Simulation:
    """Strips of every surface, with kerbs between them, on bumpy grass. Then come cones and a wall."""
    land = Terrain.flat(256.0, 4.0)
    x, y = land.grid()
    land.heights = 0.1 * np.sin(x / 3) * np.cos(y / 5) - 0.1
    paving, surfaces = [], []
    for i, surface in enumerate((Surface.ASPHALT, Surface.PAVEMENT, Surface.GRAVEL, Surface.ASPHALT)):
        west, z = 14.0 * i - 5, 0.1 * (i % 2)
        a, b, c, d = (west, -9, z), (west + 12, -9, z), (west + 12, 9, z), (west, 9, z)
        paving += [(a, b, c), (a, c, d)]
        surfaces += [surface] * 2
    wall = np.array([[50.0, 0, 1, 0.5, 60, 2, 0.2]])
    cones = np.array([[20.0, y, 0.1] for y in range(-6, 7, 2)])
    ground = Ground(land, np.array(paving), np.array(surfaces))
    simulation = Simulation(ground, Obstacles(wall, cones=cones), [], assists)
    for name, side in (("sport", 2.0), ("hatch", -2.0)):
        simulation.add(load_car(name), Pose(0.0, side, 0.0, 0.0), 15.0)
    return simulation


def controls(time_s: float, side: int) -> Controls:
    """Some are whole numbers, as a program may give them."""
    steer = 0.3 * side * math.cos(3 * time_s)
    if time_s < 3:
        return Controls(steer, throttle=1, handbrake=1.5 < time_s < 1.8)
    return Controls(steer, brake=1, live=time_s < 5.7)


def main() -> None:
    modules = [importlib.import_module(f"anywheel_renderer.{name}") for name in compiled.MODULES]
    print(*{"plain" if module.__file__.endswith(".py") else "compiled" for module in modules})
    angles = np.linspace(0, math.tau, 90, endpoint=False)
    ring = Road(30 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), 7.0, closed=True)
    for assists in (Assists(), Assists(abs=False, traction=False, steering=False)):
        simulation = yard(assists)
        for step in range(SECONDS * STEP_HZ):
            simulation.wetness = 0.0 if simulation.time_s < 1 else 0.6
            simulation.step([controls(simulation.time_s, side) for side in (1, -1)])
            if step % 60 == 0:
                for car in simulation.cars:
                    print(car.state(), car.steering_torque(), car.aids_at_work(), simulation.cones_hit)
                    print(ring.from_world(*car.position()[:2], step / 10))


if __name__ == "__main__":
    main()
