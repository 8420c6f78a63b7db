"""Makes a scenario's actors solid to the participant's car. They pass through each other."""

import math
from dataclasses import dataclass

from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.scenarios.actor import SCENARIO_HZ, STEP_S, ScenarioActor
from anywheel_renderer.drive.scenarios.model import Spot, Steps
from anywheel_renderer.drive.scenarios.motion import Dynamics, change_speed
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.traffic.crashes import car_slider
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.sliders import Slider, strike
from anywheel_renderer.world.vehicle_kinds import KINDS

_MASS_KG = {kind.name: kind.mass_kg for kind in KINDS} | {"person": 75.0}
_LEVELS_APART_M = 3.0
_REST_S = 1.5
_DRIVING_ON = Dynamics("linear", "rate", 2.0)
_STRAIGHTENING_M = 30.0


@dataclass
class _Wreck:
    body: Slider
    spot: Spot
    speed_mps: float
    """Where it was in its lane, and how fast it went, when it was struck."""
    still_s: float = 0.0


class Collisions:
    """A vehicle that is struck slides to rest, and then drives on if it was moving. A person disappears."""

    def __init__(self, run: Run, driver: Actor) -> None:
        self._run, self._driver = run, driver
        self._wrecks: dict[ScenarioActor, _Wreck] = {}
        self._recovering: list[Steps] = []

    def step(self) -> None:
        """After each step of the scenario."""
        self._recovering = [steps for steps in self._recovering if next(steps, True) is None]
        for actor, wreck in [*self._wrecks.items()]:
            self._slide(actor, wreck)
        own = self._run.participant
        for actor in self._run.others():
            near = abs(actor.at - own.at) < actor.length_m + own.length_m
            if near and abs(actor.z - own.z) < _LEVELS_APART_M:
                self._meet(actor)

    def _meet(self, actor: ScenarioActor) -> None:
        size = actor.length_m / 2, actor.width_m / 2, _MASS_KG[actor.entity.kind]
        intact = _Wreck(Slider(actor.centre, actor.yaw, *size, actor.velocity), actor.spot, actor.speed_mps)
        wreck, car = self._wrecks.get(actor, intact), car_slider(self._driver.body)
        velocity, spin = car.velocity, car.spin
        if not strike(car, wreck.body):
            return
        change = car.velocity - velocity
        self._driver.drive.strike(self._driver, (change.real, change.imag, car.spin - spin))
        actor.drop_orders()
        if actor.entity.kind == "person":
            actor.visible = False
        else:
            self._wrecks[actor], wreck.still_s, actor.scripted = wreck, 0.0, False

    def _slide(self, actor: ScenarioActor, wreck: _Wreck) -> None:
        body = wreck.body
        for _ in range(STEP_HZ // SCENARIO_HZ):
            body.slide()
        z = actor.way.to_world(actor.s_m, actor.offset_m)[2]
        actor.follow(body.at, z, body.yaw, abs(body.velocity))
        wreck.still_s = 0.0 if body.moves else wreck.still_s + STEP_S
        if wreck.still_s >= _REST_S:
            del self._wrecks[actor]
            actor.scripted = True
            actor.askew = math.remainder(body.yaw - actor.way.heading(actor.s_m) - actor.turn, math.tau)
            self._recovering.append(change_speed(actor, lambda: wreck.speed_mps, _DRIVING_ON))
            self._recovering.append(actor.obey("sideways", _straighten(actor, wreck.spot.offset_m)))


def _straighten(actor: ScenarioActor, offset_m: float) -> Steps:
    start_m, askew, aside_m = actor.travelled_m, actor.askew, actor.offset_m - offset_m
    left = 1.0
    while left:
        yield
        left = max(1 - (actor.travelled_m - start_m) / _STRAIGHTENING_M, 0.0)
        actor.askew, actor.offset_m = askew * left, offset_m + aside_m * left
