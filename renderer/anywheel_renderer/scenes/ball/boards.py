"""The maze and the open board, in metres from their middle: x right, y forward."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from anywheel_renderer.scenes.ball.rolling import Point, Wall

CELL_M = 0.3
"""A board the size of a garden game: the ball of a real toy is too quick for a controller."""
HOLE_RADIUS_M = 0.066
_COLUMNS, _ROWS = 9, 6
HALF_SIZE_M = (_COLUMNS * CELL_M / 2, _ROWS * CELL_M / 2)

_PLAN = """\
+---+---+---+---+---+---+---+---+---+
|           |       |               |
+   +---+   +---+   +   +---+   +   +
|   |   |           |   |       |   |
+   +   +---+---+   +   +---+---+   +
|           |       |       |       |
+   +---+---+   +   +---+   +   +---+
|           |   |       |   |       |
+---+---+   +   +   +   +   +   +---+
|           |   |   |   |   |       |
+---+---+   +---+   +---+   +---+   +
|           |               |       |
+---+---+---+---+---+---+---+---+---+""".splitlines()

# Columns and rows from the top left. A hole beside the route leaves its middle line just clear, and the far
# wall too. No bend has one, so a player with only keys or buttons can rest in each corner.
_DEAD_ENDS = ((0, 4), (1, 1), (2, 2), (3, 0), (3, 4), (3, 5), (5, 4), (6, 1), (8, 3), (7, 5))
_TRAPS = ((1, 3.2), (0.2, 1), (3, 0.8), (3.8, 3), (6.2, 3.6), (6, 0.2), (8.2, 1))
_ROUTE = (
    *((0, 5), (2, 5), (2, 3), (0, 3), (0, 0), (2, 0), (2, 1), (4, 1), (4, 5), (6, 5)),
    *((6, 2), (5, 2), (5, 0), (8, 0), (8, 2), (7, 2), (7, 4), (8, 4), (8, 5)),
)
_CHECKPOINTS = ((0, 5), (0, 0), (4, 5), (6, 2), (8, 0))


@dataclass(frozen=True)
class Board:
    name: str
    walls: Sequence[Wall]
    checkpoints: Sequence[Point]
    """Where a fallen ball comes back, in order. The first is the start."""
    holes: Sequence[Point] = ()
    route: Sequence[Point] = ()
    """The corners of the line painted from the start to the goal."""

    @property
    def goal(self) -> Point | None:
        return self.route[-1] if self.route else None


def _at(column: float, row: float) -> Point:
    return (column + 0.5) * CELL_M - HALF_SIZE_M[0], HALF_SIZE_M[1] - (row + 0.5) * CELL_M


def _walls(plan: Sequence[str]) -> Iterator[Wall]:
    """A straight run is one wall, so that it has no seam for the ball to catch on."""
    for row, line in enumerate(plan[::2]):
        for run in re.finditer(r"\+(---\+)+", line):
            yield _at(run.start() / 4 - 0.5, row - 0.5), _at((run.end() - 1) / 4 - 0.5, row - 0.5)
    for column in range(_COLUMNS + 1):
        for run in re.finditer(r"\|+", "".join(line[column * 4] for line in plan[1::2])):
            yield _at(column - 0.5, run.start() - 0.5), _at(column - 0.5, run.end() - 0.5)


def _rim() -> list[Wall]:
    x, y = HALF_SIZE_M
    return [((-x, -y), (x, -y)), ((x, -y), (x, y)), ((x, y), (-x, y)), ((-x, y), (-x, -y))]


MAZE = Board(
    "maze",
    list(_walls(_PLAN)),
    [_at(*cell) for cell in _CHECKPOINTS],
    [_at(*cell) for cell in (*_DEAD_ENDS, *_TRAPS)],
    [_at(*cell) for cell in _ROUTE],
)
OPEN = Board("open", _rim(), [(0.0, 0.0)])
BOARDS = {board.name: board for board in (MAZE, OPEN)}
