"""Where in the menu the user is. Four moves do everything, since a micro:bit has only tilt, A and B."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from anywheel_renderer.scenes.menu.tiles import START, Tile

Move = Literal["left", "right", "choose", "back"]


@dataclass(frozen=True)
class Row:
    tiles: Sequence[Tile]
    at: int | None
    """The tile that has the focus, or that leads to it. None in a row that is only previewed."""


class Navigation:
    def __init__(self, strip: Callable[[], Sequence[Tile]]) -> None:
        self._strip = strip
        self.path = [START]
        """The keys from the strip up to the tile with the focus."""

    def rows(self) -> list[Row]:
        """From the strip upward. Above the focus is the row that it would open."""
        rows: list[Row] = []
        tiles = self._strip()
        for depth, key in enumerate(self.path):
            at = next((place for place, tile in enumerate(tiles) if tile.key == key), None)
            if at is None:  # the dashboard has chosen a game that lacks it
                self.path = self.path[:depth] or [START]
                return self.rows()
            rows.append(Row(tiles, at))
            tiles = tiles[at].row
        return [*rows, Row(tiles, None)] if tiles else rows

    def focus(self) -> Tile:
        row = self.rows()[len(self.path) - 1]
        return row.tiles[row.at or 0]

    def move(self, move: Move, *, reach_buttons: bool = True) -> None:
        if move == "choose":
            self._choose()
        elif move == "back":
            self.path = self.path[:-1] or [START]
        else:
            row = self.rows()[len(self.path) - 1]
            last = sum(reach_buttons or not tile.is_button for tile in row.tiles) - 1
            at = min(max((row.at or 0) + (1 if move == "right" else -1), 0), last)
            self.path[-1] = row.tiles[at].key

    def click(self, path: Sequence[str]) -> None:
        self.path = list(path)
        tile = self.focus()
        if self.path == list(path) and tile.act:
            tile.act()

    def _choose(self) -> None:
        tile = self.focus()
        if tile.act:
            tile.act()
        if row := self.focus().row:
            self.path.append(next((each for each in row if each.ticked), row[0]).key)
        elif tile.key.startswith("="):
            del self.path[-1 if self.path[-2] != "map" else -2 :]
