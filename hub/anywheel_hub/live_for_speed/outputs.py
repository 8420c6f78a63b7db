"""The outputs `outgauge` and `outsim`. Each carries one seat's vehicle."""

from collections.abc import Callable, Mapping
from time import perf_counter_ns
from typing import ClassVar

from anywheel_hub.live_for_speed.packets import gauge_packet, sim_packet
from anywheel_hub.phrases import say
from anywheel_hub.standing_vehicle import standing
from anywheel_hub.udp_argument import OUTGAUGE, OUTSIM, Destination, Form, parse_argument
from anywheel_protocol import Snapshot, Vehicle
from anywheel_protocol.plugins import Output

LEVEL_OUT_NS = 1_000_000_000  # a motion seat must not be thrown level
_AT_REST_NS = 500_000_000  # the last packet is repeated, since any may be lost


class _VehicleOutput(Output):
    """Sends while a scene reports the vehicle. When the reports end it brings it to rest, and stops."""

    form: ClassVar[Form]
    packet: ClassVar[Callable[[Vehicle, int, int], bytes]]

    def __init__(self, argument: str = "") -> None:
        place = parse_argument(argument, self.form)
        self._seat, self._id = int(place.options["seat"]), int(place.options["id"])
        self._destination = Destination(place)
        # The terminal and the dashboard count seats from 1, so `seat=1` is easily taken for the first.
        key = "udp.no_later_vehicle" if self._seat else "udp.no_vehicle"
        self._waiting = self.note = say(key, place=place, seat=self._seat, shown=self._seat + 1)
        self._started_ns = self._seen_ns = perf_counter_ns()
        self._last: Vehicle | None = None

    def send(self, snapshot: Snapshot, vehicles: Mapping[int, Vehicle]) -> None:
        now_ns = perf_counter_ns()
        if vehicle := vehicles.get(self._seat):
            self._last, self._seen_ns = vehicle, now_ns
        elif self._last and now_ns - self._seen_ns < LEVEL_OUT_NS + _AT_REST_NS:
            vehicle = standing(self._last, lean=max(0.0, 1.0 - (now_ns - self._seen_ns) / LEVEL_OUT_NS))
        else:
            self.note = self._waiting
            return
        self._destination.send(type(self).packet(vehicle, (now_ns - self._started_ns) // 10**6, self._id))
        self.note = self._destination.note()

    def close(self) -> None:
        self._destination.close()


class OutGauge(_VehicleOutput):
    rate_hz = 50.0
    form = OUTGAUGE
    packet = gauge_packet


class OutSim(_VehicleOutput):
    rate_hz = 100.0
    form = OUTSIM
    packet = sim_packet
