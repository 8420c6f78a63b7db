"""A drive: actors in a world, under a mode, in fixed steps."""

import math
import os
import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Any, Self

from msgspec import structs

from anywheel_protocol import Reading, SeatState
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Controller, Seat
from anywheel_renderer.drive.mode import mode_for
from anywheel_renderer.drive.state import DriveState, Event, Moment, Profile, Step
from anywheel_renderer.drive.telemetry import seat_stats
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.body import COLOUR
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import Simulation
from anywheel_renderer.physics.spec import CarSpec, load_car
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.weather import Weather
from anywheel_renderer.world.world import World

if TYPE_CHECKING:
    from anywheel_renderer.drive.traffic.traffic import Traffic

_WATCH_STEPS = STEP_HZ // 20
_GRID_M = 10.0

Named = str | os.PathLike[str]


class Drive:
    """The same description and the same controls always give the same drive.

    >>> Drive(world="proving-ground", car="hatch").step(throttle=1, seconds=2).cars[0].speed_mps > 5
    True
    """

    def __init__(
        self,
        world: Named | World | None = None,
        car: Named | CarSpec = "sport",
        *,
        further_cars: Sequence[Named | CarSpec] = (),
        quiet: bool = True,
        **options: Any,
    ) -> None:
        """The options are the other fields of `DriveSpec`. Unless `quiet`, a slow load says so."""
        usual = OWN_COURSE if options.get("task") or options.get("scenario") else DriveSpec().world
        self.spec = DriveSpec.of(
            world=world.name if isinstance(world, World) else os.fspath(world or usual),
            car=_name(car),
            further_cars=[_name(other) for other in further_cars],
            **options,
        )
        self.car, self.further_cars = _loaded(car), [_loaded(other) for other in further_cars]
        self.mode = mode_for(self.spec)(self)
        self.world = world if isinstance(world, World) else self.mode.load_world(quiet=quiet)
        assists = Assists(self.spec.anti_lock, self.spec.traction_control, self.spec.steering_assist)
        self.simulation = Simulation(self.world.ground, self.world.obstacles, [], assists)
        self.weather = Weather.named(self.spec.time, self.spec.weather, self.spec.visibility_m)
        """A mode may set it at any time. The grip follows from the next step."""
        self.simulation.wetness = self.weather.rain
        self.actors: list[Actor] = []
        self.seated: list[Actor] = []
        """The seats' cars, by seat."""
        self.seat_controls: dict[int, Controls] = {}
        self.traffic: Traffic | None = None
        self._arrivals = 0
        self._owed_steps = 0.0
        self._events: list[Event] = []
        self._history: deque[Step] = deque(maxlen=_WATCH_STEPS)
        self.mode.set_up()
        self._events.clear()  # a replay sets itself up in the same way
        if not self.seated:
            raise ValueError(f"{type(self.mode).__name__}.set_up must call add_seat at least once.")
        if self.spec.has_traffic:
            from anywheel_renderer.drive.traffic import traffic  # it loads shapely

            self.traffic = traffic.Traffic(
                self.world, self.simulation, self.spec.traffic, self.spec.seed, self.seated
            )

    @classmethod
    def from_spec(
        cls, spec: DriveSpec, car: CarSpec | None = None, *further_cars: CarSpec, quiet: bool = True
    ) -> Self:
        """The cars stand in for the files that the spec names."""
        cars: dict[str, Any] = {"car": car or spec.car, "further_cars": further_cars or spec.further_cars}
        return cls(quiet=quiet, **structs.asdict(spec) | cars)

    @property
    def steps(self) -> int:
        return self.simulation.steps

    @property
    def time_s(self) -> float:
        return self.simulation.time_s

    def step(
        self,
        steer: float = 0.0,
        throttle: float = 0.0,
        brake: float = 0.0,
        seconds: float = 0.1,
        *,
        handbrake: bool = False,
    ) -> DriveState:
        """Hold the first seat's controls for a time. Steering is from -1 (left) to 1, and pedals from 0 to 1.

        Time passes in steps of 1/360 s, and what is left over counts toward the next call.
        """
        if not 0 <= seconds < math.inf:
            raise ValueError(f"seconds must be a number from 0 up, not {seconds!r}.")
        asked = Controls(steer, throttle, brake).checked()
        seat = SeatState(0, "live", "script", "script:drive", "", asked.steer, asked.throttle, asked.brake)
        seat.held = ["handbrake"] if handbrake else []
        self.receive(Reading(True, seats=[seat]), {})
        self._owed_steps += seconds * STEP_HZ
        for _ in range(round(self._owed_steps)):
            self.tick()
            self._owed_steps -= 1
        return self.state()

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        """Take the seats' controls, which hold until the next call."""
        self.seat_controls = {
            it.seat: Controls(it.steer, it.throttle, it.brake, "handbrake" in it.held, it.status == "live")
            for it in reading.seats
        }
        self.mode.receive(reading, hub_info)

    def tick(self) -> None:
        """Take one step of 1 / STEP_HZ seconds."""
        mode, simulation, controls, applied = self.mode, self.simulation, [], []
        for actor in self.actors:
            asked = actor.asked = actor.controller.controls(actor)
            applied.append(governed := mode.govern(actor, asked))
            controls.append((actor.id, asked, governed))
        before = self._take_events() if self._events else ()
        weather = self.weather
        simulation.wetness = weather.rain
        if self.traffic:
            self.traffic.tick(self.actors)
        simulation.step(applied)
        if simulation.steps % _WATCH_STEPS == 0:
            for actor in self.actors:
                actor.watch()
        mode.stepped()
        after = self._take_events() if self._events else ()
        self._history.append(Step(simulation.steps, before, tuple(controls), after, mode.task_state, weather))

    def state(self) -> DriveState:
        simulation, history = self.simulation, tuple(self._history)
        if self._events and history:
            history = (*history[:-1], structs.replace(history[-1], after=(*history[-1].after, *self._events)))
        return DriveState(
            simulation.steps,
            simulation.time_s,
            tuple([actor.state() for actor in self.actors]),
            simulation.cones_hit,
            self.mode.display(),
            self.mode.task_state,
            simulation.cone_poses(),
            self.world,
            history,
            weather=self.weather,
            traffic=self.traffic.state() if self.traffic else None,
        )

    def moment(self) -> Moment:
        placings = {
            it.id: (it.placements, it.body.position(), it.body.chassis.orientation) for it in self.actors
        }
        return Moment(self.simulation.time_s, placings)

    def stats(self) -> dict[str, object]:
        first, *further = (
            seat_stats(actor.state()) | {"off_road_fraction": round(actor.off_road_fraction, 5)}
            for actor in self.seated
        )
        return {
            "world": self.world.name,
            "car": self.car.name,
            "assists": asdict(self.simulation.assists),
            "autopilot": self.spec.autopilot,
            "cones_hit": self.simulation.cones_hit,
            **first,
            "further_seats": further,
            **({"traffic": self.traffic.state().stats()} if self.traffic else {}),
            **self.mode.stats(),
        }

    def add(
        self,
        controller: Controller,
        pose: Pose,
        speed_mps: float = 0.0,
        *,
        car: Named | CarSpec | None = None,
        kinematic: bool = False,
        name: str | None = None,
        kind: str = "car",
        colour: str | None = None,
    ) -> Actor:
        """A new actor. A kinematic one is cheap: it has no tyres or springs, and touches nothing.

        Actors are added and removed between steps, or by the mode after one, and never by a controller.
        """
        if not all(map(math.isfinite, (*astuple(pose), speed_mps))):
            raise ValueError(f"An actor's pose and speed must be numbers, not {pose} and {speed_mps}.")
        if colour and not re.match(COLOUR, colour):
            raise ValueError(f'A colour is written like "#2f7de1", not {colour!r}.')
        spec, number = _loaded(car or self.car), self._arrivals
        profile = Profile(
            number, name or f"{kind}{number}", kind, spec, colour or spec.body.colour, kinematic
        )
        return self.admit(profile, controller, pose, speed_mps)

    def add_seat(
        self, pose: Pose | None = None, *, car: Named | CarSpec | None = None, colour: str | None = None
    ) -> Actor:
        """The next seat's car, during a mode's `set_up`. By default it starts behind the last one."""
        seat = len(self.seated)
        spec = _loaded(car or self.car_of(seat))
        profile = Profile(self._arrivals, f"seat{seat}", "car", spec, colour or spec.body.colour, seat=seat)
        pose = pose or self.world.start_at(self.spec.at, seat * _GRID_M, lane=seat % 2)
        return self.admit(profile, Seat(seat), pose)

    def car_of(self, seat: int) -> CarSpec:
        """The one that the spec gives a seat."""
        return self.further_cars[seat - 1] if 0 < seat <= len(self.further_cars) else self.car

    def change_car(self, actor: Actor, car: CarSpec, colour: str) -> Actor:
        """A new actor takes its place, its controller and any seat. With no change, it is the same one."""
        if (car, colour) == (actor.profile.car, actor.profile.colour):
            return actor
        profile = structs.replace(actor.profile, id=self._arrivals, car=car, colour=colour)
        successor = self.admit(profile, actor.controller, actor.pose)
        self.remove(actor)
        return successor

    def admit(self, profile: Profile, controller: Controller, pose: Pose, speed_mps: float = 0.0) -> Actor:
        """`add`, for a profile that is already made."""
        body = self.simulation.add(profile.car, pose, speed_mps, kinematic=profile.kinematic)
        actor = Actor(self, profile, body, controller, pose)
        body.touchable = self.spec.contact
        self.actors.append(actor)
        if profile.seat is not None:
            self.seated[profile.seat : profile.seat + 1] = [actor]
        self._arrivals = profile.id + 1
        self._events.append(Event(profile.id, pose, speed_mps, arrival=profile))
        controller.take_over(actor)
        return actor

    def remove(self, actor: Actor) -> None:
        if actor in self.seated:
            raise ValueError("A seat's car stays for the whole drive. Hand it to another controller instead.")
        self.simulation.remove(self._index(actor))
        self.actors.remove(actor)
        self._events.append(Event(actor.id, departure=True))

    def move(self, actor: Actor, pose: Pose, speed_mps: float) -> None:
        """The body's part of `Actor.place`."""
        self.simulation.place(self._index(actor), pose, speed_mps)
        self._events.append(Event(actor.id, pose, speed_mps))

    def carry(self, actor: Actor, pose: Pose, speed_mps: float) -> None:
        """`move`, as a part of a kinematic actor's motion, which cameras follow without a jump."""
        self.simulation.place(self._index(actor), pose, speed_mps)
        self._events.append(Event(actor.id, pose, speed_mps, carried=True))

    def strike(self, actor: Actor, blow: Vec3) -> None:
        """A collision with something that is no actor. `Event.blow` says what it does to the car."""
        if isinstance(actor.body, Car):
            actor.body.impacts.touch(self.steps)
            self.simulation.shove(actor.body, complex(*blow[:2]), blow[2])
        self._events.append(Event(actor.id, blow=blow))

    def set_touchable(self, actor: Actor, touchable: bool) -> None:
        """Other cars pass through one that is not. It still meets walls and cones."""
        if touchable != actor.body.touchable:
            self.simulation.set_touchable(self._index(actor), touchable)
            self._events.append(Event(actor.id, touchable=touchable))

    def reset_cones(self) -> None:
        self.simulation.reset_cones()
        self._events.append(Event())

    def near(self, spot: Pose, within_m: float) -> list[Actor]:
        """The actors whose centres are this near on the map, the nearest first."""
        gaps = {it: math.dist(it.body.position()[:2], (spot.x, spot.y)) for it in self.actors}
        return sorted((actor for actor, gap in gaps.items() if gap < within_m), key=gaps.__getitem__)

    def _index(self, actor: Actor) -> int:
        if actor not in self.actors:
            raise ValueError(f"{actor.profile.name} is no longer in this drive.")
        return self.actors.index(actor)

    def _take_events(self) -> tuple[Event, ...]:
        events = tuple(self._events)
        self._events.clear()
        return events


def _name(car: Named | CarSpec) -> str:
    return car.name if isinstance(car, CarSpec) else os.fspath(car)


def _loaded(car: Named | CarSpec) -> CarSpec:
    return car if isinstance(car, CarSpec) else load_car(os.fspath(car))
