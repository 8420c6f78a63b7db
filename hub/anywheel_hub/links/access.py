"""Who may reach the ZeroMQ ports: this machine freely, and others only with the client's key."""

import asyncio
import ipaddress
import secrets
from collections.abc import Iterable

import zmq
from zmq.utils import z85

from anywheel_hub.links.binding import bind_zmq
from anywheel_hub.phrases import say
from anywheel_hub.settings import Network
from anywheel_plumbing.folders import config_folder
from anywheel_protocol import UserError
from anywheel_protocol.keys import HUB_FILE, HubKeys, load_keys

_ZAP_ENDPOINT = "inproc://zeromq.zap.01"  # where ZeroMQ asks whether to admit a peer (RFC 27)
_BATCH = 64


def keys_for(network: Network, in_container: bool) -> HubKeys | None:
    """Loads the hub's keys, or returns None if the settings open no port to other machines."""
    if not (network.open_stream or network.open_requests):
        return None
    setting = "open_stream" if network.open_stream else "open_requests"
    if in_container:
        raise UserError(say("error.keys_in_container", setting=setting))
    path = config_folder() / HUB_FILE
    if not path.exists():
        for_pages = say("error.only_web_stream") if network.open_stream else ""
        raise UserError(say("error.no_keys", setting=setting, path=path, for_pages=for_pages))
    return load_keys(path, HubKeys)


class Access:
    """Binds the ZeroMQ sockets, and admits other machines by their key.

    A socket keeps the options that it had at each bind, so one serves loopback plainly and adapters with
    CURVE. It binds each adapter by its address, because 0.0.0.0 cannot share a port with 127.0.0.1.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        context: "zmq.Context[zmq.Socket[bytes]]",
        keys: HubKeys | None,
        addresses: Iterable[str],
        in_container: bool = False,
    ) -> None:
        self._loop = loop
        self._keys = keys
        self._keyless_host = "0.0.0.0" if in_container else "127.0.0.1"
        self._opened: dict[int, zmq.Socket[bytes]] = {}
        self._bound: set[tuple[str, int]] = set()
        self._addresses = _outward(addresses)
        if keys:
            self._client_key = z85.decode(keys.client_public)
            self._questions = context.socket(zmq.REP)
            self._questions.bind(_ZAP_ENDPOINT)
            loop.add_reader(self._questions.fileno(), self._answer)
            self._answer()  # ZeroMQ signals nothing until the socket has been read dry once

    @property
    def addresses(self) -> list[str]:
        """The addresses at which other machines can connect."""
        return [each for each in self._addresses if all((each, port) in self._bound for port in self._opened)]

    def listen(self, socket: "zmq.Socket[bytes]", port: int, is_open: bool) -> None:
        bind_zmq(socket, self._keyless_host, port)
        if is_open and self._keys:
            socket.setsockopt(zmq.CURVE_SERVER, 1)
            socket.setsockopt_string(zmq.CURVE_SECRETKEY, self._keys.hub_secret)
            socket.setsockopt(zmq.ZAP_DOMAIN, b"anywheel")
            socket.setsockopt(zmq.HANDSHAKE_IVL, 5000)
            socket.setsockopt(zmq.TCP_KEEPALIVE, 1)
            self._opened[port] = socket
            self.follow(self._addresses)

    def follow(self, addresses: Iterable[str]) -> None:
        """Listens on each new address. One that fails, as an adapter that is down may, is tried next time."""
        self._addresses = _outward(addresses)
        for port, socket in self._opened.items():
            for address in self._addresses:
                if (address, port) not in self._bound:
                    try:
                        bind_zmq(socket, address, port)
                    except UserError:
                        continue
                    self._bound.add((address, port))

    def _answer(self) -> None:
        for _ in range(_BATCH):
            try:
                question = self._questions.recv_multipart(zmq.NOBLOCK)
            except zmq.Again:
                return
            version, number, _domain, _address, _identity, mechanism, *credentials = question
            known = mechanism == b"CURVE" and secrets.compare_digest(credentials[0], self._client_key)
            self._questions.send_multipart([version, number, b"200" if known else b"400", b"", b"", b""])
        self._loop.call_soon(self._answer)


def _outward(addresses: Iterable[str]) -> list[str]:
    return [each for each in dict.fromkeys(addresses) if not ipaddress.ip_address(each).is_loopback]
