"""What a connection to another machine needs: the key, an end to dead links, and the cause of a refusal."""

from pathlib import Path
from time import perf_counter

import zmq

from anywheel_plumbing.folders import config_folder
from anywheel_protocol.address import Address
from anywheel_protocol.errors import KeyRefused
from anywheel_protocol.keys import CLIENT_FILE, ClientKeys, find_client_file, load_keys
from anywheel_protocol.phrases import say

_HANDSHAKES = (
    zmq.EVENT_HANDSHAKE_SUCCEEDED
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)
# A hub hangs up without a word on a key that was made for another. So does one that is stopping or stuck,
# but not again and again at once.
_HANG_UPS = 4
_AT_ONCE_S = 2.0

# A machine that loses power closes nothing, and a reader, which sends nothing, would wait for ever.
_DEAD_LINK_OPTIONS = {
    zmq.TCP_KEEPALIVE: 1,
    zmq.TCP_KEEPALIVE_IDLE: 2,
    zmq.TCP_KEEPALIVE_INTVL: 1,
    zmq.TCP_KEEPALIVE_CNT: 3,
    zmq.TCP_MAXRT: 5000,
    zmq.CONNECT_TIMEOUT: 2000,
}


class RemoteHub:
    def __init__(self, address: Address, key_file: Path | None) -> None:
        self._address = address
        self._file = key_file or find_client_file()
        self._keys = load_keys(self._file, ClientKeys) if self._file else None
        self._hang_ups: dict[zmq.Socket[bytes], int] = {}  # in a row, by the socket that reports them
        self._hung_up_s: dict[zmq.Socket[bytes], float] = {}

    def prepare(self, socket: "zmq.Socket[bytes]") -> None:
        """Call it before the socket connects."""
        for option, value in _DEAD_LINK_OPTIONS.items():
            socket.setsockopt(option, value)
        if self._keys:
            socket.setsockopt_string(zmq.CURVE_SERVERKEY, self._keys.hub_public)
            socket.setsockopt_string(zmq.CURVE_PUBLICKEY, self._keys.client_public)
            socket.setsockopt_string(zmq.CURVE_SECRETKEY, self._keys.client_secret)

    def watch(self, socket: "zmq.Socket[bytes]") -> None:
        reports = socket.context.socket(zmq.PAIR)
        reports.setsockopt(zmq.RCVHWM, 0)  # ZeroMQ's own thread would block on a full queue
        endpoint = f"inproc://handshakes-{len(self._hang_ups)}"
        socket.monitor(endpoint, _HANDSHAKES)
        reports.connect(endpoint)
        self._hang_ups[reports] = 0

    def check(self) -> None:
        """Raises KeyRefused if the hub has turned this program away. Never blocks."""
        for reports in self._hang_ups:
            while reports.poll(0):
                from zmq.utils.monitor import recv_monitor_message  # it imports asyncio, which is slow

                event = recv_monitor_message(reports)["event"]
                if event == zmq.EVENT_HANDSHAKE_SUCCEEDED:
                    self._hang_ups[reports] = 0
                elif event == zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL:
                    last_s, self._hung_up_s[reports] = self._hung_up_s.get(reports, 0.0), perf_counter()
                    is_again = self._hung_up_s[reports] - last_s < _AT_ONCE_S
                    self._hang_ups[reports] = self._hang_ups[reports] + 1 if is_again else 1
                else:  # ZeroMQ does not try again after these
                    self._hang_ups[reports] = _HANG_UPS
        if max(self._hang_ups.values()) >= _HANG_UPS:
            raise KeyRefused(self._refusal())

    def _refusal(self) -> str:
        if self._file is None:
            return say("keys.needed", address=self._address, client_file=CLIENT_FILE, folder=config_folder())
        return say("keys.refused", address=self._address, file=self._file, client_file=CLIENT_FILE)
