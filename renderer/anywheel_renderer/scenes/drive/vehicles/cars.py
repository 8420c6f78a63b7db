"""The shapes of the small car, the saloon and the van, and plain copies of the players' cars."""

from dataclasses import replace

from anywheel_renderer.scenes.drive.car.finishes import CARBON, GLOSS_BLACK, HOLLOW, PAINT, SHUT_LINE
from anywheel_renderer.scenes.drive.car.styles import COUPE as COUPE_STYLE
from anywheel_renderer.scenes.drive.vehicles.design import (
    BRAKE_LAMP,
    CHROME,
    FAR,
    FINE,
    HEAD_LAMP,
    INDICATOR,
    MIDDLE,
    NEAR,
    TAIL_LAMP,
    WINDOW,
    Block,
    Design,
    Hull,
    Trim,
    number_plate,
    rectangle,
)
from anywheel_renderer.world import vehicle_kinds
from anywheel_renderer.world.vehicle_kinds import KINDS, VehicleKind


def _doors(edges: tuple[float, ...], low: float, high: float) -> list[Trim]:
    """Their edges are given from the rear. Each door has a handle just ahead of its rear edge."""
    lines = [Trim("side", rectangle(x, x + 0.012, low, high), SHUT_LINE, FINE) for x in edges]
    handles = [rectangle(x + 0.08, x + 0.26, high - 0.17, high - 0.135) for x in edges[:-1]]
    return lines + [Trim("side", handle, CARBON, NEAR, round_m=0.015) for handle in handles]


def _mirror(x: float, y: float, z: float) -> Block:
    return Block((0.09, 0.2, 0.12), (x, y, z), PAINT, rounded=True)


# fmt: off
SMALL_CAR = Design(
    KINDS[vehicle_kinds.SMALL_CAR],
    hulls=[
        Hull(
            [(0.19, -1.82, 1.82, 0.79, FAR), (0.34, -1.9, 1.89, 0.83, NEAR), (0.56, -1.9, 1.9, 0.84, MIDDLE),
             (0.8, -1.86, 1.85, 0.83, NEAR), (0.95, -1.82, 1.73, 0.79, FAR), (1.0, -1.74, 1.54, 0.66, NEAR),
             (1.02, -1.6, 1.4, 0.0, FAR)],
            (0.36, 0.55), PAINT, rise=((-1.9, 1.06), (0.0, 1.0), (1.0, 0.96), (1.45, 0.9), (1.9, 0.76)),
            squareness=3.2, arches=True,
            trim=[
                Trim("front", ((0.38, 0.62), (0.74, 0.65), (0.76, 0.8), (0.46, 0.76)), HEAD_LAMP,
                     round_m=0.04),
                Trim("front", ((0.75, 0.65), (0.83, 0.7), (0.81, 0.8), (0.77, 0.8)), INDICATOR, MIDDLE),
                Trim("front", ((0, 0.62), (0.32, 0.63), (0.37, 0.7), (0, 0.69)), GLOSS_BLACK, MIDDLE),
                Trim("front", ((0, 0.25), (0.56, 0.25), (0.46, 0.46), (0, 0.46)), HOLLOW, round_m=0.04),
                Trim("front", rectangle(0.62, 0.73, 0.3, 0.38), CHROME, NEAR, round_m=0.03),
                *number_plate("front", 0.43),
                Trim("rear", ((0.48, 0.81), (0.82, 0.79), (0.8, 0.97), (0.55, 0.97)), TAIL_LAMP,
                     round_m=0.03),
                Trim("rear", ((0.52, 0.74), (0.82, 0.72), (0.82, 0.78), (0.49, 0.8)), INDICATOR, MIDDLE),
                Trim("rear", ((0, 0), (0.78, 0), (0.66, 0.4), (0, 0.4)), CARBON, MIDDLE),
                Trim("rear", rectangle(0, 0.62, 0.6, 0.612), SHUT_LINE, FINE),
                *number_plate("rear", 0.72),
                Trim("side", rectangle(-0.8, 0.8, 0, 0.28), CARBON, NEAR),
                *_doors((-0.42, 0.78), 0.29, 0.94),
            ],
        ),
        Hull(
            [(0.82, -1.8, 1.28, 0.78, FAR), (1.17, -1.69, 0.78, 0.72, NEAR), (1.39, -1.52, 0.38, 0.645, FAR),
             (1.455, -1.42, 0.18, 0.53, MIDDLE), (1.48, -1.2, 0.0, 0.0, FAR)],
            (0.34, 0.34), PAINT, rise=((-1.8, 0.95), (-0.4, 1.0), (1.2, 0.96)),
            trim=[
                Trim("side", ((-1.32, 1.05), (0.8, 0.98), (0.16, 1.345), (-1.1, 1.335)), WINDOW,
                     round_m=0.04),
                Trim("side", rectangle(-0.47, -0.37, 1.02, 1.34), GLOSS_BLACK, MIDDLE, 2),
                Trim("front", ((0, 1.0), (0.67, 0.99), (0.565, 1.36), (0, 1.37)), WINDOW, round_m=0.04),
                Trim("rear", ((0, 1.06), (0.62, 1.06), (0.53, 1.33), (0, 1.33)), WINDOW, round_m=0.06),
                Trim("rear", rectangle(0, 0.16, 1.3, 1.335), BRAKE_LAMP, MIDDLE, 2),
            ],
        ),
    ],
    blocks=[_mirror(0.66, 0.86, 1.03)],
    tyre_m=(0.18, 0.18),
)

