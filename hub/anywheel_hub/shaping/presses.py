"""Counts presses, from buttons going down or from a sender's running totals."""

from collections.abc import Mapping

from anywheel_protocol import BUTTONS

MOST_PER_SAMPLE = 100  # readers loop over presses, so one wild total must not hang them


class PressCounter:
    def __init__(self) -> None:
        self._held: tuple[str, ...] = ()
        self._totals: dict[str, int] = {}
        self._rebasing = False

    def rebase(self) -> None:
        """Takes the next sample's totals as the baseline, since the hub missed the earlier presses."""
        self._rebasing = True

    def restart(self) -> None:
        """The sender counts from zero again."""
        self._held, self._totals = (), {}

    def count(self, held: tuple[str, ...], totals: Mapping[str, int]) -> dict[str, int]:
        """The new presses. A button that has a total is counted by that alone, not also by going down."""
        if held == self._held and (not totals or totals == self._totals) and not self._rebasing:
            return {}
        new = {}
        for button in BUTTONS:
            if button in totals:
                count = min(totals[button] - self._totals.get(button, 0), MOST_PER_SAMPLE)
                self._totals[button] = totals[button]
            else:
                count = int(button in held and button not in self._held and button not in self._totals)
            if count > 0 and not self._rebasing:
                new[button] = count
        self._held, self._rebasing = held, False
        return new
