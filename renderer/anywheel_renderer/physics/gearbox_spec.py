"""The `[gearbox]` table of a car's file."""

from typing import Annotated

import msgspec

from anywheel_renderer.physics.settings import Settings, within

_Ratio = Annotated[float, within(0.3, 8)]


class GearboxSpec(Settings, frozen=True):
    ratios: Annotated[tuple[_Ratio, ...], msgspec.Meta(min_length=1, max_length=10)] = (
        3.4,
        2.0,
        1.4,
        1.05,
        0.82,
    )
    """Engine turns for each turn of the output, from first gear up."""
    reverse_ratio: _Ratio = 3.3
    final_drive: Annotated[float, within(1, 12)] = 3.9
    shift_s: Annotated[float, within(0, 1.5)] = 0.2
    """How long a change up interrupts the drive."""
    efficiency: Annotated[float, within(0.5, 1)] = 0.9
    """The share of the engine's torque that reaches the wheels."""
