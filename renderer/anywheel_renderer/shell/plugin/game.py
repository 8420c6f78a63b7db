"""A plug-in's rules, and what makes them a game of the shell's."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from anywheel_protocol import Feedback, Reading, UserError, Vehicle
from anywheel_renderer.phrases import say


class Game:
    """A scene's state and rules. Its constructor takes no arguments, and only `step` must be written."""

    def step(self, controls: Reading, seconds: float) -> None:
        """Move on by `seconds`, which is always 1/240. Each press of a button is in exactly one step."""
        raise NotImplementedError(say("scene_plugin.no_step", game=type(self).__name__))

    def recover(self) -> None:
        """The key R: get out of trouble and carry on."""

    def figures(self) -> Mapping[str, float]:
        """For `--telemetry` and `--stats`. The names must stay the same."""
        return {}

    def feedback(self) -> Sequence[Feedback]:
        """What each seat's controller is to show or feel."""
        return ()

    def vehicles(self) -> Sequence[Vehicle]:
        """For the hub's readers and outputs."""
        return ()


class SteppedGame:
    """Runs a `Game` for the shell. Esc makes a new one."""

    step_hz = 240  # so fine that a picture needs no blending between steps

    def __init__(self, name: str, make_game: Callable[[], Game]) -> None:
        self.name, self._make_game = name, make_game
        self.game = make_game()
        self.telemetry_columns: Sequence[str] = tuple(self.game.figures())
        for column in self.telemetry_columns:
            if not str(column).isidentifier():
                raise UserError(say("scene_plugin.bad_figure", name=column))
        self._controls = Reading()
        self._presses: dict[int, Counter[str]] = {}  # kept, since a frame may have no step, or several

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        for seat in reading.seats:
            if seat.presses:
                self._presses.setdefault(seat.seat, Counter()).update(seat.presses)
        self._controls = replace(reading, seats=[replace(seat, presses={}) for seat in reading.seats])

    def remember(self) -> None:
        return

    def step(self) -> None:
        controls, presses = self._controls, self._presses
        if presses:
            seats = [replace(seat, presses=dict(presses.get(seat.seat, ()))) for seat in controls.seats]
            controls, self._presses = replace(controls, seats=seats), {}
        self.game.step(controls, 1 / self.step_hz)

    def restart(self) -> None:
        self.game = self._make_game()

    def recover(self) -> None:
        self.game.recover()

    def feedback(self) -> Sequence[Feedback]:
        return self.game.feedback()

    def vehicles(self) -> Sequence[Vehicle]:
        return self.game.vehicles()

    def telemetry(self) -> Sequence[float]:
        figures = self.game.figures()
        return [float(figures[column]) for column in self.telemetry_columns]

    def stats(self) -> dict[str, object]:
        return {"figures": {name: float(value) for name, value in self.game.figures().items()}}
