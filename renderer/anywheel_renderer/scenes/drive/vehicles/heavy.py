"""The shapes of the bus and the lorry."""

from anywheel_renderer.scenes.drive.car.finishes import CARBON, GLOSS_BLACK, HOLLOW, PAINT, SHUT_LINE, STEEL
from anywheel_renderer.scenes.drive.vehicles.design import (
    BRAKE_LAMP,
    BUS_WINDOW,
    CHROME,
    FAR,
    FINE,
    HEAD_LAMP,
    INDICATOR,
    MIDDLE,
    NEAR,
    SEAM,
    SIGN,
    TAIL_LAMP,
    WHITE,
    WINDOW,
    Block,
    Design,
    Hull,
    Trim,
    number_plate,
    rectangle,
)
from anywheel_renderer.world import vehicle_kinds
from anywheel_renderer.world.vehicle_kinds import KINDS

_PANES = ((-4.85, -3.6), (-3.48, -2.2), (-2.08, -0.8), (0.72, 2.1), (2.22, 3.6))
_DOORS = (-0.68, 3.72)  # on both sides, so that one bus serves either side of the road
_WORDS = ((0.04, 0.3), (0.36, 0.52), (0.58, 0.8))


def _bus_door(x: float) -> list[Trim]:
    leaves = [rectangle(at, at + 0.52, 0.52, 2.4) for at in (x + 0.07, x + 0.67)]
    return [
        Trim("side", rectangle(x, x + 1.26, 0.4, 1.3), GLOSS_BLACK, MIDDLE),
        *(Trim("side", leaf, BUS_WINDOW, MIDDLE, 2, 0.05) for leaf in leaves),
    ]


# fmt: off
BUS = Design(
    KINDS[vehicle_kinds.BUS],
    hulls=[
        Hull(
            [(0.32, -5.2, 5.2, 1.21, FAR), (0.5, -5.25, 5.25, 1.225, NEAR), (1.2, -5.25, 5.25, 1.225, MIDDLE),
             (2.68, -5.2, 5.08, 1.19, FAR), (2.81, -5.14, 4.99, 1.12, NEAR), (2.87, -5.0, 4.8, 0.92, MIDDLE),
             (2.89, -4.8, 4.6, 0.0, FAR)],
            (0.2, 0.26), PAINT, squareness=4.5, arches=True,
            trim=[
                Trim("side", rectangle(-4.98, 5.0, 1.3, 2.52), GLOSS_BLACK, round_m=0.12),
                *(Trim("side", rectangle(*pane, 1.42, 2.4), BUS_WINDOW, FAR, 2, 0.07) for pane in _PANES),
                *(trim for x in _DOORS for trim in _bus_door(x)),
                Trim("side", rectangle(-4.98, -0.74, 1.1, 1.2), WHITE, MIDDLE),
                Trim("side", rectangle(0.64, 3.66, 1.1, 1.2), WHITE, MIDDLE),
                *(Trim("side", rectangle(x, x + 0.14, 0.62, 0.69), INDICATOR, NEAR)
                  for x in (-4.2, -1.5, 1.6)),
                Trim("front", rectangle(0, 1.16, 1.02, 2.66), GLOSS_BLACK, MIDDLE, round_m=0.14),
                Trim("front", rectangle(0, 1.09, 1.14, 2.3), WINDOW, FAR, 2, 0.1),
                *(Trim("front", rectangle(*word, 2.42, 2.56), SIGN, MIDDLE, 2) for word in _WORDS),
                Trim("front", rectangle(0.66, 1.0, 0.66, 0.84), HEAD_LAMP, round_m=0.05),
                Trim("front", rectangle(1.02, 1.18, 0.66, 0.84), INDICATOR, MIDDLE, round_m=0.04),
                Trim("front", rectangle(0, 0.5, 0.76, 0.8), CHROME, NEAR),
                Trim("front", rectangle(0, 1.3, 0, 0.54), CARBON, MIDDLE),
                *number_plate("front", 0.45),
                Trim("rear", rectangle(0, 1.0, 1.75, 2.58), WINDOW, round_m=0.1),
                Trim("rear", rectangle(0.03, 0.2, 2.34, 2.5), SIGN, MIDDLE, 2),
                Trim("rear", rectangle(0.7, 1.0, 2.61, 2.67), BRAKE_LAMP, MIDDLE),
                Trim("rear", rectangle(0.92, 1.14, 0.8, 1.22), TAIL_LAMP, round_m=0.04),
                Trim("rear", rectangle(0.92, 1.14, 1.25, 1.47), INDICATOR, MIDDLE, round_m=0.04),
                *(Trim("rear", rectangle(0, 0.68, z, z + 0.05), HOLLOW, NEAR)
                  for z in (1.1, 1.21, 1.32, 1.43)),
                Trim("rear", rectangle(0, 1.3, 0, 0.62), CARBON),
                *number_plate("rear", 0.82),
                Trim("top", rectangle(-4.9, 4.7, 0, 1.0), WHITE, round_m=0.2),
            ],
        ),
        Hull(
            [(2.84, -2.6, 0.2, 0.82, FAR), (3.0, -2.54, 0.1, 0.78, FAR), (3.05, -2.4, -0.1, 0.0, FAR)],
            (0.2, 0.3), WHITE, detail=MIDDLE,
        ),
    ],
    blocks=[
        Block((0.1, 0.18, 0.4), (5.15, 1.34, 2.1), GLOSS_BLACK, rounded=True),
        Block((0.05, 0.24, 0.05), (5.1, 1.26, 2.32), GLOSS_BLACK),
    ],
    tyre_m=(0.3, 0.5),
    spoked=False,
)

