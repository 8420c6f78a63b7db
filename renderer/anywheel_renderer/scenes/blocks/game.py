"""The rules of a game of blocks."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any

from anywheel_protocol import Feedback, Reading
from anywheel_renderer.scenes.blocks.max7219 import register_pairs, row_values
from anywheel_renderer.scenes.blocks.pieces import DRAWINGS, SIZE, Cell, Piece
from anywheel_renderer.scenes.blocks.repeater import Repeater
from anywheel_renderer.scenes.blocks.well import Well

POINTS = (0, 10, 30, 60)
"""For this many rows at once."""
_ROWS_A_LEVEL = 4
_FIRST_FALL_STEPS, _FASTEST_FALL_STEPS, _FALL_RATIO = 54, 12, 0.87
_FLASH_STEPS, _BLINK_STEPS = 36, 12
_ENDED_STEPS = 60  # before `up` restarts, so that a last attempt to rotate does not wipe the score


class Phase(Enum):
    FALLING = auto()
    CLEARING = auto()
    OVER = auto()
    FINISHED = auto()
    """The scripted pieces have all been played."""


class Light(Enum):
    LANDED = auto()
    FALLING = auto()
    FLASH = auto()


def random_pieces(chance: random.Random) -> Iterator[Piece]:
    """Yields the five shapes in shuffled rounds, since a long wait for one would fill so small a field."""
    while True:
        for shape in chance.sample(range(1, len(DRAWINGS) + 1), len(DRAWINGS)):
            yield Piece(shape, left=(SIZE - Piece(shape).width) // 2)


class Blocks:
    name = "blocks"
    step_hz = 60
    telemetry_columns: Sequence[str] = (
        *("piece", "rotation", "column", "row", "next_piece"),
        *("landed", "rows_cleared", "score", "level", "height", "game_over"),
        *(f"leds_{row}" for row in range(1, SIZE + 1)),
    )

    def __init__(
        self, seed: int = 1, script: Sequence[Piece] = (), send: Callable[[bytes], None] | None = None
    ) -> None:
        """`send` gets the register pairs of each new picture, and must not block."""
        self._chance, self._script, self._send = random.Random(seed), script, send
        self._sent = b""
        self._repeater = Repeater()
        self._held: Sequence[str] = ()
        self._pressed: list[str] = []
        self._steps = 0  # since the phase began, or the piece last fell
        self.best = self._games = 0
        self.restart()

    def restart(self) -> None:
        self.well = Well()
        self.score = self.rows_cleared = self.landed = 0
        self._games += 1
        self._supply = iter(self._script) if self._script else random_pieces(self._chance)
        self.piece: Piece | None = None
        self.next_piece = next(self._supply, None)
        self._bring_piece()

    def recover(self) -> None:
        self.restart()

    def remember(self) -> None:
        """Pieces jump from LED to LED, so there is nothing to draw between two steps."""

    @property
    def level(self) -> int:
        return 1 + self.rows_cleared // _ROWS_A_LEVEL

    @property
    def ended(self) -> bool:
        return self.phase in (Phase.OVER, Phase.FINISHED)

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        seat = reading.seat(0)
        self._held = seat.held
        # A frame may have no step, so presses wait. Down is last, since it may land the piece.
        for button in ("reset", "action", "up", "left", "right", "down"):
            self._pressed += [button] * seat.presses.get(button, 0)

    def step(self) -> None:
        pressed, self._pressed = self._pressed, []
        self._steps += 1
        again = "action" in pressed or ("up" in pressed and self._steps > _ENDED_STEPS)
        if "reset" in pressed or (self.ended and again):
            self.restart()
        elif self.piece:
            self._repeater.start_again(pressed)
            self._play(self.piece, [*pressed, *self._repeater.step(self._held)])
        elif self.phase is Phase.CLEARING and self._steps >= _FLASH_STEPS:
            self.well.clear_rows()
            self._bring_piece()
        if self._send and (pairs := register_pairs(self.lights())) != self._sent:
            self._sent = pairs
            self._send(pairs)

    def _play(self, piece: Piece, buttons: Sequence[str]) -> None:
        for button in buttons:
            if button == "up":
                piece = self.well.turned(piece)
            elif button in ("left", "right"):
                moved = piece.moved(1 if button == "right" else -1)
                piece = moved if self.well.fits(moved) else piece
        fall_steps = max(_FIRST_FALL_STEPS * _FALL_RATIO ** (self.level - 1), _FASTEST_FALL_STEPS)
        for _ in range(buttons.count("down") or self._steps >= fall_steps):
            if not self.well.fits(piece.moved(down=1)):
                self._land(piece)
                return
            piece, self._steps = piece.moved(down=1), 0
        self.piece = piece

    def _land(self, piece: Piece) -> None:
        self.well.land(piece)
        self.piece = None
        self.landed += 1
        if rows := len(self.well.full_rows()):
            self.rows_cleared += rows
            self.score += POINTS[rows]
            self.best = max(self.best, self.score)
            self._begin(Phase.CLEARING)
        else:
            self._bring_piece()

    def _bring_piece(self) -> None:
        if self.well.height > SIZE:
            self._begin(Phase.OVER)
        elif self.next_piece is None:
            self._begin(Phase.FINISHED)
        elif entered := self.well.entered(self.next_piece):
            self.piece, self.next_piece = entered, next(self._supply, None)
            self._begin(Phase.FALLING)
        else:
            self._begin(Phase.OVER)

    def _begin(self, phase: Phase) -> None:
        self.phase = phase
        self._steps = 0
        self._repeater.start_again()

    def lights(self) -> dict[Cell, Light]:
        """The LEDs that are on."""
        lights = dict.fromkeys(self.well.cells, Light.LANDED)
        if self.piece:
            lights |= dict.fromkeys(self.piece.cells, Light.FALLING)
        if self.phase is Phase.CLEARING:
            flashing = {(x, y) for y in self.well.full_rows() for x in range(SIZE)}
            lights |= dict.fromkeys(flashing, Light.FLASH)
            if self._steps // _BLINK_STEPS % 2:
                lights = {cell: light for cell, light in lights.items() if cell not in flashing}
        return {(x, y): light for (x, y), light in lights.items() if y >= 0}

    def feedback(self) -> Sequence[Feedback]:
        return [Feedback(seat=0, rumble=0.6 if self.phase is Phase.CLEARING else 0.0)]

    def telemetry(self) -> Sequence[float]:
        piece = self.piece
        return (
            *((piece.shape, piece.rotation, piece.left + 1, piece.top + 1) if piece else (0, 0, 0, 0)),
            self.next_piece.shape if self.next_piece else 0,
            *(self.landed, self.rows_cleared, self.score, self.level, self.well.height),
            int(self.phase is Phase.OVER),
            *row_values(self.lights()),
        )

    def stats(self) -> dict[str, object]:
        lights = self.lights()
        return {
            "rows_cleared": self.rows_cleared,
            "score": self.score,
            "best_score": self.best,
            "landed": self.landed,
            "games": self._games,
            "game_over": self.phase is Phase.OVER,
            "script_finished": self.phase is Phase.FINISHED,
            "leds": ["".join(".#"[(x, y) in lights] for x in range(SIZE)) for y in range(SIZE)],
        }
