"""Small grounds and roads to drive cars on, and a loop that drives them."""

import math
from collections.abc import Callable

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import CarSpec, load_car
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.world.ground import Contact, Ground, Surface
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.terrain import Terrain

ALL_ASSISTS = Assists()
NO_ASSISTS = Assists(abs=False, traction=False, steering=False)
ORIGIN = Pose(0.0, 0.0, 0.0, 0.0)
SAMPLE_HZ = 60


class Plain(Ground):
    """An endless plane of one surface that rises to the east, with a kerb along y = `kerb_y` if asked."""

    def __init__(
        self, surface: Surface = Surface.ASPHALT, slope_deg: float = 0.0, kerb_y: float = math.inf
    ) -> None:
        super().__init__(Terrain.flat(64.0))
        self._surface, self._slope, self._kerb_y = int(surface), math.radians(slope_deg), kerb_y

    def under(self, x: float, y: float, z: float) -> Contact:
        height = x * math.tan(self._slope) + (0.12 if y > self._kerb_y else 0.0)
        return height, -math.sin(self._slope), 0.0, math.cos(self._slope), self._surface


def start(
    car: str | CarSpec = "sport",
    kmh: float = 0.0,
    *,
    ground: Ground | None = None,
    obstacles: Obstacles | None = None,
    assists: Assists = ALL_ASSISTS,
    pose: Pose = ORIGIN,
) -> Simulation:
    spec = load_car(car) if isinstance(car, str) else car
    simulation = Simulation(ground or Plain(), obstacles or Obstacles(), [(spec, pose)], assists)
    simulation.place(0, pose, kmh / 3.6)
    return simulation


def drive(
    simulation: Simulation,
    seconds: float,
    controls: Controls | Callable[[], Controls],
    until: Callable[[CarState], bool] = lambda _: False,
) -> list[CarState]:
    """Drive the only car, and return its state at SAMPLE_HZ."""
    states = []
    for _ in range(round(seconds * SAMPLE_HZ)):
        for _ in range(STEP_HZ // SAMPLE_HZ):
            simulation.step([controls if isinstance(controls, Controls) else controls()])
        states.append(simulation.cars[0].state())
        if until(states[-1]):
            break
    return states


def drift_deg(state: CarState) -> float:
    """The angle between where the car points and where it goes; 0 at a crawl."""
    east, north, _ = state.velocity
    if math.hypot(east, north) < 4.0:
        return 0.0
    return abs(math.degrees(math.remainder(math.atan2(north, east) - state.yaw, math.tau)))


def twisty_road() -> Route:
    """A closed road, 7.5 m wide: city corners, a fast sweeper, and hairpins on a 10 % hill."""
    half = [(160, 0), (10, 90), (50, 0), (10, -90), (40, 0), (150, 70), (60, 0), (16, 170), (70, 0)]
    half += [(16, -170), (60, 0), (45, 110)]  # it turns by 180 degrees, so twice over it closes
    points, heading = [np.zeros(2)], 0.0
    for size, turn_deg in half * 2:
        length = size * abs(math.radians(turn_deg)) if turn_deg else size
        pieces = math.ceil(length / 2)
        turn = math.radians(turn_deg) / pieces
        for _ in range(pieces):
            along = heading + turn / 2
            points.append(points[-1] + length / pieces * np.array([math.cos(along), math.sin(along)]))
            heading += turn
    plan = np.array(points[:-1])
    plan -= plan.mean(axis=0)
    return Route(np.column_stack([plan, _hills(*plan.T) + 0.05]), 7.5, closed=True)


def paved(road: Route) -> Ground:
    """The hills of `twisty_road`, with a road laid on them."""
    land = Terrain.flat(1024.0, 4.0)
    land.heights = _hills(*land.grid())
    s = np.linspace(0.0, road.length, round(road.length / 2))
    left, right = road.line(s, road.width(0) / 2), road.line(s, -road.width(0) / 2)
    for edge in (left, right):
        edge[:, 2] = _hills(edge[:, 0], edge[:, 1]) + 0.05
    strips = [np.stack([right[:-1], right[1:], left[1:]], 1), np.stack([right[:-1], left[1:], left[:-1]], 1)]
    return Ground(land, np.concatenate(strips))


def _hills(x: Array, y: Array) -> Array:
    heights: Array = 4.0 * np.sin(x / 50.0) + 4.0 * np.cos(y / 55.0)
    return heights
