"""The rules of the drive: a seat's controls move a car, laps are timed, and a stranded car is put back."""

import math
from collections.abc import Sequence
from dataclasses import asdict

from anywheel_protocol import Feedback, Reading, UserError
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.scenes.drive.laps import LapTimer
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.world import World

_WATCH_STEPS = STEP_HZ // 20
_DROWNED_M = 0.7
_RUMBLE_S = 0.25
_HARD_IMPACT_MPS = 8.0


def start_pose(world: World, place: str | None) -> Pose:
    name = place.strip().lower() if place else next(iter(world.places))
    if name not in world.places:
        raise UserError(
            f"{world.name} has no place called {place!r}. Give --at one of: {', '.join(world.places)}."
        )
    return world.loop.pose(world.places[name])


class Drive:
    title = "drive.title"
    step_hz = STEP_HZ
    telemetry_columns: Sequence[str] = (
        *("x_m", "y_m", "z_m", "yaw_deg", "speed_mps", "steer", "throttle", "brake", "handbrake"),
        *("roll_deg", "pitch_deg", "yaw_rate_dps", "gear", "rpm", "off_road", "collisions"),
    )

    def __init__(
        self, world: World, spec: CarSpec, start: Pose, assists: Assists, *, autopilot: bool = False
    ) -> None:
        self.world, self.spec, self._start = world, spec, start
        self.simulation = Simulation(world.ground, world.obstacles, [(spec, start)], assists)
        self.car = self.simulation.cars[0]
        self.autopilot = Autopilot(world.loop, self.car) if autopilot else None
        self.controls = Controls(live=False)
        self.laps = LapTimer(world.loop, start.x, start.y)
        self.before = self.car.state()
        self.placements = 0
        """Goes up whenever the car is lifted and put down, so that a view can cut instead of following."""
        self.needs_reset = False
        self._watched = self._off_road = self._collisions = 0
        self._rumble, self._rumble_until_s = 0.0, 0.0

    def receive(self, reading: Reading) -> None:
        seat = reading.seat(0)
        if not self.autopilot:
            live = seat.status == "live"
            self.controls = Controls(seat.steer, seat.throttle, seat.brake, "handbrake" in seat.held, live)
        if seat.presses.get("reset") or (self.needs_reset and seat.presses.get("action")):
            self.recover()

    def remember(self) -> None:
        self.before = self.car.state()

    def step(self) -> None:
        if self.autopilot:
            self.controls = self.autopilot.controls()
        self.simulation.step((self.controls,))
        if self.simulation.steps % _WATCH_STEPS == 0:
            self._watch()

    def restart(self) -> None:
        self.simulation.reset_cones()
        self._place(self._start)
        finished = self.laps.times
        self.laps = LapTimer(self.world.loop, self._start.x, self._start.y)
        self.laps.times = finished

    def recover(self) -> None:
        state = self.car.state()
        self._place(self.world.nearest_lane(*state.position[:2], state.yaw))

    def _place(self, pose: Pose) -> None:
        self.simulation.place(0, pose)
        self.remember()
        self.placements += 1
        self.needs_reset = False
        if self.autopilot:
            self.autopilot.relocate()

    def _watch(self) -> None:
        state, time_s = self.car.state(), self.simulation.time_s
        x, y, z = state.position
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
        if z < self.world.water_z - _DROWNED_M or (self.needs_reset and self.autopilot):
            self.recover()

    def feedback(self) -> Sequence[Feedback]:
        rumble = self._rumble if self.simulation.time_s < self._rumble_until_s else 0.0
        return [Feedback(0, self.before.speed_mps, rumble)]

    def telemetry(self) -> Sequence[float]:
        state, controls = self.car.state(), self.controls
        return (
            *state.position,
            math.degrees(state.yaw),
            state.speed_mps,
            *(controls.steer, controls.throttle, controls.brake, int(controls.handbrake)),
            *(math.degrees(angle) for angle in (state.roll, state.pitch, state.yaw_rate)),
            *(state.gear, state.rpm, int(state.off_road), state.collisions),
        )

    def stats(self) -> dict[str, object]:
        state = self.car.state()
        return {
            "world": self.world.name,
            "car": self.spec.name,
            "assists": asdict(self.simulation.assists),
            "autopilot": self.autopilot is not None,
            "distance_m": round(state.distance_m, 2),
            "off_road_fraction": round(self._off_road / max(self._watched, 1), 5),
            "collisions": state.collisions,
            "cones_hit": self.simulation.cones_hit,
            "resets": self.placements,
            "lap_times_s": [round(time_s, 3) for time_s in self.laps.times],
        }
