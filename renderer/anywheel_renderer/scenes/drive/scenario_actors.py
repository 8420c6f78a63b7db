"""Draws a scenario's actors. The quality of the picture does not decide when a hazard comes into sight."""

import numpy as np

from anywheel_renderer.drive.people.rows import PERSON
from anywheel_renderer.drive.scenarios.state import Figure, ScenarioState
from anywheel_renderer.drive.traffic.state import HAZARD, VEHICLE
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.scenes.drive.street.crowd import Crowd
from anywheel_renderer.scenes.drive.vehicles.fleet import Fleet
from anywheel_renderer.scenes.drive.vehicles.instances import of_traffic
from anywheel_renderer.world.vehicle_kinds import KINDS

_FAR_M = 700.0
_NUMBERS = {kind.name: number for number, kind in enumerate(KINDS)}
_SIZES_M = np.array([(kind.length_m, kind.width_m, kind.height_m) for kind in KINDS])
_INDICATORS = {"left": 1, "right": -1, "hazard": HAZARD}


class ScenarioActors:
    def __init__(self, gpu: Gpu) -> None:
        self._fleet, self._crowd = Fleet(gpu, _FAR_M), Crowd(gpu, _FAR_M)
        self._fleet.prepare(range(len(KINDS)))  # or one that appears would cost frames

    def update(self, scenario: ScenarioState, time_s: float) -> Array:
        """Returns the vehicles whose lamps are on, as rows of `VEHICLE`."""
        since_s = time_s - scenario.time_s
        people = [_person(it, since_s) for it in scenario.figures if it.kind == "person"]
        self._crowd.place(np.array(people, PERSON))
        figures = [it for it in scenario.figures if it.kind != "person"]
        rows = np.array([_vehicle(it, since_s) for it in figures], VEHICLE)
        shown = of_traffic(rows, time_s)
        shown["paint"] = np.reshape([rgba(it.colour)[:3] for it in figures], (-1, 3)) / 255
        shown["stretch"] = stretch = (
            np.reshape([it.size_m for it in figures], (-1, 3)) / _SIZES_M[rows["kind"]]
        )
        for part in ("shade", "head_lamp", "tail_lamp"):
            shown[part] *= stretch
        shown["lamps"][:, 0] = lit = np.array([not _is_parked(it) for it in figures], bool)
        self._fleet.move(shown)
        return rows.compress(lit)

    def items(self, camera: Camera, detail: float) -> list[Item]:
        return [*self._crowd.items(camera, detail), *self._fleet.items(camera, detail)]

    def shadow_items(self, camera: Camera) -> list[Item]:
        return [*self._crowd.shadow_items(camera), *self._fleet.shadow_items(camera)]


def _is_parked(it: Figure) -> bool:
    return not (it.speed_mps or it.travelled_m) and it.signal == "off"


def _person(it: Figure, since_s: float) -> tuple[float, ...]:
    walked_m = it.travelled_m + it.speed_mps * since_s
    return it.number, *it.position_after(since_s), it.angles[0], abs(it.speed_mps), walked_m, 0.0


def _vehicle(it: Figure, since_s: float) -> tuple[float, ...]:
    look = it.number, _NUMBERS[it.kind], 0, it.braking, _INDICATORS.get(it.signal, 0)
    rolled_m = it.travelled_m + it.speed_mps * since_s
    return *look, *it.position_after(since_s), *it.angles, it.speed_mps, 0.0, rolled_m
