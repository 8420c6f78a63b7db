"""One moment of a scenario's actors, as the picture, the logs and a recording take it."""

import math
from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.body import COLOUR

MOST_ACTORS = 200

Kind = Literal["small_car", "saloon", "van", "bus", "lorry", "person"]
EntityKind = Kind | Literal["lights"]
Signal = Literal["off", "left", "right", "hazard", "green", "red"]
Sound = Literal["beep", "chime", "alarm"]
# The bounds also refuse NaN and the infinities.
Number = Annotated[float, Meta(ge=-1e7, le=1e7)]
Size = Annotated[float, Meta(ge=0.01, le=100)]


class Figure(Struct, frozen=True, array_like=True, gc=False):
    """An actor that can be seen. Recordings store it, so fields may only be added, at the end."""

    number: Annotated[int, Meta(ge=0, le=MOST_ACTORS)]
    name: Annotated[str, Meta(max_length=200)]
    kind: Kind
    size_m: tuple[Size, Size, Size]
    colour: Annotated[str, Meta(pattern=COLOUR)]
    position: tuple[Number, Number, Number]
    """The ground below the middle of its box."""
    angles: tuple[Number, Number, Number]
    """Yaw, pitch and roll."""
    speed_mps: Number = 0.0
    travelled_m: Number = 0.0
    braking: bool = False
    signal: Signal = "off"

    def position_after(self, seconds: float) -> Vec3:
        """For the moment between two of the scenario's steps, or two of a recording's notes."""
        (x, y, z), (yaw, pitch, _), metres = self.position, self.angles, self.speed_mps * seconds
        return x + metres * math.cos(yaw), y + metres * math.sin(yaw), z - metres * math.tan(pitch)


class ScenarioState(Struct, frozen=True, array_like=True):
    time_s: Number
    """Of the drive, when the figures stood so."""
    figures: Annotated[tuple[Figure, ...], Meta(max_length=MOST_ACTORS)] = ()
    sounds: Annotated[int, Meta(ge=0)] = 0
    """How many have been played."""
    sound: Sound = "beep"
    """The last of them."""
