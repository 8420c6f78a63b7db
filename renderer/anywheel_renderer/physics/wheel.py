"""A wheel on the ground: finds the contact, and turns suspension and grip into a force on the body."""

from math import copysign, cos, hypot, sin, sqrt
from typing import Final

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.chassis import Chassis
from anywheel_renderer.physics.constants import STEP_S
from anywheel_renderer.physics.state import WheelState
from anywheel_renderer.physics.suspension import Suspension
from anywheel_renderer.physics.tyre import Tyre
from anywheel_renderer.world.ground import Ground, Surface

LOOSE: Final = (Surface.GRAVEL, Surface.GRASS)
SURFACES: dict[int, tuple[float, float, float]] = {
    # grip as a share of asphalt's; added rolling resistance; drag over load for each m/s
    Surface.ASPHALT: (1.0, 0.0, 0.0),
    Surface.PAVEMENT: (0.95, 0.0, 0.0),
    Surface.GRAVEL: (0.72, 0.025, 0.002),
    Surface.GRASS: (0.62, 0.04, 0.004),
}
# What is left of that grip in the wet. A road tyre's usual peak friction is 0.8 to 0.9 on dry asphalt,
# and 0.5 to 0.7 on wet.
_WET_SHARES: dict[int, float] = {
    Surface.ASPHALT: 0.7,
    Surface.PAVEMENT: 0.7,
    Surface.GRAVEL: 0.85,
    Surface.GRASS: 0.7,
}

# A real tyre wraps round a kerb, but ours feels the ground at one point. So a step between these heights
# is spread into a ramp, climbed no faster than the suspension can follow.
_LOW_STEP_M: Final = 0.02
_HIGH_STEP_M: Final = 0.3
_RAMP_SLOPE: Final = 0.4
_RAMP_MPS: Final = 0.6
_LEANING: Final = 0.3  # cosine of the lean at which the tread leaves the ground

Wrench = tuple[float, float, float, float, float, float]
"""Force, then torque about the centre of mass, in body axes."""


def grip_share(surface: int, wetness: float) -> float:
    """Of that surface's grip when dry."""
    return 1.0 + (_WET_SHARES[surface] - 1.0) * wetness


