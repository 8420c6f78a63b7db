"""The output `osc`."""

from collections.abc import Mapping
from time import perf_counter_ns

from anywheel_hub.osc.addresses import Addresses, Value
from anywheel_hub.osc.packets import write_bundles
from anywheel_hub.udp_argument import OSC_OUT, Destination, parse_argument
from anywheel_protocol import Snapshot, Vehicle
from anywheel_protocol.plugins import Output

REPEAT_NS = 250_000_000


class OscOutput(Output):
    """Sends what has changed, and everything every REPEAT_NS for readers that start late or lose a packet."""

    def __init__(self, argument: str = "") -> None:
        place = parse_argument(argument, OSC_OUT)
        self.rate_hz = place.options["rate"]
        self._destination = Destination(place)
        self.note = self._destination.note()
        self._addresses = Addresses()
        self._sent: dict[str, Value] = {}
        self._repeat_at_ns = 0

    def send(self, snapshot: Snapshot, vehicles: Mapping[int, Vehicle]) -> None:
        now_ns = perf_counter_ns()
        if now_ns >= self._repeat_at_ns:
            self._sent, self._repeat_at_ns = {}, now_ns + REPEAT_NS
            self.note = self._destination.note()
        values = self._addresses.values(snapshot, vehicles)
        news = {address: value for address, value in values.items() if self._sent.get(address) != value}
        for bundle in write_bundles(news, snapshot.hub):
            self._destination.send(bundle)
        self._sent = values

    def close(self) -> None:
        self._destination.close()
