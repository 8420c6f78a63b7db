"""One seat's car, its laps and its mishaps."""

import math
from collections.abc import Sequence

from anywheel_protocol import Feedback
from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.laps import LapTimer
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.world import World

COLUMNS = (
    *("x_m", "y_m", "z_m", "yaw_deg", "speed_mps", "steer", "throttle", "brake", "handbrake"),
    *("roll_deg", "pitch_deg", "yaw_rate_dps", "gear", "rpm", "off_road", "collisions"),
)
PARKED = Controls(live=False)

_DROWNED_M = 0.7
_RUMBLE_S = 0.25
_HARD_IMPACT_MPS = 8.0
_ROOM_M = 7.0  # a car is put down no nearer than this to another
_CONVOY_GAP_S = 1.5
_ASTRAY_M = 4.0


def telemetry_row(state: CarState, controls: Controls) -> Sequence[float]:
    return (
        *state.position,
        math.degrees(state.yaw),
        state.speed_mps,
        *(float(controls.steer), float(controls.throttle), float(controls.brake), int(controls.handbrake)),
        *(math.degrees(angle) for angle in (state.roll, state.pitch, state.yaw_rate)),
        *(state.gear, state.rpm, int(state.off_road), state.collisions),
    )


class Driver:
    def __init__(self, world: World, simulation: Simulation, seat: int, start: Pose) -> None:
        self._world, self._simulation, self.seat, self._start = world, simulation, seat, start
        self.car = simulation.cars[seat]
        self.controls = PARKED
        self.autopilot: Autopilot | None = None
        self.laps = LapTimer(world.loop, start.x, start.y)
        self.before = self.car.state()
        self.placements = 0
        """Goes up whenever the car is lifted and put down, so that a view can cut instead of following."""
        self.needs_reset = self.on_task = False
        self._sets_off_at = self._watched = self._off_road = self._collisions = 0
        self._rumble, self._rumble_until_s = 0.0, 0.0

    def engage_autopilot(self) -> None:
        """Autopilots do not see each other, so they set off one after another."""
        state = self.car.state()
        route = self._world.route_from(state.position, state.yaw)
        if not self._world.timed:  # it would drive through buildings to reach a route that it is not on
            pose = route.pose(route.locate(state.position, state.yaw))
            if (
                math.dist(state.position, (pose.x, pose.y, pose.z)) > _ASTRAY_M
                or math.cos(pose.yaw - state.yaw) < 0.5
            ):
                self.autopilot = None
                self._place(self._clear_of_others(pose, on_loop=not route.leads_to))
        self.autopilot = Autopilot(route, self.car)
        self._sets_off_at = self._simulation.steps + round(self.seat * _CONVOY_GAP_S * STEP_HZ)

    def next_controls(self) -> Controls:
        if self.autopilot:
            self.controls = (
                self.autopilot.controls() if self._simulation.steps >= self._sets_off_at else PARKED
            )
        return self.controls

    def restart(self, *, keep_times: bool, alone: bool = False) -> None:
        """`alone` if the other cars stay where they are, so that one of them may be on this car's spot."""
        finished = self.laps.times
        pose = self._clear_of_others(self._start) if alone else self._start
        self._place(pose)
        self.laps = LapTimer(self._world.loop, pose.x, pose.y)
        if keep_times:
            self.laps.times = finished

    def recover(self) -> None:
        state, on_loop = self.car.state(), self.autopilot is not None or self.on_task
        pose = self._lane_near(*state.position, state.yaw, on_loop=on_loop)
        self._place(self._clear_of_others(pose, on_loop=on_loop))

    def _lane_near(self, x: float, y: float, z: float, yaw: float, *, on_loop: bool) -> Pose:
        world = self._world
        if on_loop and not world.timed:
            return world.route.pose(world.route.locate((x, y, z), yaw))
        return world.nearest_lane(x, y, yaw, z)

    def _clear_of_others(self, pose: Pose, *, on_loop: bool = False) -> Pose:
        others = [car.state().position[:2] for car in self._simulation.cars if car is not self.car]
        for _ in range(4 * len(others)):
            if all(math.dist(other, (pose.x, pose.y)) >= _ROOM_M for other in others):
                break
            behind = pose.x - _ROOM_M * math.cos(pose.yaw), pose.y - _ROOM_M * math.sin(pose.yaw)
            pose = self._lane_near(*behind, pose.z, pose.yaw, on_loop=on_loop)
        return pose

    def _place(self, pose: Pose) -> None:
        self._simulation.place(self.seat, pose)
        self.before = self.car.state()
        self.placements += 1
        self.needs_reset = False
        if self.autopilot:
            self.engage_autopilot()

    def watch(self) -> None:
        """Call it several times a simulated second."""
        state, time_s = self.car.state(), self._simulation.time_s
        x, y, z = state.position
        if self._world.timed:
            self.laps.update(x, y, time_s)
        self._watched += 1
        self._off_road += state.off_road
        self.needs_reset = state.needs_reset
        if state.collisions > self._collisions:
            self._collisions = state.collisions
            self._rumble, self._rumble_until_s = (
                min(0.3 + state.impact / _HARD_IMPACT_MPS, 1.0),
                time_s + _RUMBLE_S,
            )
        sunk = z < self._world.water_z - _DROWNED_M  # as is a car in a tunnel, but that is paved
        drowned = sunk and all(wheel.surface == Surface.GRASS for wheel in state.wheels)
        if drowned or (self.needs_reset and self.autopilot):
            self.recover()

    def feedback(self) -> Feedback:
        if self.autopilot:
            return Feedback(self.seat)
        rumble = self._rumble if self._simulation.time_s < self._rumble_until_s else 0.0
        return Feedback(self.seat, self.car.chassis.velocity[0], rumble)

    def telemetry(self) -> Sequence[float]:
        return telemetry_row(self.car.state(), self.controls)

    def stats(self) -> dict[str, object]:
        state = self.car.state()
        return {
            "distance_m": round(state.distance_m, 2),
            "off_road_fraction": round(self._off_road / max(self._watched, 1), 5),
            "collisions": state.collisions,
            "resets": self.placements,
            "lap_times_s": [round(time_s, 3) for time_s in self.laps.times],
        }
