"""Notices that the hub has stopped or has been started again, so that the screen can say so."""

from anywheel_protocol import Reading

_GONE_AFTER_S = 0.75  # a busy computer makes shorter gaps


class HubWatch:
    def __init__(self) -> None:
        self._hub = ""
        self._silent_s = 0.0

    def follow(self, reading: Reading, elapsed_s: float) -> str | None:
        """The key of a phrase, on the frames when there is something to say."""
        if not reading.connected:
            self._silent_s += elapsed_s
            return "hub.gone" if self._hub and self._silent_s > _GONE_AFTER_S else None
        before, was_gone = self._hub, self._silent_s > _GONE_AFTER_S
        self._hub, self._silent_s = reading.hub, 0.0
        if before and before != reading.hub:
            return "hub.restarted"
        return "hub.back" if before and was_gone else None