LORRY = Design(
    KINDS[vehicle_kinds.LORRY],
    hulls=[
        Hull(
            [(0.42, 1.55, 3.76, 1.12, FAR), (0.8, 1.55, 3.8, 1.15, NEAR), (1.6, 1.55, 3.78, 1.15, MIDDLE),
             (2.5, 1.57, 3.6, 1.09, FAR), (2.66, 1.6, 3.46, 1.02, NEAR), (2.72, 1.7, 3.2, 0.0, FAR)],
            (0.08, 0.28), PAINT, squareness=4.2, arches=True,
            trim=[
                Trim("front", ((0, 1.66), (1.04, 1.66), (0.98, 2.42), (0, 2.42)), WINDOW, round_m=0.08),
                Trim("front", ((0, 0.86), (0.62, 0.86), (0.78, 1.46), (0, 1.46)), HOLLOW, round_m=0.06),
                *(Trim("front", rectangle(0, 0.62, z, z + 0.04), CHROME, NEAR, 2)
                  for z in (0.99, 1.14, 1.29)),
                Trim("front", rectangle(0, 1.2, 0, 0.8), CARBON, MIDDLE),
                Trim("front", rectangle(0.64, 0.98, 0.56, 0.74), HEAD_LAMP, FAR, 2, 0.03),
                Trim("front", rectangle(1.0, 1.12, 0.56, 0.74), INDICATOR, MIDDLE, 2, 0.02),
                *number_plate("front", 0.6),
                Trim("side", ((2.4, 1.72), (3.46, 1.58), (3.3, 2.38), (2.4, 2.38)), WINDOW, round_m=0.07),
                Trim("side", rectangle(2.28, 2.295, 1.05, 2.46), SHUT_LINE, FINE),
                Trim("side", rectangle(2.38, 2.58, 1.42, 1.48), CARBON, NEAR, round_m=0.02),
                Trim("side", rectangle(2.82, 3.36, 0.52, 0.9), CARBON, NEAR, round_m=0.04),
                Trim("side", rectangle(2.86, 3.32, 0.68, 0.71), CHROME, FINE, 2),
            ],
        ),
        Hull(  # the wind deflector
            [(2.62, 1.6, 3.3, 0.98, FAR), (3.0, 1.56, 2.55, 1.02, NEAR), (3.2, 1.54, 1.95, 1.02, FAR),
             (3.24, 1.54, 1.85, 0.0, FAR)],
            (0.04, 0.2), PAINT,
        ),
        Hull(  # the box
            [(1.08, -3.78, 1.45, 0.0, MIDDLE), (1.08, -3.8, 1.47, 1.175, FAR), (3.26, -3.8, 1.47, 1.175, FAR),
             (3.3, -3.77, 1.44, 1.14, NEAR), (3.3, -3.7, 1.4, 0.0, FAR)],
            (0.04, 0.04), WHITE, squareness=14,
            trim=[
                Trim("side", ((-3.72, 1.4), (1.4, 1.4), (1.4, 1.62), (-0.8, 1.72), (-3.72, 2.5)), PAINT),
                Trim("side", ((-0.8, 1.82), (1.4, 1.7), (1.4, 1.74), (-0.8, 1.9), (-3.72, 2.8),
                              (-3.72, 2.64)), PAINT, MIDDLE),
                Trim("side", rectangle(-3.76, 1.43, 1.08, 1.2), SEAM, MIDDLE),
                Trim("rear", rectangle(0, 0.012, 1.2, 3.2), STEEL, MIDDLE),
                Trim("rear", rectangle(0, 1.17, 1.08, 1.2), SEAM, MIDDLE),
                Trim("rear", rectangle(1.08, 1.17, 1.2, 3.25), SEAM, NEAR),
                Trim("rear", rectangle(0.3, 0.335, 1.2, 3.2), SEAM, NEAR),
                *(Trim("rear", rectangle(0.92, 1.1, z, z + 0.06), STEEL, NEAR, 2) for z in (1.5, 2.2, 2.9)),
                Trim("rear", rectangle(0.9, 1.05, 3.14, 3.2), BRAKE_LAMP, MIDDLE),
            ],
        ),
        Hull(  # the bar that carries the rear lamps
            [(0.66, -3.76, -3.6, 1.13, FAR), (0.96, -3.76, -3.6, 1.13, FAR),
             (0.96, -3.76, -3.6, 0.0, MIDDLE)],
            (0.02, 0.02), CARBON, squareness=14,
            trim=[
                Trim("rear", rectangle(0.55, 0.9, 0.72, 0.9), TAIL_LAMP, round_m=0.02),
                Trim("rear", rectangle(0.92, 1.09, 0.72, 0.9), INDICATOR, MIDDLE, round_m=0.02),
                *number_plate("rear", 0.81),
            ],
        ),
    ],
    blocks=[
        Block((5.4, 1.1, 0.58), (-1.0, 0, 0.8), HOLLOW, FAR),
        Block((0.1, 2.2, 0.1), (-3.7, 0, 0.48), STEEL, MIDDLE),
        Block((1.2, 0.55, 0.5), (0.7, 0.84, 0.72), CHROME, MIDDLE, rounded=True),
        *(Block((1.5, 0.04, 0.08), (-0.8, 1.12, z), SEAM) for z in (0.55, 0.82)),
        Block((0.04, 0.56, 0.75), (-2.78, 0.88, 0.7), HOLLOW, MIDDLE),
        Block((0.1, 0.2, 0.44), (3.42, 1.27, 2.05), CARBON, rounded=True),
    ],
    tyre_m=(0.3, 0.55),
    spoked=False,
)
# fmt: on
