"""The cells that have landed, and where a piece can go among them."""

from anywheel_renderer.scenes.blocks.pieces import SIZE, Cell, Piece

_NUDGES = ((0, 0), (-1, 0), (1, 0), (0, 1), (0, -1))


class Well:
    """The playing field. It is open at the top: rows above 0 hold what does not fit."""

    def __init__(self) -> None:
        self.cells: frozenset[Cell] = frozenset()

    def fits(self, piece: Piece) -> bool:
        cells = piece.cells
        return all(0 <= x < SIZE and y < SIZE for x, y in cells) and not cells & self.cells

    def entered(self, piece: Piece) -> Piece | None:
        """Lowered from above until all of it shows, or it meets the tower. None if none of it gets in."""
        piece = piece.moved(down=-piece.top - piece.height)
        while piece.top < 0 and self.fits(piece.moved(down=1)):
            piece = piece.moved(down=1)
        return piece if piece.top + piece.height > 0 else None

    def turned(self, piece: Piece) -> Piece:
        """Nudged by a cell if something is in the way, and left as it is if that does not help."""
        places = [piece.turned().moved(*nudge) for nudge in _NUDGES]
        places.sort(key=lambda place: place.top < 0)  # rather where all of it shows
        return next((place for place in places if self.fits(place) and place.top + place.height > 0), piece)

    def dropped(self, piece: Piece) -> Piece:
        while self.fits(piece.moved(down=1)):
            piece = piece.moved(down=1)
        return piece

    def land(self, piece: Piece) -> None:
        self.cells |= piece.cells

    def full_rows(self) -> list[int]:
        return [y for y in range(SIZE) if all((x, y) in self.cells for x in range(SIZE))]

    def clear_rows(self) -> None:
        full = self.full_rows()
        self.cells = frozenset((x, y + sum(row > y for row in full)) for x, y in self.cells if y not in full)

    @property
    def height(self) -> int:
        return SIZE - min((y for _, y in self.cells), default=SIZE)
