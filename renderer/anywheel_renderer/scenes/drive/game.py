"""The rules of the drive: each seat's controls move its car, and a stranded car is put back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from anywheel_protocol import Feedback, Reading
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.scenes.drive.driver import COLUMNS, Driver
from anywheel_renderer.scenes.drive.open_day import OpenDay
from anywheel_renderer.scenes.drive.tasks.task import Task
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.world import World

_WATCH_STEPS = STEP_HZ // 20
_GRID_M = 10.0


def start_pose(world: World, place: str | None, seat: int = 0) -> Pose:
    """Further seats start behind the first, in alternate lanes."""
    return world.start_at(place, seat * _GRID_M, lane=seat % 2)


class Drive:
    name = "drive"
    step_hz = STEP_HZ

    def __init__(
        self,
        world: World,
        spec: CarSpec,
        starts: Sequence[Pose],
        assists: Assists,
        *,
        autopilot: bool = False,
        best_laps: BestLaps | None = None,
    ) -> None:
        """With `best_laps` it is an open day, unless the autopilot is to drive throughout."""
        self.world, self.spec, self._autopilot = world, spec, autopilot
        self.simulation = Simulation(
            world.ground, world.obstacles, [(spec, start) for start in starts], assists
        )
        self.drivers = [Driver(world, self.simulation, seat, start) for seat, start in enumerate(starts)]
        self.open_day = OpenDay(self.drivers, best_laps) if best_laps and not autopilot else None
        self.task: Task | None = None
        if autopilot:
            for driver in self.drivers:
                driver.engage_autopilot()
        further = (f"seat{seat}_{column}" for seat in range(1, len(starts)) for column in COLUMNS)
        self.telemetry_columns: Sequence[str] = (*COLUMNS, *further)

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        if self.open_day:
            self.open_day.follow(reading, hub_info, self.simulation.time_s)
        for driver in self.drivers:
            seat = reading.seat(driver.seat)
            if not driver.autopilot:
                live = seat.status == "live"
                driver.controls = Controls(
                    seat.steer, seat.throttle, seat.brake, "handbrake" in seat.held, live
                )
            if self.task:
                driver.controls = self.task.admit(seat, driver.controls)
                if self.task.phase != "running":
                    continue
            if seat.presses.get("reset") or (driver.needs_reset and seat.presses.get("action")):
                driver.recover()

    def remember(self) -> None:
        for driver in self.drivers:
            driver.before = driver.car.state()

    def step(self) -> None:
        controls = [driver.next_controls() for driver in self.drivers]
        self.simulation.step([self.task.govern(controls[0])] if self.task else controls)
        if self.simulation.steps % _WATCH_STEPS == 0:
            for driver in self.drivers:
                driver.watch()
        if self.task:
            self.task.advance()

    def restart(self) -> None:
        if self.task:
            self.task.refuse_restart()
            return
        self.simulation.reset_cones()
        for driver in self.drivers:
            driver.restart(keep_times=True)

    def recover(self) -> None:
        """The first seat's car, and any other that is stranded."""
        if self.task and self.task.phase != "running":
            return
        for driver in self.drivers:
            if driver.seat == 0 or driver.needs_reset:
                driver.recover()

    def feedback(self) -> Sequence[Feedback]:
        return [driver.feedback() for driver in self.drivers]

    def telemetry(self) -> Sequence[float]:
        return [value for driver in self.drivers for value in driver.telemetry()]

    def stats(self) -> dict[str, object]:
        return {
            "world": self.world.name,
            "car": self.spec.name,
            "assists": asdict(self.simulation.assists),
            "autopilot": self._autopilot,
            "cones_hit": self.simulation.cones_hit,
            **self.drivers[0].stats(),
            "further_seats": [driver.stats() for driver in self.drivers[1:]],
        }
