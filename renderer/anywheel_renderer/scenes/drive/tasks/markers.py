"""Sends a trial's events and the car's state over Lab Streaming Layer."""

import platform
import time
from importlib import import_module
from typing import Any

from anywheel_plumbing.extras import require_extra
from anywheel_protocol import UserError
from anywheel_protocol.trial import CAR_CHANNELS
from anywheel_renderer.drive.modes.task import ROW_HZ
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.tasks.timing import Row, offset_s

_LINGER_S = 0.3  # liblsl sends from a thread of its own, and drops what is left when a stream closes


def load_lsl() -> Any:
    """Loading it opens no socket."""
    require_extra("lsl", "pylsl")
    try:
        return import_module("pylsl")
    except (RuntimeError, OSError) as error:
        raise UserError(say("trial.no_liblsl", error=str(error).strip().partition("\n")[0])) from None


class LslStreams:
    def __init__(self) -> None:
        self._lsl = lsl = load_lsl()
        markers = self._describe("markers", "Markers", 1, lsl.IRREGULAR_RATE, "string")
        car = self._describe("car", "Driving", len(CAR_CHANNELS), ROW_HZ, "double64")
        car.set_channel_labels(list(CAR_CHANNELS))
        try:
            self._outlets = [lsl.StreamOutlet(markers), lsl.StreamOutlet(car)]
        except RuntimeError as error:
            raise UserError(say("trial.no_outlet", error=error)) from None
        self._ahead_s = offset_s(lsl.local_clock)

    def send(self, row: Row, moment_s: float, clock_column: str) -> None:
        """Adds `lsl_time_s` to the row, whose `moment_s` is by `perf_counter`."""
        markers, car = self._outlets
        row["lsl_time_s"] = row_s = moment_s + self._ahead_s
        car.push_sample([row[channel] for channel in CAR_CHANNELS], row_s)
        ahead_s = row_s - row[clock_column]
        for button, _, pressed_s in (press.partition("@") for press in row["presses"].split()):
            markers.push_sample([f"press:{button}"], float(pressed_s) + ahead_s)
        for event in row["event"].split():
            markers.push_sample([event], row_s)
        if row.get("drt_shown_s") is not None:
            markers.push_sample(["drt_shown"], row["drt_shown_s"] + ahead_s)

    def close(self) -> None:
        if any(outlet.have_consumers() for outlet in self._outlets):
            time.sleep(_LINGER_S)
        self._outlets.clear()

    def _describe(self, name: str, kind: str, channels: int, rate_hz: float, form: str) -> Any:
        """Each trial's streams have the same ids, by which a recorder finds them again."""
        source_id = f"anywheel-{name}-{platform.node()}"
        return self._lsl.StreamInfo(f"Anywheel {name}", kind, channels, rate_hz, form, source_id)
