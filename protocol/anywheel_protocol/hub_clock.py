"""Places a hub's messages in time, on the reader's own clock."""

SILENT_AFTER_NS = 250_000_000


class HubClock:
    def __init__(self) -> None:
        self._hub: str | None = None
        self._offset_ns = 0  # the reader's clock minus the hub's
        self._same_clock = True

    @property
    def hub_ahead_ns(self) -> int:
        """The hub's clock minus the reader's: 0 on one computer, and otherwise an estimate."""
        return 0 if self._same_clock else -self._offset_ns

    def sent_ns(self, hub: str, time_ns: int, after_ns: int, now_ns: int, hub_is_up: bool) -> int:
        """When a message left the hub, given that it arrived at some time between `after_ns` and `now_ns`.

        That interval is long for a reader that stalled, so the message's own time places it. The offset
        between the clocks is nudged whenever it would put a message outside its interval.
        """
        if hub != self._hub:
            self._hub, self._same_clock = hub, after_ns - SILENT_AFTER_NS <= time_ns <= now_ns
            self._offset_ns = 0 if self._same_clock else (now_ns if hub_is_up else after_ns) - time_ns
        sent_ns = min(max(time_ns + self._offset_ns, after_ns), now_ns)
        self._offset_ns = sent_ns - time_ns
        return sent_ns