SALOON = Design(
    KINDS[vehicle_kinds.SALOON],
    hulls=[
        Hull(
            [(0.2, -2.16, 2.22, 0.85, FAR), (0.35, -2.28, 2.29, 0.89, NEAR), (0.56, -2.3, 2.3, 0.9, MIDDLE),
             (0.8, -2.27, 2.27, 0.89, NEAR), (0.93, -2.24, 2.18, 0.85, FAR), (0.98, -2.14, 1.98, 0.73, NEAR),
             (1.0, -2.0, 1.8, 0.0, FAR)],
            (0.42, 0.55), PAINT, rise=((-2.3, 1.04), (-1.6, 1.06), (0, 1.0), (1.1, 0.96), (1.8, 0.87),
            (2.3, 0.75)),
            arches=True,
            trim=[
                Trim("front", ((0.42, 0.61), (0.79, 0.63), (0.8, 0.745), (0.46, 0.71)), HEAD_LAMP,
                     round_m=0.02),
                Trim("front", ((0.8, 0.63), (0.885, 0.69), (0.87, 0.76), (0.81, 0.745)), INDICATOR, MIDDLE),
                Trim("front", ((0, 0.51), (0.31, 0.51), (0.4, 0.71), (0, 0.71)), CHROME, NEAR, round_m=0.03),
                Trim("front", ((0, 0.53), (0.295, 0.53), (0.37, 0.69), (0, 0.69)), HOLLOW, FAR, 2, 0.02),
                Trim("front", rectangle(0, 0.33, 0.605, 0.617), CHROME, FINE, 3),
                Trim("front", ((0, 0.25), (0.78, 0.25), (0.76, 0.42), (0.45, 0.35), (0, 0.35)), HOLLOW,
                     MIDDLE),
                *number_plate("front", 0.42),
                Trim("rear", ((0.34, 0.82), (0.88, 0.8), (0.865, 0.92), (0.38, 0.91)), TAIL_LAMP,
                     round_m=0.02),
                Trim("rear", ((0.56, 0.755), (0.87, 0.74), (0.88, 0.795), (0.52, 0.81)), INDICATOR, MIDDLE),
                Trim("rear", rectangle(0, 0.34, 0.85, 0.875), CHROME, NEAR),
                Trim("rear", ((0, 0), (0.82, 0), (0.72, 0.38), (0, 0.38)), CARBON, MIDDLE),
                Trim("rear", rectangle(0.48, 0.64, 0.28, 0.33), CHROME, NEAR, 2, 0.02),
                Trim("rear", rectangle(0, 0.89, 0.6, 0.612), SHUT_LINE, FINE),
                *number_plate("rear", 0.74),
                Trim("side", rectangle(-0.97, 0.97, 0, 0.27), CARBON, NEAR),
                *_doors((-0.98, -0.2, 0.9), 0.28, 0.93),
            ],
        ),
        Hull(
            [(0.82, -1.98, 1.34, 0.83, FAR), (1.16, -1.42, 0.76, 0.745, NEAR), (1.36, -1.04, 0.36, 0.66, FAR),
             (1.425, -0.84, 0.16, 0.54, MIDDLE), (1.45, -0.66, 0.0, 0.0, FAR)],
            (0.3, 0.34), PAINT, rise=((-1.9, 0.95), (-0.3, 1.0), (1.3, 0.96)),
            trim=[
                Trim("side", ((-1.3, 1.0), (0.87, 0.955), (0.15, 1.335), (-0.76, 1.335)), CHROME,
                     FINE, 1, 0.04),
                Trim("side", ((-1.25, 1.015), (0.8, 0.97), (0.14, 1.32), (-0.75, 1.32)), WINDOW,
                     FAR, 2, 0.03),
                Trim("side", rectangle(-0.26, -0.15, 0.995, 1.32), GLOSS_BLACK, MIDDLE, 3),
                Trim("front", ((0, 0.985), (0.7, 0.975), (0.58, 1.335), (0, 1.345)), WINDOW, round_m=0.03),
                Trim("rear", ((0, 1.06), (0.64, 1.06), (0.55, 1.33), (0, 1.335)), WINDOW, round_m=0.04),
                Trim("rear", rectangle(0, 0.17, 1.3, 1.33), BRAKE_LAMP, MIDDLE, 2),
            ],
        ),
    ],
    blocks=[_mirror(0.68, 0.91, 1.02)],
    tyre_m=(0.22, 0.22),
)

