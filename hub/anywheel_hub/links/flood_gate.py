"""Keeps one UDP sender's flood from delaying the others. A flooder is still heard, once in each window."""

import contextlib
import socket
import sys

from anywheel_hub.pairing import Peer
from anywheel_protocol.messages import MAX_MESSAGE_BYTES

_WINDOW_NS = 30_000_000
_FLOOD = 256  # datagrams in a window; a phone sends two or three
_CALM = 16
_MAX_SIDINGS = 16
_OWN_SOCKET_BYTES = 16_384
_MOST_DRAINED = 64


class FloodGate:
    def __init__(self, udp: socket.socket) -> None:
        self._udp = udp
        self._window_ns = 0
        self._counts: dict[Peer, int] = {}
        self._newest: dict[Peer, bytes] = {}
        self._flooders: dict[Peer, socket.socket | None] = {}

    def admits(self, data: bytes, peer: Peer) -> bool:
        count = self._counts[peer] = self._counts.get(peer, 0) + 1
        if peer not in self._flooders:
            if count < _FLOOD:
                return True
            self._flooders[peer] = self._open_own_socket(peer)
        self._newest[peer] = data
        return False

    def release(self, now_ns: int) -> dict[Peer, bytes]:
        """Returns each flooder's newest datagram, once a window, and frees those that slowed down."""
        if now_ns - self._window_ns < _WINDOW_NS:
            return {}
        for peer, own_socket in list(self._flooders.items()):
            if own_socket is not None:
                self._drain(own_socket)
            if self._counts.get(peer, 0) < _CALM:
                del self._flooders[peer]
                if own_socket is not None:
                    own_socket.close()
        newest, self._newest, self._counts, self._window_ns = self._newest, {}, {}, now_ns
        return newest

    def _drain(self, own_socket: socket.socket) -> None:
        with contextlib.suppress(OSError):
            for _ in range(_MOST_DRAINED):
                data, peer = own_socket.recvfrom(MAX_MESSAGE_BYTES + 1)
                self._counts[peer] = self._counts.get(peer, 0) + 1
                self._newest[peer] = data

    def _open_own_socket(self, peer: Peer) -> socket.socket | None:
        """Opens a socket that takes only this sender's datagrams.

        Linux gives a datagram to a socket connected to its sender, in preference to the one that is not.

        The flood then overflows a queue of its own. In the shared queue, it would push out the drivers'
        samples whenever the hub paused for a few milliseconds.
        """
        if sys.platform != "linux" or len(self._flooders) >= _MAX_SIDINGS:
            return None
        own_socket = None
        try:
            own_socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
            own_socket.setblocking(False)
            own_socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _OWN_SOCKET_BYTES)
            for each in (own_socket, self._udp):
                each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            own_socket.bind(self._udp.getsockname())
            own_socket.connect(peer)
        except OSError:
            if own_socket is not None:
                own_socket.close()
            return None
        finally:
            self._udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)  # the port is ours alone again
        return own_socket
