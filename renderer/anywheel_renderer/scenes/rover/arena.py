"""What never moves: the walls, the blocks and the lines. Metres from the middle, x east and y north."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

Point = tuple[float, float]

HALF_WIDTH_M, HALF_DEPTH_M = 1.6, 1.15
WALL_M = 0.06
LINE_WIDTH_M = 0.04
START: Point = (-0.3, -0.85)
"""On the track's long straight, which runs east."""
PUCKS: tuple[Point, ...] = ((-0.8, 0.33), (0.05, -0.42), (0.33, -0.42), (0.97, 0.38))

_CELL_M = 0.1
_CORNERS = (
    *((-0.6, -0.85), (0.3, -0.85), (1.35, -0.85), (1.35, 0.0), (1.35, 0.9), (0.6, 0.9)),
    *((0.55, 0.02), (-0.2, 0.02), (-0.3, 0.9), (-1.35, 0.9), (-1.35, 0.0), (-1.35, -0.85)),
)


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    half_x: float
    half_y: float

    def gap(self, x: float, y: float) -> tuple[float, float, float]:
        """How far a point is outside it (negative inside), and the direction that leads away."""
        dx, dy = x - self.x, y - self.y
        out_x, out_y = abs(dx) - self.half_x, abs(dy) - self.half_y
        if out_x > 0 and out_y > 0:
            distance = math.hypot(out_x, out_y)
            return distance, math.copysign(out_x / distance, dx), math.copysign(out_y / distance, dy)
        if out_x > out_y:
            return out_x, math.copysign(1, dx), 0.0
        return out_y, 0.0, math.copysign(1, dy)


# Far thicker than they are drawn, so that nothing can be squeezed through.
WALLS = tuple(
    wall
    for side in (-1, 1)
    for wall in (Box(side * (HALF_WIDTH_M + 1), 0, 1, 9), Box(0, side * (HALF_DEPTH_M + 1), 9, 1))
)
BLOCKS = (Box(-0.7, -0.38, 0.26, 0.08), Box(0.88, -0.3, 0.11, 0.11), Box(0.17, 0.72, 0.11, 0.17))


def _rounded(corners: Sequence[Point]) -> list[Point]:
    """A smooth loop, by Chaikin's corner cutting."""
    points = list(corners)
    for _ in range(4):
        points = [
            (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)
            for a, b in pairwise([*points, points[0]])
            for share in (0.25, 0.75)
        ]
    return points


def _from_start(loop: list[Point]) -> tuple[Point, ...]:
    first = next(i for i, (x, y) in enumerate(loop) if x > START[0] and math.isclose(y, START[1]))
    return (START, *loop[first:], *loop[:first])


TRACK = _from_start(_rounded(_CORNERS))
RING = tuple(
    (PUCKS[0][0] + 0.24 * math.cos(i * math.tau / 48), PUCKS[0][1] + 0.24 * math.sin(i * math.tau / 48))
    for i in range(48)
)
LINES = (TRACK, RING)
"""Each is a closed loop."""


def _cell(metres: float) -> int:
    return math.floor(metres / _CELL_M)


def _pieces_by_cell() -> dict[tuple[int, int], list[tuple[Point, Point]]]:
    cells = defaultdict(list)
    for line in LINES:
        for a, b in pairwise([*line, line[0]]):
            columns, rows = (
                range(_cell(min(ends) - LINE_WIDTH_M), _cell(max(ends) + LINE_WIDTH_M) + 1)
                for ends in zip(a, b, strict=True)
            )
            for column in columns:
                for row in rows:
                    cells[column, row].append((a, b))
    return dict(cells)


_PIECES = _pieces_by_cell()


def on_line(x: float, y: float) -> bool:
    for (ax, ay), (bx, by) in _PIECES.get((_cell(x), _cell(y)), ()):
        dx, dy = bx - ax, by - ay
        share = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
        if math.hypot(x - ax - share * dx, y - ay - share * dy) <= LINE_WIDTH_M / 2:
            return True
    return False