VAN = Design(
    KINDS[vehicle_kinds.VAN],
    hulls=[
        Hull(
            [(0.25, -2.56, 2.53, 0.94, FAR), (0.45, -2.6, 2.6, 0.97, NEAR), (0.85, -2.59, 2.57, 0.975, NEAR),
             (1.08, -2.59, 2.44, 0.972, FAR), (1.19, -2.585, 2.2, 0.968, FINE), (1.28, -2.58, 1.9, 0.96, FAR),
             (1.96, -2.55, 1.2, 0.9, MIDDLE), (2.11, -2.52, 0.95, 0.86, FAR), (2.18, -2.44, 0.6, 0.72, NEAR),
             (2.2, -2.3, 0.4, 0.0, FAR)],
            (0.14, 0.42), PAINT, squareness=4.2, arches=True,
            trim=[
                Trim("front", ((0, 1.32), (0.84, 1.32), (0.77, 1.93), (0, 1.93)), WINDOW, round_m=0.06),
                Trim("front", ((0.55, 0.86), (0.87, 0.88), (0.89, 1.1), (0.63, 1.03)), HEAD_LAMP,
                     round_m=0.03),
                Trim("front", ((0.88, 0.88), (0.96, 0.95), (0.96, 1.12), (0.9, 1.1)), INDICATOR, MIDDLE),
                Trim("front", ((0, 0.66), (0.42, 0.66), (0.54, 1.0), (0, 1.0)), HOLLOW, round_m=0.05),
                *(Trim("front", rectangle(0, 0.44, z, z + 0.025), CHROME, NEAR, 2) for z in (0.77, 0.88)),
                Trim("front", rectangle(0, 1, 0, 0.6), CARBON, MIDDLE),
                *number_plate("front", 0.48),
                Trim("side", ((0.36, 1.3), (1.44, 1.24), (1.42, 1.34), (0.88, 1.88), (0.36, 1.88)), WINDOW,
                     round_m=0.05),
                Trim("side", rectangle(-2.3, 0.1, 1.32, 1.88), PAINT._replace(colour="#e2e2e200"),
                     NEAR, 1, 0.08),
                Trim("side", rectangle(-1.17, 1.17, 0.44, 0.58), CARBON, MIDDLE),
                Trim("side", rectangle(-1.0, -0.988, 0.3, 2.0), SHUT_LINE, FINE, 2),
                Trim("side", rectangle(0.24, 0.252, 0.3, 2.0), SHUT_LINE, FINE, 2),
                *(Trim("side", rectangle(x, x + 0.18, 1.08, 1.13), CARBON, NEAR, 1, 0.02)
                  for x in (-0.04, 0.34)),
                Trim("rear", rectangle(0.08, 0.72, 1.35, 1.88), WINDOW, round_m=0.07),
                Trim("rear", rectangle(0.78, 0.95, 0.92, 1.3), TAIL_LAMP, round_m=0.02),
                Trim("rear", rectangle(0.78, 0.95, 0.76, 0.91), INDICATOR, MIDDLE, round_m=0.02),
                Trim("rear", rectangle(0, 0.18, 2.02, 2.06), BRAKE_LAMP, MIDDLE),
                Trim("rear", rectangle(0, 0.008, 0.52, 1.98), SHUT_LINE, NEAR),
                Trim("rear", rectangle(0, 1, 0, 0.52), CARBON),
                *number_plate("rear", 0.72),
            ],
        ),
    ],
    blocks=[Block((0.1, 0.2, 0.28), (1.36, 1.04, 1.42), CARBON, rounded=True)],
    tyre_m=(0.22, 0.22),
    spoked=False,
)

