"""Tells the atmosphere where every car's lamps are: their beams, halos and streaks on a wet road."""

from collections.abc import Iterable

import numpy as np

from anywheel_renderer.drive.state import ActorState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.graphics.atmosphere import BEAM, Atmosphere
from anywheel_renderer.graphics.glows import GLOW
from anywheel_renderer.world.vehicle_kinds import KINDS, LENGTH_M, WIDTH_M

_CAR = np.dtype(
    [
        ("place", "f4", 3),
        ("way", "f4", 3),
        ("length_m", "f4"),
        ("width_m", "f4"),
        ("speed_mps", "f4"),
        ("braking", "?"),
        ("driven", "?"),
    ]
)
# The two headlamps, then the two tail lamps.
_ENDS, _SIDES = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
_HEIGHTS_M, _RADII_M = np.array([0.62, 0.62, 0.8, 0.8]), np.array([0.75, 0.75, 0.42, 0.42])
_COLOURS = [(0.95, 0.96, 1.0)] * 2 + [(1.0, 0.12, 0.08)] * 2
_KINDS = {kind.name: kind for kind in KINDS}
_TAIL_LAMP_IDLE = 0.5
_BEAM_BY_DAY = 0.12  # an eye that is used to daylight hardly sees a beam
_TRAFFIC_BEAM = 0.6  # so that a queue does not light the road white


def light_up(
    atmosphere: Atmosphere, actors: Iterable[tuple[ActorState, Array]], traffic: Array | None
) -> None:
    """Each actor comes with its matrix, and `traffic` has rows of `VEHICLE`, which draw their own halos."""
    cars = np.array([_of_actor(actor, to_world) for actor, to_world in actors], _CAR)
    count = len(cars)
    if traffic is not None:
        cars = np.concatenate([cars, _of_traffic(traffic)])
    cover = atmosphere.tunnels.cover(cars["place"])
    on = np.maximum(cover, atmosphere.gloom)
    dark = np.maximum(cover, atmosphere.weather.darkness)
    atmosphere.beams = beams = np.zeros(len(cars), BEAM)
    beams["place"] = cars["place"] + cars["way"] * cars["length_m"][:, None] / 2
    for name in ("way", "speed_mps", "driven"):
        beams[name] = cars[name]
    beams["strength"] = on * np.maximum(dark, _BEAM_BY_DAY) * np.where(cars["driven"], 1, _TRAFFIC_BEAM)
    if atmosphere.any_weather:
        cars = cars if atmosphere.weather.rain else cars[:count]
        glows = _glows(cars, (on * (0.5 + 0.5 * dark))[: len(cars)])
        atmosphere.car_halos, atmosphere.car_streaks = glows[:count].ravel(), glows.ravel()


def _of_actor(actor: ActorState, to_world: Array) -> tuple[object, ...]:
    body, driven = _KINDS.get(actor.profile.kind, actor.profile.car.body), actor.profile.seat is not None
    return (
        to_world[:3, 3],
        to_world[:3, 0],
        body.length_m,
        body.width_m,
        actor.speed_mps,
        actor.motion.braking,
        driven,
    )


def _of_traffic(rows: Array) -> Array:
    cars, yaw, pitch = np.zeros(len(rows), _CAR), rows["yaw"], rows["pitch"]
    cars["place"] = np.column_stack([rows["x"], rows["y"], rows["z"]])
    cars["way"] = np.column_stack([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), -np.sin(pitch)])
    cars["length_m"], cars["width_m"] = LENGTH_M[rows["kind"]], WIDTH_M[rows["kind"]]
    cars["speed_mps"], cars["braking"] = rows["speed_mps"], rows["braking"]
    return cars


def _glows(cars: Array, strength: Array) -> Array:
    """(cars, 4) of `GLOW`."""
    glows = np.zeros((len(cars), 4), GLOW)
    way = cars["way"][:, None] * _ENDS[:, None]
    left = (cars["way"][:, [1, 0, 2]] * (-1, 1, 0))[:, None] * _SIDES[:, None]
    feet = cars["place"][:, None] + way * (0.48 * cars["length_m"])[:, None, None]
    glows["place"] = feet + left * (0.33 * cars["width_m"])[:, None, None]
    glows["place"][..., 2] += _HEIGHTS_M
    glows["ground_z"], glows["facing"] = feet[..., 2], way[..., :2]
    glows["colour"], glows["radius_m"], glows["strength"] = _COLOURS, _RADII_M, strength[:, None]
    glows["strength"][:, 2:] *= np.where(cars["braking"], 1, _TAIL_LAMP_IDLE)[:, None]
    return glows
