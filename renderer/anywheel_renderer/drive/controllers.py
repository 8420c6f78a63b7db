"""What decides an actor's controls: a seat, the autopilot, a script or a recording."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from anywheel_renderer.drive.traffic.pilot import Pilot
from anywheel_renderer.physics import autopilot
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import PARKED, Controls

if TYPE_CHECKING:
    from anywheel_renderer.drive.actor import Actor

_ASTRAY_M = 4.0


class Controller(ABC):
    automatic = False
    """The computer drives, so a seat's device is not shaken, and a stranded car is put back."""
    obeys_traffic = False
    """The traffic plans its way, and tells it when to go."""

    def take_over(self, actor: "Actor") -> None:
        """Called when it is given an actor, and again whenever that actor is put down."""
        return

    @abstractmethod
    def controls(self, actor: "Actor") -> Controls:
        """Called once before each step."""


class Seat(Controller):
    """Whoever holds one of the hub's seats."""

    def __init__(self, number: int) -> None:
        self._number = number

    def controls(self, actor: "Actor") -> Controls:
        return actor.drive.seat_controls.get(self._number, PARKED)


class Autopilot(Controller):
    """Joins the world's route and follows it at a safe speed. It sees others only where there is traffic."""

    automatic = obeys_traffic = True

    def __init__(self, wait_s: float = 0.0) -> None:
        """It waits this long before it sets off."""
        self._wait_steps = round(wait_s * STEP_HZ)

    def take_over(self, actor: "Actor") -> None:
        self._sets_off_at = actor.drive.steps + self._wait_steps
        self._pilot: autopilot.Autopilot | Pilot | None = None
        if not actor.drive.spec.has_traffic:
            self._follow_route(actor)

    def controls(self, actor: "Actor") -> Controls:
        if not self._pilot:
            traffic = actor.drive.traffic
            if not (traffic and traffic.guests.are_welcome):
                self._follow_route(actor)
            else:
                self._pilot, self._sets_off_at = Pilot(actor, traffic.guests), 0
        return self._pilot.controls() if self._pilot and actor.drive.steps >= self._sets_off_at else PARKED

    def _follow_route(self, actor: "Actor") -> None:
        world, position, yaw = actor.drive.world, actor.body.position(), actor.pose.yaw
        route = world.route_from(position, yaw)
        if not world.timed:  # it would drive through buildings to reach a route that it is not on
            lane = route.pose(route.locate(position, yaw))
            if math.dist(position, (lane.x, lane.y, lane.z)) > _ASTRAY_M or math.cos(lane.yaw - yaw) < 0.5:
                actor.put_down(actor.clear_of_others(lane, on_route=not route.leads_to))
        self._pilot = autopilot.Autopilot(route, actor.body)


class Script(Controller):
    """A function of the actor, which is asked `hz` times a second. Its answer holds in between."""

    def __init__(self, decide: Callable[["Actor"], Controls], hz: float = 30) -> None:
        self._decide, self._every = decide, max(round(STEP_HZ / hz), 1)
        self._controls, self._calls = PARKED, 0

    def controls(self, actor: "Actor") -> Controls:
        if self._calls % self._every == 0:
            self._controls = self._decide(actor).checked()
        self._calls += 1
        return self._controls


class Recording(Controller):
    """The controls that an actor had in a recorded drive."""

    def __init__(self, look_up: Callable[[int, int], Controls]) -> None:
        """`look_up` takes the number of a step, from 1, and an actor's id."""
        self._look_up = look_up

    def controls(self, actor: "Actor") -> Controls:
        return self._look_up(actor.drive.steps + 1, actor.id)
