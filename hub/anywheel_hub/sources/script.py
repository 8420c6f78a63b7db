"""A program that drives."""

from anywheel_hub.sources.forwarded import ForwardedSource
from anywheel_hub.sources.stick import Stick
from anywheel_protocol import Sample


class Script(ForwardedSource, Stick):
    kind = "script"

    _own_ns = 0

    def clock_ns(self, now_ns: int) -> int:
        return self._own_ns if self.has_own_clock else now_ns

    def pressed_ns(self, button: str) -> int:
        return self.clock_ns(self.heard_ns)

    def _read(self, sample: Sample, now_ns: int) -> None:
        has_own_clock, own_ns = sample.clock_ns is not None, sample.clock_ns or 0
        if has_own_clock != self.has_own_clock or own_ns < self._own_ns:
            self.lose(now_ns)  # a ramp cannot carry on by another clock
        self.has_own_clock, self._own_ns = has_own_clock, own_ns
        pedals = {"throttle": sample.throttle, "brake": sample.brake}
        given = {name: value for name, value in pedals.items() if value is not None}
        self._read_stick(sample, now_ns, given, sample.channels)
