"""The `[differential]` table of a car's file. `drivetrain.py` makes it a clutch-type limited slip."""

from typing import Annotated, Literal

from anywheel_renderer.physics.settings import Settings, within


class DifferentialSpec(Settings, frozen=True):
    drive: Literal["front", "rear", "all"] = "rear"
    """With "all", each axle gets half of the torque."""
    locking: Annotated[float, within(0, 1)] = 0.2
    """The largest difference between the two wheels' torques, as a share of their sum. 0 is open."""
