"""Keeps seat 0 for a trial's device, with the condition's shaping."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from anywheel_protocol import Address, Client, HubError, UserError
from anywheel_study.phrases import say
from anywheel_study.study_file import DEVICES

_LAPSES_S = 5.0  # the hub drops the lock and the shaping of a program that is silent for so long
_GONE_S = 3.0


@dataclass(frozen=True)
class WantedDevice:
    device: str
    """One of `DEVICES`."""
    name: str = ""
    """Part of its name, to tell it from others like it."""

    @property
    def kind(self) -> str:
        return DEVICES[self.device]

    def admits(self, source: dict[str, Any]) -> bool:
        if source["kind"] != self.kind or source["status"] != "live" or source["removed"]:
            return False
        # To the hub a wheel is a gamepad, but one whose angle it knows.
        if self.kind == "gamepad" and ("wheel_deg" in source["raw"]) != (self.device == "wheel"):
            return False
        return self.name.casefold() in source["name"].casefold()


class Seat:
    """Seat 0 of the hub, held for a study.

    It stays locked from the first `want` to `close`, even while empty. Call `maintain` all the time.
    """

    def __init__(self, address: Address, revive_hub: Callable[[str | None], None]) -> None:
        self.breaks = 0
        """How often the hub, and so the lock and the shaping, were lost."""
        self.obstacle: str | None = None
        """Why the seat is not ours, if it is not."""
        self.holder: dict[str, Any] | None = None
        """The wanted device as `info` describes it, while it is seated and live."""
        self.info: dict[str, Any] = {}
        self._client, self._revive_hub = Client(address), revive_hub
        self._wanted: WantedDevice | None = None
        self._shaping: dict[str, Any] = {}
        self._shaped_kind: str | None = None
        self._applied = False
        self._pinned_before: str | None = None
        self._chosen: dict[WantedDevice | None, dict[str, Any]] = {}
        self._strangers: dict[WantedDevice | None, set[str]] = {}
        self._heard_s = time.monotonic()

    def want(self, wanted: WantedDevice, shaping: dict[str, Any]) -> None:
        if (wanted, shaping) != (self._wanted, self._shaping):
            self._wanted, self._shaping, self._applied, self.holder = wanted, shaping, False, None

    def expect_new_window(self) -> None:
        """Ignores the devices that are live now, since the wanted one comes with the next simulator."""
        ours = {source["source"] for source in self._chosen.values()}
        self._strangers[self._wanted] = {source["source"] for source in self._live()} - ours

    @property
    def awaited(self) -> str | None:
        """The wanted device's name, if this participant has used it already."""
        return self._chosen[self._wanted]["name"] if self._wanted in self._chosen else None

    def maintain(self) -> bool:
        """Polls the hub, and keeps the seat locked and shaped. True if it answered and the seat is ours."""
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
            if self._wanted:
                if not self._applied:
                    self._apply(self._wanted.kind)
                self._seat_device(self._wanted)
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
        """Stops restoring the pin that was found. On resuming, it is a killed runner's and not the user's."""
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
            raise UserError(say("run.shaping_refused", kind=kind, error=error)) from None
        self.info, self._applied = command("info"), True

    def _live(self) -> list[dict[str, Any]]:
        alone = [each for each in self.info["sources"] if each["source"] not in self.info.get("partners", ())]
        return [source for source in alone if self._wanted and self._wanted.admits(source)]

    def _seat_device(self, wanted: WantedDevice) -> None:
        live, chosen = self._live(), self._chosen.get(wanted)
        strangers = self._strangers.setdefault(wanted, set())
        # A hub that has restarted gives out new ids.
        mark = "source" if chosen and chosen["hub"] == self.info["hub"] else "name"
        candidates = [source for source in live if chosen and source[mark] == chosen[mark]]
        # A cable that is plugged in again may get a new id too, but a phone keeps its own.
        if not candidates and not (chosen and wanted.kind == "phone"):
            candidates = [source for source in live if source["source"] not in strangers]
        if candidates:
            source = min(candidates, key=lambda source: (source["source"] in strangers, source["seat"] != 0))
            if source["seat"] != 0:
                self._client.command("lock", source=source["source"])
            self.holder = self._chosen[wanted] = source | {"hub": self.info["hub"]}
            strangers |= {other["source"] for other in live if other is not source}
