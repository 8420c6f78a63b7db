"""The `[steering]` table of a car's file."""

from typing import Annotated

from anywheel_renderer.physics.settings import Settings, within


class SteeringSpec(Settings, frozen=True):
    lock_deg: Annotated[float, within(10, 50)] = 36.0
    """The road wheels' angle at full input, as that of one wheel in the middle of the axle."""
    ratio: Annotated[float, within(1, 30)] = 10.0
    """Degrees of the steering wheel for each degree of the road wheels."""
    ackermann: Annotated[float, within(0, 1)] = 1.0
    """At 1 both wheels roll round one centre; at 0 they stay parallel."""
    caster_deg: Annotated[float, within(0, 12)] = 3.0
    """Only force feedback uses it. With more, the wheel goes less light when the front tyres slide."""
