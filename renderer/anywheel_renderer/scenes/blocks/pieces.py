"""The five pieces, and their four rotations."""

from dataclasses import dataclass, replace
from functools import cache

SIZE = 8
ROTATIONS = 4
DRAWINGS = ("## ##", "###", "#. #. ##", "### .#.", ".## ##.")
"""The square, I, L, T and S in rotation 1, top row first."""

Cell = tuple[int, int]
"""Column and row, from 0 at the top left."""


@cache
def outline(shape: int, rotation: int) -> frozenset[Cell]:
    """Both count from 1, as users write them. Each rotation is a quarter turn clockwise from the last."""
    rows = DRAWINGS[shape - 1].split()
    for _ in range(rotation - 1):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    return frozenset((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#")


@dataclass(frozen=True)
class Piece:
    shape: int
    rotation: int = 1
    left: int = 0
    top: int = 0

    @property
    def width(self) -> int:
        return 1 + max(x for x, _ in outline(self.shape, self.rotation))

    @property
    def height(self) -> int:
        return 1 + max(y for _, y in outline(self.shape, self.rotation))

    @property
    def cells(self) -> frozenset[Cell]:
        return frozenset((self.left + x, self.top + y) for x, y in outline(self.shape, self.rotation))

    def moved(self, right: int = 0, down: int = 0) -> "Piece":
        return replace(self, left=self.left + right, top=self.top + down)

    def turned(self) -> "Piece":
        """About its middle. Rounding toward zero brings it back to the same place after four turns."""
        turned = replace(self, rotation=self.rotation % ROTATIONS + 1)
        return turned.moved(int((self.width - turned.width) / 2), int((self.height - turned.height) / 2))
