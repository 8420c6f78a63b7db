"""The yard's crates. All face the same way, and a stack is always straight."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

CRATE_M = 0.5
HALF_CRATE_M = CRATE_M / 2
FENCE_X_M, FENCE_Y_M = 9.8, 7.8
"""From the middle of the yard."""
GRAVITY_MPS2 = 9.81
TOUCH_M = 1e-6

_SLIDE_PER_S = 14.0
_STACKS = (
    *((0.8, 0.0, 1), (2.4, 0.0, 1), (0.2, -2.2, 1), (2.2, -1.9, 1), (1.0, 2.4, 2), (3.9, 1.7, 3)),
    *((4.5, 1.7, 1), (5.0, -1.0, 1), (-1.8, 3.4, 1), (-5.4, 2.8, 1), (-4.6, 1.4, 1)),
)


@dataclass(eq=False)
class Crate:
    x: float
    y: float
    z: float = 0.0
    """Of its underside."""
    wood: int = 0
    falling: bool = False
    fall_mps: float = 0.0
    slide: tuple[float, float] = (0.0, 0.0)
    """How far it still is from `x` and `y`, while it slides into line with a stack."""

    @property
    def top(self) -> float:
        return self.z + CRATE_M


def first_crates() -> list[Crate]:
    places = [(x, y, level * CRATE_M) for x, y, count in _STACKS for level in range(count)]
    return [Crate(*place, wood=number) for number, place in enumerate(places)]


def inside_fence(x: float, y: float) -> tuple[float, float]:
    """The nearest place where a crate fits."""
    most_x, most_y = FENCE_X_M - CRATE_M, FENCE_Y_M - CRATE_M
    return min(max(x, -most_x), most_x), min(max(y, -most_y), most_y)


def highest_under(crates: Iterable[Crate], x: float, y: float, half_m: float) -> Crate | None:
    """The crate that a square would be lowered onto: the highest, and of those the nearest."""
    reach = half_m + HALF_CRATE_M - TOUCH_M
    under = [crate for crate in crates if abs(crate.x - x) < reach and abs(crate.y - y) < reach]
    return max(under, key=lambda crate: (crate.z, -math.hypot(crate.x - x, crate.y - y)), default=None)


def landing(crates: Iterable[Crate], x: float, y: float, half_m: float) -> tuple[float, float, float]:
    """Where a dropped square ends up: squarely on any crate that it would touch, or on the ground."""
    under = highest_under(crates, x, y, half_m)
    return (under.x, under.y, under.top) if under else (x, y, 0.0)


def fall(crate: Crate, crates: Sequence[Crate], step_s: float) -> bool:
    """Move a falling crate. True as it lands."""
    below = highest_under((other for other in crates if other.z < crate.z), crate.x, crate.y, HALF_CRATE_M)
    floor = below.top if below else 0.0
    crate.fall_mps += GRAVITY_MPS2 * step_s
    crate.z = max(crate.z - crate.fall_mps * step_s, floor)
    kept = math.exp(-_SLIDE_PER_S * step_s)
    crate.slide = (crate.slide[0] * kept, crate.slide[1] * kept)
    if crate.z > floor or (below and below.falling) or math.hypot(*crate.slide) > 0.01:
        return False
    crate.falling, crate.fall_mps, crate.slide = False, 0.0, (0.0, 0.0)
    return True
