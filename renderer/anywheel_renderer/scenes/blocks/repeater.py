"""Repeats the buttons that are held."""

from collections.abc import Collection

_STEPS = {"left": (20, 9), "right": (20, 9), "down": (12, 4)}
"""Before the first repeat, and between repeats. The first wait lets a tilted board move just one column."""


class Repeater:
    def __init__(self) -> None:
        self._held_steps = dict.fromkeys(_STEPS, 0)

    def start_again(self, buttons: Collection[str] = tuple(_STEPS)) -> None:
        self._held_steps |= {button: 0 for button in buttons if button in _STEPS}

    def step(self, held: Collection[str]) -> list[str]:
        """The buttons that repeat in this step."""
        due = []
        for button, (first, every) in _STEPS.items():
            steps = self._held_steps[button] = self._held_steps[button] + 1 if button in held else 0
            if steps >= first and (steps - first) % every == 0:
                due.append(button)
        return due
