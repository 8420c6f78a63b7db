"""Keeps seat 0 for a trial's device, with the condition's shaping."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from anywheel_protocol import Address, Client, HubError, UserError

_LAPSES_S = 5.0  # the hub drops the lock and the shaping of a program that is silent for so long
_GONE_S = 3.0


class Seat:
    """It stays locked from the first `want` to `close`, even while empty. Call `tend` all the time."""

    def __init__(self, address: Address, revive_hub: Callable[[str | None], None]) -> None:
        self.breaks = 0
        """How often the hub, and so the lock and the shaping, were lost."""
        self.obstacle: str | None = None
        """Why the seat is not ours, if it is not."""
        self.holder: dict[str, Any] | None = None
        """The wanted device as `info` describes it, while it is seated and live."""
        self.info: dict[str, Any] = {}
        self._client, self._revive_hub = Client(address), revive_hub
        self._kind: str | None = None
        self._shaping: dict[str, Any] = {}
        self._shaped_kind: str | None = None
        self._applied = False
        self._pinned_before: str | None = None
        self._chosen: dict[str | None, dict[str, Any]] = {}
        self._strangers: dict[str | None, set[str]] = {}
        self._heard_s = time.monotonic()

    def want(self, kind: str, shaping: dict[str, Any]) -> None:
        if (kind, shaping) != (self._kind, self._shaping):
            self._kind, self._shaping, self._applied, self.holder = kind, shaping, False, None

    def expect_new_window(self) -> None:
        """The wanted device will come with the next simulator, so any that is live now is not it."""
        ours = {source["source"] for source in self._chosen.values()}
        self._strangers[self._kind] = {source["source"] for source in self._live()} - ours

    @property
    def awaited(self) -> str | None:
        """The name of the device of the wanted kind that this participant has been using."""
        return self._chosen[self._kind]["name"] if self._kind in self._chosen else None

    def tend(self) -> bool:
        """True if the hub has just answered, and the seat is ours."""
        self.holder = None
        try:
            info = self._client.command("info", timeout_s=0.5)
        except HubError as error:
            self.obstacle = str(error)
            if time.monotonic() - self._heard_s > _GONE_S:
                self._break()
                self._revive_hub(self.info.get("join", {}).get("code"))
            return False
        if info["hub"] != self.info.get("hub") or time.monotonic() - self._heard_s > _LAPSES_S:
            self._break()
        self.info, self._heard_s = info, time.monotonic()
        try:
            if not self._applied and self._kind:
                self._apply(self._kind)
            self._seat_device()
        except HubError as error:
            self.obstacle = str(error)
            return False
        self.obstacle = None
        return True

    def close(self) -> None:
        with suppress(HubError):
            if self._shaped_kind:
                self._client.command("lock", locked=False)
                self._client.command("set_shaping", kind=self._shaped_kind)
                self._client.command("pin", kind=self._pinned_before)
        self._client.close()

    def forget_pin(self) -> None:
        """A pin does not lapse, so the one found on resuming is a killed runner's, and not the user's."""
        self._pinned_before = None

    def _break(self) -> None:
        self.breaks += 1
        self._applied = False

    def _apply(self, kind: str) -> None:
        command = self._client.command
        before = command("lock", locked=False)  # refused while the lock is another's
        if self._shaped_kind is None:
            self._pinned_before = before["pinned"]
        command("pin", kind=kind)
        command("lock")
        for old in {self._shaped_kind or kind, kind}:
            command("set_shaping", kind=old)
        self._shaped_kind = kind
        try:
            command("set_shaping", kind=kind, **self._shaping)
        except HubError as error:
            command("info")  # if it is silent, it did not refuse
            raise UserError(f"With its own settings, the hub refuses {kind}'s shaping: {error}") from None
        self.info, self._applied = command("info"), True

    def _live(self) -> list[dict[str, Any]]:
        return [
            source
            for source in self.info["sources"]
            if source["kind"] == self._kind and source["status"] == "live" and not source["removed"]
        ]

    def _seat_device(self) -> None:
        live, chosen = self._live(), self._chosen.get(self._kind)
        strangers = self._strangers.setdefault(self._kind, set())
        candidates = [source for source in live if chosen and source["source"] == chosen["source"]]
        # A cable that is plugged in again may get a new id, but a phone keeps its own.
        if not candidates and not (chosen and self._kind == "phone"):
            candidates = [source for source in live if source["source"] not in strangers]
        if candidates:
            source = min(candidates, key=lambda source: source["seat"] != 0)
            if source["seat"] != 0:
                self._client.command("lock", source=source["source"])
            self.holder = self._chosen[self._kind] = source
            strangers |= {other["source"] for other in live if other is not source}
