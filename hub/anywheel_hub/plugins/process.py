"""The hub's end of one plug-in's process. Nothing here waits for the plug-in."""

import asyncio
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import msgspec
import zmq

from anywheel_hub.links.inbox import has_message
from anywheel_hub.plugins.catalogue import Role
from anywheel_hub.plugins.messages import (
    CLOSE_S,
    STALL_S,
    START_S,
    Alive,
    Failed,
    Read,
    Report,
    State,
    Warned,
)
from anywheel_plumbing.children import Child, python_command
from anywheel_plumbing.plugins import Plugin, fault_text
from anywheel_protocol import Sample, codec

Status = Literal["starting", "on", "off", "failed", "stalled"]
Reason = tuple[str, dict[str, object]]  # a phrase's key and values

_BATCH = 32  # then the other links get a turn
_MOST_BYTES = 65536
_LONGEST_TICK_S = 0.1  # a longer wait was the hub's own stall, and is not held against the plug-in
_decode: Callable[[bytes], Report] = msgspec.msgpack.Decoder(Report).decode


@dataclass(frozen=True)
class Wiring:
    """What a plug-in's process is joined to."""

    loop: asyncio.AbstractEventLoop
    context: "zmq.Context[zmq.Socket[bytes]]"
    take_samples: Callable[[list[Sample]], None]
    state: Callable[[], State]


class PluginProcess:
    def __init__(
        self, wiring: Wiring, role: Role, plugin: Plugin, argument: str, after: "PluginProcess | None"
    ) -> None:
        """It starts once `after` has ended, which may hold the port or the device that it needs."""
        self.status: Status = "starting"
        self.reason: Reason | None = None
        self.note = ""
        self.warnings: list[str] = []  # for the owner to take
        self.closed_badly = False
        self._wiring = wiring
        self._silent_s, self._ticked_ns = 0.0, 0
        self._has_started = self._is_continuing = False
        self._ended: Reason | None = None
        self._stopping = threading.Event()
        self._socket = wiring.context.socket(zmq.PAIR)
        self._socket.setsockopt(zmq.MAXMSGSIZE, _MOST_BYTES)
        self._socket.bind("tcp://127.0.0.1:*")
        wiring.loop.add_reader(self._socket.fileno(), self._read)
        arguments = (
            role,
            plugin.name,
            plugin.target,
            self._socket.getsockopt_string(zmq.LAST_ENDPOINT),
            argument,
        )
        command = python_command("anywheel_hub.plugins.runner", *arguments)
        self._keeper = threading.Thread(
            target=self._keep, args=(command, after), name=plugin.name, daemon=True
        )
        self._keeper.start()

    @property
    def is_running(self) -> bool:
        return self.status in ("starting", "on")

    def tick(self, now_ns: int) -> None:
        """Notices that the process has ended or fallen silent."""
        ended = self._ended  # before reading, so that its last words are heard
        self._read()
        self._silent_s += min((now_ns - self._ticked_ns) / 1e9, _LONGEST_TICK_S)
        self._ticked_ns = now_ns
        if ended is not None:
            self.stop("failed", ended)
        elif self.status == "on" and self._silent_s > STALL_S:
            self.stop("stalled", ("plugin.no_answer", {"seconds": f"{STALL_S:g}"}))
        elif self._silent_s > START_S:
            self.stop("stalled", ("plugin.no_start", {"seconds": f"{START_S:g}"}))

    def stop(self, status: Status = "off", reason: Reason | None = None) -> None:
        if self.is_running:
            self.status, self.reason = status, reason
            self._stopping.set()
            self._wiring.loop.remove_reader(self._socket.fileno())
            self._socket.close()

    def has_ended(self) -> bool:
        return not self._keeper.is_alive()

    def join(self) -> None:
        self._keeper.join()

    def _read(self, continued: bool = False) -> None:
        """Reads until none is left, since ZeroMQ signals only a change."""
        self._is_continuing &= not continued
        samples: list[Sample] = []
        with suppress(zmq.Again):
            for _ in range(_BATCH):
                if not (self.is_running and has_message(self._socket)):
                    break
                with suppress(msgspec.DecodeError):
                    self._take(_decode(self._socket.recv(zmq.NOBLOCK)), samples)
            else:
                if not self._is_continuing:
                    self._is_continuing = True
                    self._wiring.loop.call_soon(self._read, True)
        if samples:
            self._wiring.take_samples(samples)

    def _take(self, report: Report, samples: list[Sample]) -> None:
        match report:
            case Read():
                samples.append(report.sample)
            case Alive():
                self.status, self.note, self._silent_s = "on", report.note, 0.0
                self._has_started = True
                if report.wants_state:
                    self._socket.send(codec.encode(self._wiring.state()), zmq.NOBLOCK)
            case Warned():
                self.warnings.append(report.text)
            case Failed():
                self.stop("failed", ("plugin.own_words", {"reason": report.reason}))

    def _keep(self, command: list[str], after: "PluginProcess | None") -> None:
        """Starts the process, and later ends it. Both take time, so they have this thread."""
        if after is not None:
            after.join()
        if self._stopping.is_set():
            return
        try:
            child = Child(command, hears_ctrl_c=False, env={"PYTHONUNBUFFERED": "1"})
        except (OSError, ValueError) as error:
            self._ended = ("plugin.own_words", {"reason": fault_text(error)})
            return
        while not self._stopping.wait(0.1):
            if (code := child.poll()) is not None:
                self._ended = ("plugin.ended", {"how": _how(code)})
        child.stop(CLOSE_S + 0.5)
        self.closed_badly = self._has_started and child.returncode != 0


def _how(code: int) -> str:
    """Such as `SIGSEGV`, `3` or, for a crash on Windows, `0xC0000005`."""
    with suppress(ValueError):
        return signal.Signals(-code).name
    return f"0x{code:X}" if code > 255 else str(code)
