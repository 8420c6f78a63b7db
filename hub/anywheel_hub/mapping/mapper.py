"""Works a source's controls from its channels, sample by sample."""

from anywheel_hub.mapping.controls import SWITCHES, Channels, Mapping
from anywheel_hub.shaping.axis import direction
from anywheel_hub.shaping.presses import PressCounter

PRESS_AT, RELEASE_AT = 0.6, 0.4  # of a button's travel

_DELIBERATE = 0.1  # of a pedal's travel, or of full lock


class Mapper:
    """For each sample, call `axes` and then `buttons`."""

    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self.acting = False  # the newest sample has a pedal, a button or a turn of the wheel
        self._travels = mapping.travels()
        self.channels = {each.channel for each in self._travels.values()}
        self._levels: dict[str, float] = {}
        self._down: dict[str, int] = {}
        self._presses = PressCounter()
        self._left_at: float | None = None  # where the wheel was last turned to

    def axes(
        self, channels: Channels, steer: float, throttle: float, brake: float
    ) -> tuple[float, float, float]:
        """Takes the device's own steering and pedals, and replaces those that are mapped."""
        levels = self._levels = {control: each.read(channels) for control, each in self._travels.items()}
        self.acting = max(levels.get("throttle", 0.0), levels.get("brake", 0.0)) >= _DELIBERATE
        if "left" in levels or "right" in levels:
            steer = levels.get("right", 0.0) - levels.get("left", 0.0)
            self.acting |= self._is_turned(steer)
        return steer, levels.get("throttle", throttle), levels.get("brake", brake)

    def buttons(self, press_at: float, release_at: float) -> tuple[tuple[str, ...], dict[str, int]]:
        """Those that are held, and their new presses. Pedals hold up and down, at the given thresholds."""
        levels, down = self._levels, self._down
        for button in SWITCHES:
            down[button] = direction(levels.get(button, 0.0), down.get(button, 0), PRESS_AT, RELEASE_AT)
        self.acting |= any(down[button] for button in SWITCHES)
        for button, pedal in (("up", "throttle"), ("down", "brake")):
            down[button] = direction(levels.get(pedal, 0.0), down.get(button, 0), press_at, release_at)
        held = tuple(button for button, is_down in down.items() if is_down)
        return held, self._presses.count(held, {})

    def _is_turned(self, steer: float) -> bool:
        """A knob stays where it is left, so only its movement is a sign of use."""
        is_turned = self._left_at is not None and abs(steer - self._left_at) >= _DELIBERATE
        if is_turned or self._left_at is None:
            self._left_at = steer
        return is_turned
