"""Where the valley's landmarks lie, in metres."""

from anywheel_renderer.world.paving.design import GUTTER_M, Corners, StreetDesign

BLOCK_M = 84.0
STREET_M = 9.0
AVENUES_X = tuple(-700.0 + BLOCK_M * i for i in range(6))
STREETS_Y = tuple(-640.0 + BLOCK_M * j for j in range(5))
OUTSKIRTS_M = 34.0
"""From the outermost street's centre line to the open country."""
WEST_GATE_Y, EAST_GATE_Y = STREETS_Y[1], STREETS_Y[2]
CITY_LOW = (AVENUES_X[0] - OUTSKIRTS_M, STREETS_Y[0] - OUTSKIRTS_M)
CITY_HIGH = (AVENUES_X[-1] + OUTSKIRTS_M, STREETS_Y[-1] + OUTSKIRTS_M)
TURN_X = AVENUES_X[3]
"""The avenue along which the loop steps from one street to the next."""
LIGHTS = tuple((AVENUES_X[i], STREETS_Y[j]) for i, j in ((2, 1), (4, 2), (2, 3)))
"""The junctions that have traffic lights."""
STREETS = StreetDesign(
    city=(*CITY_LOW, *CITY_HIGH),
    corners=Corners(7.0 - GUTTER_M, pieces=4, inset_m=0.002, square_bends=True),
    pavement_m=4.6,
    kerbstone_m=(GUTTER_M, GUTTER_M),
)

LAKE_CENTRE = (420.0, -330.0)
LAKE_RADII = (300.0, 235.0)
WATER_Z = -2.5
