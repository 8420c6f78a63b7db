"""A program at the other end of an output."""

import contextlib
import socket

from pythonosc.osc_packet import OscPacket

from tests.rigs.processes import wait_until


class UdpReader(socket.socket):
    def __init__(self):
        super().__init__(socket.AF_INET, socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", 0))
        self.setblocking(False)
        self.address = f"127.0.0.1:{self.getsockname()[1]}"
        self._newest = {}

    def datagrams(self):
        """Those since the last call."""
        read = []
        with contextlib.suppress(BlockingIOError):
            while True:
                read.append(self.recv(65536))
        return read

    def osc(self):
        """The newest arguments of each address, as python-osc reads them."""
        for datagram in self.datagrams():
            self._newest |= {it.message.address: it.message.params for it in OscPacket(datagram).messages}
        return self._newest

    def wait_for_osc(self, name, *values, seat=0):
        address = f"/anywheel/seat/{seat}/{name}"
        wait_until(lambda: self.osc().get(address) == list(values), 30, f"{address} to be {values}")