COUPE = Design(
    VehicleKind("coupe", *COUPE_STYLE.size, 2.6, 0.34, 0.0),
    hulls=[
        Hull(
            [(0.16, -2.06, 2.17, 0.88, FAR), (0.56, -2.2, 2.2, 0.93, MIDDLE), (0.8, -2.18, 2.1, 0.91, NEAR),
             (0.89, -2.14, 2.0, 0.82, FAR), (0.92, -2.0, 1.8, 0.0, FAR)],
            (0.5, 0.7), PAINT, rise=((-2.2, 1.0), (-1.25, 1.04), (0.3, 0.94), (1.3, 0.93), (2.2, 0.58)),
            squareness=3.1, arches=True,
            trim=[
                Trim("front", ((0.45, 0.5), (0.82, 0.58), (0.82, 0.66), (0.5, 0.57)), HEAD_LAMP),
                Trim("front", ((0, 0.2), (0.6, 0.2), (0.45, 0.4), (0, 0.4)), HOLLOW),
                Trim("rear", rectangle(0, 0.86, 0.66, 0.84), GLOSS_BLACK, MIDDLE),
                Trim("rear", ((0, 0.78), (0.3, 0.78), (0.38, 0.71), (0.84, 0.73), (0.86, 0.81), (0, 0.81)),
                     TAIL_LAMP, layer=2),
                Trim("rear", ((0, 0), (0.88, 0), (0.7, 0.46), (0, 0.46)), CARBON),
                *number_plate("rear", 0.56),
                Trim("side", rectangle(-0.9, 0.9, 0, 0.24), CARBON, MIDDLE),
            ],
        ),
        Hull(
            [(0.74, -1.95, 1.15, 0.77, FAR), (1.17, -0.85, 0.25, 0.55, FAR), (1.25, -0.55, 0.0, 0.0, FAR)],
            (0.2, 0.22), PAINT,
            trim=[
                Trim("side", ((-1.15, 0.93), (0.66, 0.86), (0.06, 1.15), (-0.62, 1.15)), WINDOW),
                Trim("front", ((0, 0.85), (0.7, 0.85), (0.52, 1.165), (0, 1.165)), WINDOW),
                Trim("rear", ((0, 0.95), (0.5, 0.95), (0.42, 1.165), (0, 1.165)), WINDOW),
                Trim("top", rectangle(-0.82, 0.22, 0, 0.52), GLOSS_BLACK, layer=2),
            ],
        ),
    ],
    blocks=[
        Block((0.25, 1.52, 0.04), (-2.04, 0, 1.07), GLOSS_BLACK, FAR),
        Block((0.1, 0.03, 0.16), (-1.98, 0.42, 0.98), CARBON, MIDDLE),
        _mirror(0.5, 0.88, 0.93),
    ],
    tyre_m=(0.25, 0.28),
)
# fmt: on

_BLACK_ROOF = Trim("top", rectangle(-1.48, 0.34, 0, 0.6), GLOSS_BLACK, layer=2)
HATCH = replace(
    SMALL_CAR,
    hulls=[SMALL_CAR.hulls[0], replace(SMALL_CAR.hulls[1], trim=[*SMALL_CAR.hulls[1].trim, _BLACK_ROOF])],
)
