"""A clutch-type limited-slip differential."""

from typing import Annotated, Literal

from anywheel_renderer.physics.constants import STEP_S
from anywheel_renderer.physics.settings import Settings, within


class DifferentialSpec(Settings, frozen=True):
    drive: Literal["front", "rear", "all"] = "rear"
    """With "all", each axle gets half of the torque."""
    locking: Annotated[float, within(0, 1)] = 0.2
    """The largest difference between the two wheels' torques, as a share of their sum. 0 is open."""


def split(torque: float, locking: float, left_gain_rad_s: float, inertia: float) -> tuple[float, float]:
    """The left and right shares of an axle's torque, when the left wheel is faster by `left_gain_rad_s`."""
    most = 0.5 * locking * abs(torque)
    moved = 0.25 * inertia * left_gain_rad_s / STEP_S  # half of what would level the speeds in a step
    moved = most if moved > most else -most if moved < -most else moved
    return 0.5 * torque - moved, 0.5 * torque + moved
