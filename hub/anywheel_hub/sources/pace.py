"""How often a source's samples come."""

_WINDOW_NS = 1_000_000_000
_SHORTEST_SPAN_NS = 200_000_000  # samples that come in one burst say nothing of the rate


class Pace:
    """Measures one unbroken spell of samples, a second at a time. Both figures are 0 until they are known."""

    def __init__(self, first_ns: int = 0) -> None:
        self.rate_hz = 0.0
        self.gap_ms = 0.0  # the longest wait for a sample
        self._from_ns = self._heard_ns = self._window_ns = first_ns
        self._intervals = self._gap_ns = 0
        self._is_first_window = True

    def hear(self, now_ns: int) -> None:
        if (gap_ns := now_ns - self._heard_ns) > self._gap_ns:
            self._gap_ns = gap_ns
        self._heard_ns = now_ns
        self._intervals += 1

    def tick(self, now_ns: int) -> None:
        ends = now_ns - self._window_ns >= _WINDOW_NS
        if not (ends or self._is_first_window):
            return
        self.gap_ms = max(self._gap_ns, now_ns - self._heard_ns) / 1e6
        if (span_ns := self._heard_ns - self._from_ns) >= _SHORTEST_SPAN_NS:
            self.rate_hz = self._intervals * 1e9 / span_ns
            if ends:
                self._from_ns, self._window_ns, self._intervals, self._gap_ns = self._heard_ns, now_ns, 0, 0
                self._is_first_window = False
