"""Joins SDL's gamepads and wheels to the hub."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from time import perf_counter_ns
from typing import Any

from anywheel_hub.announcer import Announcer
from anywheel_hub.commands import Commands
from anywheel_hub.gamepads.device import Devices
from anywheel_hub.gamepads.device_sources import DeviceSources
from anywheel_hub.gamepads.poller import Poller
from anywheel_hub.gamepads.wheel_file import WheelFile
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.text import printable

_STUCK_S = 0.2


class Gamepads:
    """Reads gamepads and wheels, and adds their commands. Unless `wanted`, it never loads SDL."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        board: Switchboard,
        commands: Commands,
        announcer: Announcer,
        publish: Callable[[], None],
        folder: Path,
        wanted: bool,
    ) -> None:
        self._announcer = announcer
        self._publish = publish
        self._file = WheelFile(folder)
        self._sources = DeviceSources(board, self._file)
        self._devices: Devices = {}
        self._fault: str | None = None
        self._poller = Poller(loop, self._changed, self._failed) if wanted else None
        commands.handlers |= {
            "calibrate": self._sources.calibrate,
            "forget_wheel": self._sources.forget,
            "test_force": self._sources.test_force,
        }
        board.after_feedback.append(self._push)
        commands.info_fields["gamepads"] = self._describe
        if wanted and self._file.error:
            announcer.tell("gamepad.bad_file", reason=self._file.error)

    def tick(self, now_ns: int) -> None:
        poller = self._poller
        # While SDL is stuck nothing keeps the sources alive, so they fall silent as any other would.
        if poller is not None and self._devices and now_ns / 1e9 - poller.polled_s < _STUCK_S:
            self._sources.read(now_ns)
            self._push(now_ns)
            if self._sources.is_in_use():
                poller.keep_alert()

    def close(self) -> None:
        if self._poller is not None:
            self._poller.close()
        self._file.close()

    def _describe(self) -> dict[str, Any]:
        if self._poller is None:
            status = "off"
        else:
            status = "failed" if self._fault else "ready" if self._poller.polled_s else "starting"
        return {"status": status, "fault": self._fault, **self._sources.describe()}

    def _push(self, now_ns: int) -> None:
        """Also runs on each movement and each feedback, since a wheel swings if its force is late."""
        if self._poller is not None and self._devices:
            forces = self._sources.forces(now_ns)
            self._poller.push(forces)
            if any(force.torque for force in forces.values()):
                self._poller.keep_alert()

    def _changed(self, devices: Devices) -> None:
        before, self._devices = self._devices, devices
        now_ns = perf_counter_ns()
        if self._sources.update(devices, now_ns):
            self._publish()
        self._push(now_ns)
        for key in devices.keys() - before.keys():
            self._announcer.tell("gamepad.found", name=devices[key].name)
        for key in before.keys() - devices.keys():
            self._announcer.tell("gamepad.gone", name=before[key].name)

    def _failed(self, error: Exception) -> None:
        self._fault = printable(str(error), 200) or type(error).__name__
        self._announcer.tell("gamepad.no_sdl", reason=self._fault)
        self._changed({})
