"""The body: its size, mass and air resistance, and the shape that collides."""

import math
from typing import Annotated, Literal

import msgspec

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.settings import Settings, within

COLOUR = r"^#[0-9a-fA-F]{6}\Z"
SKID_RADIUS_M = 0.15
_CLEARANCE_M = 0.23  # of the colliding shape: a 12 cm kerb passes under it even in a dive
_TUCK_M = 0.03


class BodySpec(Settings, frozen=True):
    length_m: Annotated[float, within(2, 8)] = 4.2
    """The overhangs are equal, front and rear."""
    width_m: Annotated[float, within(1, 3)] = 1.8
    height_m: Annotated[float, within(0.9, 3.5)] = 1.4
    mass_kg: Annotated[float, within(200, 8_000)] = 1_250.0
    """Of the whole car, with wheels and driver."""
    front_weight: Annotated[float, within(0.3, 0.7)] = 0.54
    """The share of the weight on the front axle."""
    centre_height_m: Annotated[float, within(0.25, 1.5)] = 0.5
    """Of the centre of mass, above the road."""
    inertia_kg_m2: (
        tuple[
            Annotated[float, within(10, 100_000)],
            Annotated[float, within(10, 100_000)],
            Annotated[float, within(10, 100_000)],
        ]
        | None
    ) = None
    """Of the whole car in roll, pitch and yaw. If left out, it is estimated from the size."""
    drag_area_m2: Annotated[float, within(0, 8)] = 0.68
    """Drag coefficient times frontal area."""
    downforce_area_m2: Annotated[float, within(0, 4)] = 0.0
    """Downforce coefficient times frontal area."""
    colour: Annotated[str, msgspec.Meta(pattern=COLOUR)] = "#c8ccd0"
    style: Literal["coupe", "hatch"] = "coupe"

    def inertia(self) -> Vec3:
        """The estimate is a solid box, made a little smaller because a car's mass is not in its corners."""
        if self.inertia_kg_m2 is not None:
            return self.inertia_kg_m2
        x, y, z = (
            0.85 * self.mass_kg * side**2 / 12 for side in (self.length_m, self.width_m, self.height_m)
        )
        return y + z, x + z, x + y

    def hull(self) -> list[Vec3]:
        """Corners of the convex shape that hits obstacles and cars, in the car's frame.

        It is widest level with the centre of mass, so that a crash neither lifts nor trips the car.
        """
        waist = min(self.centre_height_m, 0.55 * self.height_m)
        return [
            *self._outline(_CLEARANCE_M, _TUCK_M),
            *self._outline(waist, 0.0),
            *self._outline(0.68 * self.height_m, _TUCK_M),
            *self._roof(self.height_m),
        ]

    def plough(self) -> list[Vec3]:
        """The shape that hits cones. It flares down to the road, so they fly up and never jam under it."""
        return [
            *self._outline(-0.1, -0.05),
            *self._outline(0.55 * self.height_m, 0.2),
            *self._roof(self.height_m),
        ]

    def skids(self) -> list[Vec3]:
        """Centres of the balls on which the body meets the ground: four at the sills and four in the roof."""
        x, y = self.length_m / 2 - 2 * SKID_RADIUS_M, self.width_m / 2 - SKID_RADIUS_M
        sills = [(i * x, j * y, _CLEARANCE_M + SKID_RADIUS_M) for i in (1, -1) for j in (1, -1)]
        return sills + self._roof(self.height_m - SKID_RADIUS_M)

    def _roof(self, z: float) -> list[Vec3]:
        return [(x * self.length_m, y * self.width_m, z) for x in (0.17, -0.22) for y in (0.32, -0.32)]

    def _outline(self, z: float, inset: float) -> list[Vec3]:
        """A superellipse: its bowed sides and round corners ride over the joints of a guard rail."""
        a, b = self.length_m / 2 - inset, self.width_m / 2 - inset
        turns = [(math.cos(t), math.sin(t)) for t in (math.tau * (i + 0.5) / 28 for i in range(28))]
        return [
            (math.copysign(a * abs(c) ** 0.4, c), math.copysign(b * abs(s) ** 0.4, s), z) for c, s in turns
        ]