class Wheel:
    def __init__(
        self, axle: AxleSpec, hub: Vec3, rest_load_n: float, ground: Ground, speed_mps: float
    ) -> None:
        """`hub` is the wheel's centre at rest, from the centre of mass."""
        self.axle, self.hub = axle, hub
        self.tyre = Tyre(axle, rest_load_n, speed_mps)
        self.suspension = Suspension(axle, rest_load_n)
        self._rolling_resistance = axle.rolling_resistance
        self.steer = self.handbrake_n_m = 0.0
        self.load_n = rest_load_n
        self.surface = int(Surface.ASPHALT)
        self._ground, self._surfaces = ground, SURFACES
        self._last = (0.0, 0.0, -1e9)
        self._unclimbed = 0.0

    def set_wetness(self, wetness: float) -> None:
        self._surfaces = {
            surface: (grip * grip_share(surface, wetness), resistance, drag)
            for surface, (grip, resistance, drag) in SURFACES.items()
        }

    @property
    def surface_grip(self) -> float:
        return self._surfaces[self.surface][0]

    @property
    def kerb_lean(self) -> float:
        """How far back a kerb's edge pushes the tyre, as the sine from upright. Negative on the way down."""
        upright = max(1.0 - abs(self._unclimbed) / self.tyre.radius, 0.0)
        return copysign(sqrt(1.0 - upright * upright), self._unclimbed)

    @property
    def is_on_loose_ground(self) -> bool:
        return self.surface in LOOSE

    def state(self, chassis: Chassis, centre: Vec3) -> WheelState:
        """`centre` is the centre of mass in the car's frame."""
        (x, y, z), lift, tyre = self.hub, self.suspension.lift, self.tyre
        east, north, up = chassis.to_world(x, y, z + lift)
        in_car = x + centre[0], y, z + centre[2] + lift
        contact = east, north, self._ground.under(east, north, up + _HIGH_STEP_M)[0]
        skid = tyre.skid() if self.load_n else 0.0
        return WheelState(in_car, self.steer, tyre.angle, contact, self.surface, self.load_n, skid)

    def settle(self, chassis: Chassis) -> None:
        """Move the wheel on its spring until it stands on the ground."""
        x, y, z = chassis.to_world(*self.hub)
        height, _, _, up, self.surface = self._ground.under(x, y, z + _HIGH_STEP_M)
        travel = self.axle.travel_m
        self.suspension.lift = min(max(self.axle.radius_m - (z - height) * up, -travel), travel)

    def step(self, chassis: Chassis) -> Wrench:
        tyre, suspension = self.tyre, self.suspension
        xx, xy, xz, yx, yy, yz, zx, zy, zz = chassis.axes
        px, py, pz = chassis.position
        x, y, z = self.hub
        z += suspension.lift
        px += xx * x + xy * y + xz * z
        py += yx * x + yy * y + yz * z
        pz += zx * x + zy * y + zz * z
        height, east, north, up, self.surface = self._ground.under(px, py, pz + _HIGH_STEP_M)

        last_x, last_y, last_height = self._last
        self._last = (px, py, height)
        step = height - last_height + (east * (px - last_x) + north * (py - last_y)) / up
        if self._unclimbed or _LOW_STEP_M < abs(step) < _HIGH_STEP_M:
            height -= self._ramp(step, hypot(px - last_x, py - last_y))

        nx, ny, nz = (
            xx * east + yx * north + zx * up,
            xy * east + yy * north + zy * up,
            xz * east + yz * north + zz * up,
        )
        gap = (pz - height) * up
        reach = tyre.radius if gap > tyre.radius else gap if gap > 0.0 else 0.0
        cx, cy, cz = x - nx * reach, y - ny * reach, z - nz * reach
        vx, vy, vz = chassis.velocity
        wx, wy, wz = chassis.spin
        vx, vy, vz = vx + wy * cz - wz * cy, vy + wz * cx - wx * cz, vz + wx * cy - wy * cx
        felt, along, across = chassis.felt
        load, inertial = suspension.step(
            tyre.radius - gap if nz > _LEANING else -1.0,
            -(vx * nx + vy * ny + vz * nz),
            felt + along * x + across * y,
        )
        self.load_n = load

        # The wheel rolls along its axle crossed with the ground's normal.
        c, s = cos(self.steer), sin(self.steer)
        fx, fy, fz = c * nz, s * nz, -s * ny - c * nx
        scale = 1.0 / sqrt(fx * fx + fy * fy + fz * fz + 1e-12)
        fx, fy, fz = fx * scale, fy * scale, fz * scale
        lx, ly, lz = ny * fz - nz * fy, nz * fx - nx * fz, nx * fy - ny * fx
        forward = vx * fx + vy * fy + vz * fz
        grip, resistance, drag = self._surfaces[self.surface]
        tyre.drag_n_m = self.handbrake_n_m + (self._rolling_resistance + resistance) * load * tyre.radius
        push, side = tyre.step(forward, vx * lx + vy * ly + vz * lz, load, grip)
        push -= drag * load * forward

        fx, fy, fz = (
            fx * push + lx * side + nx * load,
            fy * push + ly * side + ny * load,
            fz * push + lz * side + nz * load,
        )
        # The rigid body carries the wheels' mass too, so what moved this wheel within it is taken off.
        return (
            fx,
            fy,
            fz - inertial,
            cy * fz - cz * fy - y * inertial,
            cz * fx - cx * fz + x * inertial,
            cx * fy - cy * fx,
        )

    def _ramp(self, step: float, rolled: float) -> float:
        """The height of recent steps that the tyre has yet to climb; negative on the way down."""
        left = self._unclimbed + (step if _LOW_STEP_M < abs(step) < _HIGH_STEP_M else 0.0)
        climbed = min(_RAMP_SLOPE * rolled, _RAMP_MPS * STEP_S)
        left = max(left - climbed, 0.0) if left > 0.0 else min(left + climbed, 0.0)
        self._unclimbed = min(max(left, -_HIGH_STEP_M), _HIGH_STEP_M)
        return self._unclimbed
