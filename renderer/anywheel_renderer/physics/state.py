"""Snapshots of a car, for drawing, sound and telemetry.

The car's frame is x forward, y left and z up. At rest its origin is on the ground, midway between the axles.
"""

from msgspec import Struct

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.physics.chassis import Quaternion


class WheelState(Struct, frozen=True, gc=False):
    centre: Vec3
    """In the car's frame."""
    steer: float
    """Radians, positive to the left."""
    spin: float
    """Radians rolled forward, never wrapped."""
    contact: Vec3
    """The spot on the ground below the wheel, in the world."""
    surface: int
    load_n: float
    """0 in the air."""
    skid: float
    """0 while it grips, 1 when it slides hard."""


class CarState(Struct, frozen=True, gc=False):
    position: Vec3
    orientation: Quaternion
    velocity: Vec3
    """Of the centre of mass, in the world."""
    yaw: float
    """Radians anticlockwise from east, from -pi to pi."""
    yaw_rate: float
    roll: float
    """Radians, positive with the right side down."""
    pitch: float
    """Radians, positive with the nose down."""
    speed_mps: float
    """Forward; negative in reverse."""
    rpm: float
    gear: int
    """-1 is reverse."""
    engine_load: float
    braking: bool
    steering_wheel_deg: float
    """Positive clockwise."""
    distance_m: float
    collisions: int
    """Distinct impacts of the body with obstacles, cars or the ground."""
    impact: float
    """The latest impact's change of speed, in m/s."""
    off_road: bool
    """Two or more wheels are on gravel or grass."""
    needs_reset: bool
    """Overturned, or stuck with a pedal down."""
    wheels: tuple[WheelState, ...]
    """Front left, front right, rear left, rear right."""
