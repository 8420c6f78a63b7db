"""The process in which one plug-in runs. Its arguments are the role, name, target, endpoint and argument."""

import faulthandler
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
import zmq
from msgspec.structs import replace

from anywheel_hub.phrases import say
from anywheel_hub.plugins.catalogue import Role, load_class
from anywheel_hub.plugins.messages import CLOSE_S, Alive, Failed, Read, Report, State, Warned
from anywheel_hub.plugins.samples import as_sample
from anywheel_plumbing.plugins import Plugin, fault_text, print_fault
from anywheel_plumbing.stopping import on_stop, watch_parent
from anywheel_plumbing.text import printable
from anywheel_protocol import Snapshot, UserError, codec
from anywheel_protocol.plugins import Controls, Output, Source
from anywheel_protocol.reading import SILENT_AFTER_NS, at_rest

_MOST_READS_HZ = 1000.0
_MOST_SENDS_HZ = 250.0
_MOST_SAMPLES_HZ = 2000.0  # of all of a source's devices together
_BURST_S = 0.05
_REPORT_EVERY_S = 0.2
_MOST_WARNINGS = 5

_decode_state = msgspec.msgpack.Decoder(State).decode


class Runner:
    def __init__(self, plugin: Plugin, endpoint: str) -> None:
        self._plugin = plugin
        self._context = zmq.Context()
        self._socket: zmq.Socket[bytes] = self._context.socket(zmq.PAIR)
        self._socket.setsockopt(zmq.RECONNECT_IVL, -1)  # the port may be somebody else's by then
        self._socket.connect(endpoint)
        self._stopping = threading.Event()
        self._reported_s = self._sample_due_s = 0.0
        self._snapshot: Snapshot | None = None
        self._has_asked = False
        self._seq = 0
        self._warnings: set[str] = set()

    def run(self, role: Role, argument: str) -> bool:
        """Returns when it is told to stop or the plug-in fails. True if nothing went wrong."""
        on_stop(self._stopping.set)
        watch_parent(self._stop_in_time)
        running, is_sound = None, True
        try:
            running = load_class(role, self._plugin)(argument)
            if isinstance(running, Source):
                self._repeat(running, lambda: self._read(running), _MOST_READS_HZ)
            else:
                self._repeat(running, lambda: self._send(running), _MOST_SENDS_HZ)
                self._send_rest(running)
        except BaseException as error:
            is_sound = self._fail(error)
        try:
            if running is not None:
                running.close()
        except BaseException as error:
            is_sound = self._fail(error)
        self._context.destroy(linger=0 if self._stopping.is_set() else 500)
        return is_sound

    def _stop_in_time(self) -> None:
        self._stopping.set()
        # This shows where it hangs, and ends it even if the hub has been killed and C holds the GIL.
        faulthandler.dump_traceback_later(CLOSE_S, exit=True)

    def _repeat(self, running: Source | Output, step: Callable[[], None], most_hz: float) -> None:
        due_s = time.perf_counter()
        while not self._stopping.is_set():
            if not running.rate_hz > 0:
                raise UserError(say("plugin.bad_rate", rate=running.rate_hz))
            self._show_life(running)
            if (now_s := time.perf_counter()) < due_s:
                time.sleep(min(due_s - now_s, _REPORT_EVERY_S / 2))
            else:
                due_s = max(due_s + 1 / min(running.rate_hz, most_hz), now_s)
                step()

    def _show_life(self, running: Source | Output) -> None:
        if (now_s := time.perf_counter()) - self._reported_s >= _REPORT_EVERY_S:
            self._reported_s = now_s
            self._report(Alive(printable(str(running.note), 200)))

    def _read(self, source: Source) -> None:
        given = source.read()
        if given is None:
            return
        for controls in given if hasattr(given, "__iter__") else [given]:
            if not isinstance(controls, Controls):
                raise UserError(say("plugin.not_controls", type=type(given).__name__))
            self._pass_on(controls)
            self._show_life(source)  # `read` may be a generator that never ends
            if self._stopping.is_set():
                break

    def _pass_on(self, controls: Controls) -> None:
        now_s = time.perf_counter()
        self._sample_due_s = max(self._sample_due_s + 1 / _MOST_SAMPLES_HZ, now_s - _BURST_S)
        if self._sample_due_s > now_s:
            time.sleep(self._sample_due_s - now_s)
        self._seq += 1
        if sample := as_sample(self._plugin.name, self._seq, controls, self._warn):
            self._report(Read(sample))

    def _send(self, output: Output) -> None:
        if not self._has_asked:
            self._has_asked = self._report(Alive(printable(str(output.note), 200), wants_state=True))
        if self._socket.poll(SILENT_AFTER_NS // 10**6):
            state, self._has_asked = _decode_state(self._socket.recv()), False
            self._snapshot = state.snapshot
            output.send(state.snapshot, state.vehicles)
        else:
            self._send_rest(output)

    def _send_rest(self, output: Output) -> None:
        if (snapshot := self._snapshot) is not None:
            seats = [replace(at_rest(seat), presses=seat.presses) for seat in snapshot.seats]
            output.send(replace(snapshot, seats=seats), {})

    def _report(self, report: Report) -> bool:
        try:
            self._socket.send(codec.encode(report), zmq.NOBLOCK)
        except zmq.Again:
            return False
        return True

    def _warn(self, text: str) -> None:
        if text not in self._warnings and len(self._warnings) < _MOST_WARNINGS:
            self._warnings.add(text)
            self._report(Warned(text))

    def _fail(self, error: BaseException) -> bool:
        self._report(Failed(fault_text(error)))
        if not isinstance(error, UserError):
            print_fault(error)
        elif self._stopping.is_set():  # the hub no longer listens
            print(fault_text(error), file=sys.stderr)
        return False


def main() -> None:
    role, name, target, endpoint, argument = sys.argv[1:]
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115  # pythonw has none
    faulthandler.enable()
    is_sound = Runner(Plugin(name, target), endpoint).run(
        "source" if role == "source" else "output", argument
    )
    os._exit(0 if is_sound else 1)  # a thread that the plug-in left running must not keep the process


if __name__ == "__main__":
    main()
