"""The `[engine]` table of a car's file."""

from typing import Annotated

import msgspec

from anywheel_renderer.physics.settings import Settings, within

_CurvePoint = tuple[Annotated[float, within(0, 20_000)], Annotated[float, within(0, 3_000)]]


class EngineSpec(Settings, frozen=True):
    torque_curve: Annotated[tuple[_CurvePoint, ...], msgspec.Meta(min_length=2, max_length=64)] = (
        (1_000.0, 140.0),
        (4_000.0, 210.0),
        (6_500.0, 170.0),
    )
    """Pairs of rpm and N m at full throttle. It is straight between them and level beyond them."""
    idle_rpm: Annotated[float, within(300, 3_000)] = 850.0
    redline_rpm: Annotated[float, within(2_000, 20_000)] = 6_500.0
    cylinders: Annotated[int, within(1, 16)] = 4
    """Sets the pitch of the sound."""
    inertia_kg_m2: Annotated[float, within(0.01, 2)] = 0.14
    braking_n_m: Annotated[float, within(0, 500)] = 50.0
    """Drag at the redline with the throttle shut. It falls to nothing at idle."""
